"""Textures, materials and animation: they are counted, compared, sampled, drawn and kept."""

import base64
import csv
import json
import struct
import tarfile
from pathlib import Path

import pytest
from images import BLUE, GREEN, GREY, QUARTERS, RED, png, rows_of
from scene_writers import collada, collada_source, mesh_object, model, three_mf
from shapes import CORNERS, QUADS, TRIANGLES, obj
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")

# The box is mapped from above, so the texture's top row lies at y = 3.
UVS = [(x / 2, y / 3) for x, y, _ in CORNERS]
NORMALS = [(x - 1, y - 1.5, z - 2) for x, y, z in CORNERS]


def embedded(image):
    return {"uri": "data:image/png;base64," + base64.b64encode(image).decode()}


def figure():
    """A box with a texture, normals, a skin of two joints and an animation."""
    made = Model()
    made.primitive["material"] = 0
    made.primitive["attributes"] |= {
        "TEXCOORD_0": made.accessor([(u, 1 - v) for u, v in UVS]),
        "NORMAL": made.accessor(NORMALS),
        "JOINTS_0": made.accessor([(1, 0, 0, 0)] * 8, "H"),
        "WEIGHTS_0": made.accessor([(1, 0, 0, 0)] * 8),
    }
    keys = {"input": made.accessor([(0,), (1,)]), "output": made.accessor([(0, 0, 0), (0, 1, 0)])}
    made.json |= {
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "hip", "children": [2]}, {"name": "neck"}],
        "skins": [{"joints": [1, 2]}],
        "animations": [
            {"samplers": [keys], "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}
        ],
        "materials": [
            {"name": "skin", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
        ],
        "textures": [{"source": 0}],
        "images": [embedded(png())],
    }
    return made


def pbr(made):
    return made.json["materials"][0]["pbrMetallicRoughness"]


def json_of(glb):
    content = Path(glb).read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


def codes(record):
    return [each["code"] for each in record["warnings"]]


def reorder_nodes(made):
    made.json |= {
        "scenes": [{"nodes": [1, 2]}],
        "nodes": [{"name": "neck"}, {"name": "hip", "children": [0]}, {"name": "body", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [1, 0]}],
    }
    made.json["animations"][0]["channels"][0]["target"]["node"] = 0


def set_attribute(name, rows):
    return lambda made: made.primitive["attributes"].update({name: made.accessor(rows)})


def turn_invisible(made):
    made.json["materials"][0]["alphaMode"] = "BLEND"
    pbr(made)["baseColorFactor"] = [1, 1, 1, 0]


CHANGES = {
    "none": (lambda made: None, []),
    "nodes reordered": (reorder_nodes, []),
    "rounding": (set_attribute("NORMAL", [[value * (1 + 1e-7) for value in each] for each in NORMALS]), []),
    "texture unbound": (lambda made: pbr(made).pop("baseColorTexture"), ["materials", "textures"]),
    "texture missing": (lambda made: made.json.update(images=[{"uri": "gone.png"}]), ["textures"]),
    "texture swapped": (
        lambda made: made.json.update(images=[embedded(png(32, QUARTERS[::-1]))]),
        ["textures"],
    ),
    "red": (lambda made: pbr(made).update(baseColorFactor=[1, 0, 0, 1]), ["materials"]),
    "metal": (lambda made: pbr(made).update(metallicFactor=1), ["materials"]),
    "invisible": (turn_invisible, ["materials"]),
    "animation lost": (lambda made: made.json.pop("animations"), ["animation"]),
    "skin lost": (lambda made: (made.json.pop("skins"), made.json["nodes"][0].pop("skin")), ["animation"]),
    "uvs flipped": (set_attribute("TEXCOORD_0", UVS), ["uvs"]),
    "uvs lost": (lambda made: made.primitive["attributes"].pop("TEXCOORD_0"), ["uvs"]),
    "normals reversed": (set_attribute("NORMAL", [(-x, -y, -z) for x, y, z in NORMALS]), ["normals"]),
    "renamed": (lambda made: made.json["nodes"][0].update(name="torso"), ["names"]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_what_an_exporter_changes_is_noticed(tool, write, name):
    change, kinds = CHANGES[name]
    write("old.glb", figure().glb())
    tool.run("check", write("new.glb", figure().glb()), "--baseline", "golden.jsonl", "--update")
    made = figure()
    change(made)
    path = write("new.glb", made.glb())
    tool.run("check", path, "--baseline", "golden.jsonl", status=1 if kinds else 0)
    for options in ([], ["--max-distance", "1%"]):
        done = tool.run("diff", "old.glb", "new.glb", *options, status=1 if kinds else 0)
        assert json.loads(done.stdout)["differences"] == kinds
        assert ", ".join(kinds) in done.stderr.decode()
    tool.run("diff", "old.glb", "new.glb", "--ignore", ",".join(["shape", *kinds]))


def textured_obj(write, options="", faces=QUADS, uvs=UVS, folder="."):
    write(f"{folder}/quarters.png", png())
    write(f"{folder}/box.mtl", f"newmtl skin\nKd 1 1 1\nmap_Kd {options} quarters.png\n")
    text = "mtllib box.mtl\nusemtl skin\n" + obj(faces=[]) + "".join(f"vt {u} {v}\n" for u, v in uvs)
    text += "".join("f " + " ".join(f"{index + 1}/{index + 1}" for index in face) + "\n" for face in faces)
    return write(f"{folder}/box.obj", text)


def test_uvs_of_other_triangles_are_judged_at_the_closest_points(tool, write):
    other_diagonals = [quad[1:] + quad[:1] for quad in QUADS]
    first = textured_obj(write, folder="a")
    tool.run("diff", first, textured_obj(write, faces=other_diagonals, folder="b"), "--max-distance", "1%")
    flipped = textured_obj(write, faces=other_diagonals, uvs=[(u, 1 - v) for u, v in UVS], folder="b")
    assert json.loads(tool.run("diff", first, flipped, "--max-distance", "1%", status=1).stdout)[
        "differences"
    ] == ["uvs"]


def test_the_asset_section_and_its_budgets(tool, write):
    made = figure()
    made.json["nodes"].append({"mesh": 0})
    made.json["scenes"][0]["nodes"].append(3)
    asset = tool.stats(write("a.glb", made.glb()))["asset"]
    del asset["digests"]
    textures = {"count": 1, "missing": 0, "bytes": len(png()), "pixels": 1024, "largest": 32}
    assert asset == {
        "nodes": 4,
        "instances": 2,
        "primitives": 2,
        "stored_vertices": 8,
        "skins": 1,
        "joints": 2,
        "morph_targets": 0,
        "animations": 1,
        "textures": textures,
        "up": "y",
        "negative": None,
    }
    tool.run("check", "a.glb", "--expect", "asset.textures.largest<=32")
    tool.run("check", "a.glb", "--expect", "asset.primitives<=1", status=1)
    assert tool.stats(write("plain.obj", obj()))["asset"] is None


def test_a_missing_texture_is_counted_and_named(tool, write):
    path = textured_obj(write)
    Path("quarters.png").unlink()
    report = tool.stats(path)
    assert (report["asset"]["textures"]["missing"], codes(report)) == (1, ["missing_texture"])
    assert codes(tool.stats(path, "--only", "volume")) == []


def colours_of(tool, path):
    tool.run("sample", path, "-n", "300", "--field", "color", "-o", "colours.csv")
    with open("colours.csv") as file:
        rows = [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]
    return [(row["x"], row["y"], [row["red"], row["green"], row["blue"]]) for row in rows]


def assert_shows_the_texture(tool, path, repeats=1):
    checked = 0
    for x, y, colour in colours_of(tool, path):
        column, row = repeats * x, 2 * repeats * (1 - y / 3)
        if 0.1 < column % 1 < 0.9 and 0.1 < row % 1 < 0.9:
            assert colour == pytest.approx(
                [level / 255 for level in QUARTERS[int(row) % 2][int(column) % 2][:3]], abs=1e-6
            )
            checked += 1
    assert checked > 10


def textured_collada(write):
    write("quarters.png", png())
    libraries = """<library_images><image id="image"><init_from>quarters.png</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique><lambert><diffuse><texture texture="sampler" texcoord="map"/></diffuse></lambert></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="skin"><instance_effect url="#effect"/></material></library_materials>"""
    primitives = (
        collada_source("uv", UVS)
        + '<triangles count="12" material="slot"><input semantic="VERTEX" source="#corners" offset="0"/>'
        f'<input semantic="TEXCOORD" source="#uv" offset="0"/><p>{" ".join(map(str, sum(TRIANGLES, ())))}</p></triangles>'
    )
    nodes = (
        '<node><instance_geometry url="#box"><bind_material><technique_common><instance_material symbol="slot" '
        'target="#skin"/></technique_common></bind_material></instance_geometry></node>'
    )
    return write("a.dae", collada(nodes, primitives, libraries=libraries))


def textured_three_mf(write):
    coordinates = "".join(f'<tex2coord u="{u}" v="{v}"/>' for u, v in UVS)
    resources = f'<texture2d id="5" path="/3D/Textures/a.png"/><texture2dgroup id="6" texid="5">{coordinates}</texture2dgroup>'
    box = mesh_object(marks=lambda at: ' pid="6" p1="{}" p2="{}" p3="{}"'.format(*TRIANGLES[at]))
    return write("a.3mf", three_mf(model(resources + box), {"3D/Textures/a.png": png()}))


def textured_ply(write):
    write("quarters.png", png())
    properties = "".join(f"property float {name}\n" for name in "xyzst")
    header = f"ply\nformat ascii 1.0\ncomment TextureFile quarters.png\nelement vertex 8\n{properties}"
    header += "element face 6\nproperty list uchar int vertex_indices\nend_header\n"
    rows = [(*corner, *uv) for corner, uv in zip(CORNERS, UVS, strict=True)] + [(4, *quad) for quad in QUADS]
    return write("a.ply", header + "".join(" ".join(map(str, row)) + "\n" for row in rows))


SOURCES = {
    "glb": lambda write: write("a.glb", figure().glb()),
    "obj": textured_obj,
    "dae": textured_collada,
    "3mf": textured_three_mf,
    "ply": textured_ply,
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_texture_is_sampled_and_survives_a_conversion_and_a_repair(tool, write, source):
    path = SOURCES[source](write)
    assert_shows_the_texture(tool, path)
    for command in ("convert", "repair"):
        tool.run(command, path, "-o", "out.obj")
        assert_shows_the_texture(tool, "out.obj")
        tool.run(command, path, "-o", "out.glb")
        assert png() in Path("out.glb").read_bytes()
    tool.run("convert", path, "-o", "out.obj")
    tool.run("diff", path, "out.obj")


def test_an_obj_in_another_folder_is_whole(tool, write):
    path = textured_obj(write, folder="in")
    write("in/box.mtl", Path("in/box.mtl").read_text() + "Ns 250\nillum 2\nmap_Ka quarters.png\n")
    tool.run("convert", path, "-o", "out/", "--output-format", "obj", "--strict")
    tool.run("diff", path, "out/box.obj")
    assert [each.read_bytes() for each in Path("out").glob("*.png")] == [png()]


def test_a_maps_scale_is_applied_and_kept(tool, write):
    path = textured_obj(write, "-s 2 2 1")
    tool.run("convert", path, "-o", "out.glb")
    tool.run("convert", "out.glb", "-o", "out.obj")
    for each in (path, "out.glb", "out.obj"):
        assert_shows_the_texture(tool, each, repeats=2)


@pytest.mark.parametrize(("wrap", "texel"), [(10497, RED), (33071, GREEN), (33648, GREEN)])
def test_wrap_modes(tool, write, wrap, texel):
    made = figure()
    set_attribute("TEXCOORD_0", [(1.25, 0.25)] * 8)(made)
    made.json |= {"textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": wrap}]}
    assert colours_of(tool, write("a.glb", made.glb()))[0][2] == pytest.approx(
        [level / 255 for level in texel[:3]]
    )


def test_the_factor_multiplies_the_texture_in_linear_light(tool, write):
    made = figure()
    made.json["images"] = [embedded(png(2, ((GREY, GREY), (GREY, GREY))))]
    pbr(made)["baseColorFactor"] = [0.5, 1, 0, 1]
    half = 1.055 * (((128 / 255 + 0.055) / 1.055) ** 2.4 / 2) ** (1 / 2.4) - 0.055
    assert colours_of(tool, write("a.glb", made.glb()))[0][2] == pytest.approx([half, 128 / 255, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(png()[:60], "left out"), (png(claimed_side=60_000), "limit"), (b"a secret" * 9, "no image")],
)
def test_a_bad_image_costs_a_warning(tool, write, content, cause):
    path = textured_obj(write)
    write("quarters.png", content)
    assert cause in tool.run("sample", path, "-n", "9", "--field", "color", "-o", "a.csv").stderr.decode()
    tool.run("convert", path, "-o", "out.glb")
    assert b"secret" not in Path("out.glb").read_bytes()


def test_a_gltf_keeps_its_whole_scene_as_a_glb(tool, write):
    made = figure()
    made.json["images"] = [{"uri": "quarters.png"}]
    write("quarters.png", png())
    write("a.bin", made.data)
    tool.run("convert", write("a.gltf", made.text("a.bin")), "-o", "out.glb", "--strict")
    for name in ("nodes", "skins", "animations", "materials"):
        assert json_of("out.glb")[name] == made.json[name]
    Path("quarters.png").rename("moved.png")
    assert_shows_the_texture(tool, "out.glb")
    Path("moved.png").rename("quarters.png")
    tool.run("diff", "a.gltf", "out.glb")


def test_a_repair_keeps_the_factors_and_names_what_it_loses(tool, write):
    made = figure()
    made.json["materials"][0]["doubleSided"] = True
    pbr(made).update(metallicFactor=0.75, roughnessFactor=0.125)
    assert b"animations; skins" in tool.run("repair", write("a.glb", made.glb()), "-o", "out.glb").stderr
    [material] = json_of("out.glb")["materials"]
    factors = material["pbrMetallicRoughness"]
    assert (material["doubleSided"], factors["metallicFactor"], factors["roughnessFactor"]) == (
        True,
        0.75,
        0.125,
    )
    said = tool.run("convert", "a.glb", "-o", "out.3mf").stderr.decode()
    assert all(loss in said for loss in ("textures", "metalness", "double-sided"))


@pytest.mark.parametrize("is_piped", [False, True])
def test_a_texture_comes_out_of_an_archive(tool, write, is_piped):
    textured_obj(write, folder="m")
    with tarfile.open("m.tar.gz", "w:gz") as archive:
        archive.add("m")
    source = {"input": Path("m.tar.gz").read_bytes()} if is_piped else {}
    done = tool.run(
        "convert", "-" if is_piped else "m.tar.gz", "-o", "out/", "--output-format", "obj", **source
    )
    assert_shows_the_texture(tool, json.loads(done.stdout)["output"]["path"])


def test_layers_of_a_3mf_are_blended(tool, write):
    groups = (
        '<basematerials id="2"><base name="red" displaycolor="#FF0000"/></basematerials>'
        '<colorgroup id="3"><color color="#0000FF00"/></colorgroup>'
        '<multiproperties id="4" pids="2 3"><multi pindices="0 0"/></multiproperties>'
    )
    path = write("a.3mf", three_mf(model(groups + mesh_object(attributes='pid="4" pindex="0"'))))
    assert colours_of(tool, path)[0][2] == pytest.approx([1, 0, 0], abs=1e-6)


def test_a_slicers_paint_is_named_as_lost(tool, write):
    path = write("a.3mf", three_mf(model(mesh_object(marks=lambda at: ' paint_color="8"' * (at == 2)))))
    assert b"painted" in tool.run("convert", path, "-o", "out.3mf").stderr


def lid(quarters=QUARTERS, **material):
    made = figure()
    made.primitive["indices"] = made.indices([4, 5, 6, 4, 6, 7])
    made.json["images"] = [embedded(png(32, quarters))]
    made.json["materials"][0] |= material
    return made.glb()


def seen_in_quarters(tool, path, view="front"):
    """The strongest channel in the middle of each quarter, from the top left, or None for a grey."""
    record = json.loads(tool.run("render", path, "-o", "a.png", "--view", view, "--size", "200").stdout)
    camera, rows = record["camera"], rows_of("a.png")

    def strongest(x, y):
        offset = [value - start for value, start in zip((x, y, 4), camera["corner"], strict=True)]
        column, row = (
            int(sum(map(float.__mul__, offset, camera[axis])) / sum(step * step for step in camera[axis]))
            for axis in ("right", "down")
        )
        pixel = rows[row][column]
        return pixel.index(max(pixel)) if max(pixel) - min(pixel) > 60 else None

    return [strongest(x, y) for y in (2.25, 0.75) for x in (0.5, 1.5)], record["legend"]["entries"]


def test_a_picture_shows_the_texture_and_its_cut_outs(tool, write):
    assert seen_in_quarters(tool, write("a.glb", lid()))[0] == [0, 1, 2, None]
    clear = (((255, 0, 0, 0), GREEN), (BLUE, GREY))
    assert seen_in_quarters(tool, write("a.glb", lid(clear)))[0][0] == 0
    assert seen_in_quarters(tool, write("a.glb", lid(clear, alphaMode="MASK")))[0] == [None, 1, 2, None]


def test_a_double_sided_material_has_no_back(tool, write):
    assert seen_in_quarters(tool, write("a.glb", lid()), "back")[1] != []
    assert seen_in_quarters(tool, write("a.glb", lid(doubleSided=True)), "back") == ([0, 1, 2, None], [])


def test_a_gltfs_vertex_colours_blend_in_linear_light(tool, write):
    made = Model()
    made.primitive["attributes"]["COLOR_0"] = made.accessor([(x / 2, 0, 0) for x, _, _ in CORNERS])
    for x, _, colour in colours_of(tool, write("a.glb", made.glb())):
        if x > 0.1:
            assert colour[0] == pytest.approx(1.055 * (x / 2) ** (1 / 2.4) - 0.055, abs=1e-4)
