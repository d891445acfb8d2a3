"""What each written format keeps."""

import json
import struct
from pathlib import Path

import pytest
from converting import COLOURS, PAINTED, RGB, convert, records, two_named_boxes
from disk import contents
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, boxes, obj, part_areas, torus, words
from writers import faces, ply, vertices

pytestmark = pytest.mark.usefixtures("own_folder")

SAMPLES = sorted(path.absolute() for folder in ("cases", "data") for path in Path("tests", folder).iterdir())
FORMS = ["obj", "stl", "stl --ascii", "ply", "ply --ascii", "off", "glb", "3mf"]
EXACT_FORMS = [form for form in FORMS if form not in ("stl", "glb")]


def ply_rows(tool, path, element):
    """As numbers by property, after a conversion to text."""
    header, body = convert(tool, path, "ply --ascii", name="rows")[0].read_text().split("\nend_header\n")
    rows = [[float(word) for word in line.split()] for line in body.splitlines()]
    count = int(header.split("element vertex ")[1].split()[0])
    return rows[:count] if element == "vertex" else rows[count:]


def normals_at_corners(tool, path):
    lines = [line.split() for line in convert(tool, path, "obj", name="rows")[0].read_text().splitlines()]
    normals = [line[1:] for line in lines if line[0] == "vn"]
    corners = [word for line in lines if line[0] == "f" for word in line[1:]]
    return [float(number) for corner in corners for number in normals[int(corner.split("/")[2]) - 1]]


@pytest.mark.parametrize("form", FORMS)
def test_a_box_stays_that_box(tool, write, form):
    path, warnings = convert(tool, write("box.obj", obj()), form)
    report = tool.stats(path)
    assert_box(report)
    assert report["fingerprint"] == tool.stats("box.obj")["fingerprint"]
    keeps_polygons = path.suffix in (".obj", ".ply", ".off")
    assert report["counts"]["faces"] == (6 if keeps_polygons else 12)
    assert warnings == (
        {} if keeps_polygons else {"dropped": "the output lacks polygons, which became triangles"}
    )
    assert convert(tool, "box.obj", form, "--triangulate")[1] == {}
    assert tool.stats(path)["counts"]["faces"] == 12


@pytest.mark.parametrize("form", EXACT_FORMS)
def test_every_sample_file_reads_back_exactly(tool, form):
    extension, *flags = form.split()
    done = records(tool, *SAMPLES, "-o", "out", "--output-format", extension, *flags, status=2)
    written = [each for each in done if "error" not in each and each["counts"]["triangles"] > 0]
    assert len(written) > 50
    options = ["--only", "fingerprint,counts,topology"]
    before = tool.records(*(each["file"]["path"] for each in written), *options)
    after = tool.records(*(each["output"]["path"] for each in written), *options)
    for record, old, new in zip(written, before, after, strict=True):
        if extension == "3mf" and (
            old["topology"]["collapsed_triangles"] or old["file"].get("unit") not in (None, 1, 0.001)
        ):
            continue
        if "turned" in record["output"]:
            assert json.loads(tool.run("diff", old["file"]["path"], new["file"]["path"]).stdout)["identical"]
            continue
        assert new["fingerprint"] == old["fingerprint"], old["file"]["path"]
        if extension in ("obj", "ply", "off"):
            assert new["counts"]["faces"] == old["counts"]["faces"], old["file"]["path"]


@pytest.mark.parametrize("form", ["obj", "ply", "ply --ascii", "glb"])
def test_uvs_keep_their_seams_and_the_surface_stays_closed(tool, write, form):
    text = obj(faces=[]) + "vt 0 0\nvt 0.5 0\nvt 0.5 0.25\nvt 0 0.25\n"
    text += "".join(
        f"f {words(f'{index + 1}/{place + 1}' for place, index in enumerate(quad))}\n" for quad in QUADS
    )
    report = tool.stats(convert(tool, write("uv.obj", text), form)[0])
    assert_box(report)
    assert report["uv"] == tool.stats("uv.obj")["uv"]
    assert "UVs, which differ" in convert(tool, "uv.obj", "off")[1]["dropped"]


@pytest.mark.parametrize("form", ["obj", "ply", "off", "glb"])
def test_normals_stay_where_the_format_holds_them(tool, write, form):
    write("box.obj", obj(faces=TRIANGLES))
    for owner in ("vertex", "triangle"):
        tool.run("normals", "box.obj", "--per", owner, "-o", "normals.obj")
        path, warnings = convert(tool, "normals.obj", form)
        if owner == "triangle" and form in ("ply", "off"):
            assert "normals, which differ" in warnings["dropped"]
            assert_box(tool.stats(path))
        else:
            expected = pytest.approx(normals_at_corners(tool, "normals.obj"), abs=1e-7)
            assert (normals_at_corners(tool, path), warnings) == (expected, {})


@pytest.mark.parametrize("form", ["obj", "ply", "off", "glb", "3mf"])
def test_colours_of_vertices_come_back(tool, write, form):
    path, _ = convert(tool, write("painted.ply", PAINTED), form)
    assert sorted(ply_rows(tool, path, "vertex")) == sorted(ply_rows(tool, "painted.ply", "vertex"))
    assert ply_rows(tool, "painted.ply", "vertex")[1] == [2, 0, 0, *COLOURS[1]]


@pytest.mark.parametrize("form", ["obj", "stl", "ply", "off", "glb", "3mf"])
def test_colours_of_faces_come_back(tool, write, form):
    colours = [(255, 0, 0) if index < 5 else (0, 0, 255) for index in range(12)]
    element = (
        "face",
        faces()[1] + RGB,
        [(each, *colour) for each, colour in zip(TRIANGLES, colours, strict=True)],
    )
    path, warnings = convert(tool, write("faces.ply", ply("ascii", vertices(), element)), form)
    assert warnings == {}
    assert [tuple(row[4:]) for row in ply_rows(tool, path, "face")] == colours


@pytest.mark.parametrize("form", ["obj", "glb", "3mf"])
def test_names_and_materials_come_back(tool, write, form):
    path, _ = convert(tool, two_named_boxes(write), form)
    for kind in ("object", "group", "material"):
        assert part_areas(tool.stats(path, "--by", kind)) == part_areas(tool.stats("parts.obj", "--by", kind))
    assert {tuple(row[-4:]) for row in ply_rows(tool, path, "face")} == {
        (255, 128, 64, 255),
        (0, 0, 255, 128),
    }
    if form != "3mf":
        assert tool.stats(path, "--by", "material")["parts"][0]["emission"] == [7, 0.7, 0]


def test_what_a_format_lacks_is_named_and_strict_writes_nothing(tool, write):
    lacks = convert(tool, two_named_boxes(write), "stl")[1]["dropped"]
    for word in (
        "object names",
        "group names",
        "material names",
        "materials' colours",
        "emission",
        "textures",
    ):
        assert word in lacks
    [record] = records(tool, "parts.obj", "-o", "strict.stl", "--strict", status=2)
    assert (record["error"]["code"], Path("strict.stl").exists()) == ("strict", False)
    extra = ply(
        "ascii", ("vertex", [*vertices()[1], "float heat"], [(*each, 1) for each in CORNERS]), faces()
    )
    assert "'heat'" in convert(tool, write("heat.ply", extra), "ply")[1]["dropped"]


def test_a_ply_names_its_texture_and_leaves_faces_unmapped(tool, write):
    textured = PAINTED.replace(b"comment end_header", b"comment TextureFile skin.png")
    assert convert(tool, write("skin.ply", textured), "obj")[1] == {"dropped": "the output lacks textures"}
    write("part.obj", obj(faces=TRIANGLES[1:]) + "vt 0 0\nvt 1 0\nvt 0 1\nf 4/1 3/2 2/3\n")
    assert tool.stats(convert(tool, "part.obj", "ply")[0])["uv"] == tool.stats("part.obj")["uv"]
    assert {len(row) for row in ply_rows(tool, "part.obj", "face")} == {11}


def test_names_that_cut_through_a_surface_do_not_open_a_3mf(tool, write):
    lines = obj().splitlines(keepends=True)
    path, warnings = convert(tool, write("cut.obj", "".join([*lines[:10], "g sides\n", *lines[10:]])), "3mf")
    assert "group names" in warnings["dropped"]
    assert_box(tool.stats(path))


@pytest.mark.parametrize("form", ["obj", "stl --ascii", "glb", "3mf"])
def test_names_stay_text(tool, write, form):
    names = ["a<b>&\"c' é ]]>", "x\nv 9 9 9\rendsolid\x00 # y\\"]
    glb = convert(tool, two_named_boxes(write, "FIRST", "SECOND"), "glb", name="named")[0].read_bytes()
    size = struct.unpack_from("<I", glb, 12)[0]
    document = json.loads(glb[20 : 20 + size])
    for node, name in zip(document["nodes"], names, strict=True):
        node["name"] = name
    document["buffers"][0]["uri"] = write("named.bin", glb[28 + size :]).name
    path, warnings = convert(tool, write("named.gltf", json.dumps(document)), form)
    report = tool.stats(path, "--by", "object")
    assert (report["counts"]["vertices"], report["warnings"]) == (16, [])
    first, second = (part["name"] for part in report["parts"])
    assert first == names[0]
    assert (second == names[1]) == (form == "glb") == ("characters" not in warnings.get("dropped", ""))


@pytest.mark.parametrize("form", FORMS)
def test_the_normals_of_an_stl_are_no_loss(tool, write, form):
    path, _ = convert(tool, write("box.obj", obj()), "stl", name="box")
    assert convert(tool, path, form)[1] == {}
    assert convert(tool, path, "stl", name="box")[1] == {}


def test_units(tool, write):
    write("box.obj", obj(faces=TRIANGLES))
    inches, _ = convert(tool, "box.obj", "3mf", "--unit", "in")
    assert tool.stats(inches)["file"]["unit"] == 0.0254
    metres, _ = convert(tool, inches, "glb")
    assert tool.stats(metres)["bounds"]["size"] == pytest.approx([0.0508, 0.1016, 0.0762])
    assert "the unit" in convert(tool, inches, "ply")[1]["dropped"]
    millimetres, warnings = convert(tool, inches, "ply", "--to", "mm")
    assert (tool.stats(millimetres)["bounds"]["size"], "unit" in warnings["dropped"]) == (
        pytest.approx([50.8, 76.2, 101.6]),
        False,
    )


@pytest.mark.parametrize("form", FORMS)
def test_map_coordinates_are_exact_or_get_a_warning(tool, write, form):
    path, warnings = convert(tool, write("map.obj", boxes((1.1, (4e5 + 0.1, 5e6 + 0.1, 0)))), form)
    is_exact = tool.stats(path)["fingerprint"] == tool.stats("map.obj")["fingerprint"]
    assert is_exact == (form in EXACT_FORMS)
    # A GLB's floats count from an origin near the mesh.
    assert ("precision_lost" in warnings) == (form == "stl")


def test_what_cannot_be_written_is_an_error(tool, write):
    write("cloud.obj", obj(faces=[]))
    write("huge.obj", boxes((1e40, (0, 0, 0))))
    for source, output, code in [
        ("cloud.obj", "a.stl", "empty"),
        ("cloud.obj", "a.3mf", "empty"),
        ("huge.obj", "a.glb", "limit"),
        ("huge.obj", "no/a.obj", "unwritable"),
    ]:
        assert records(tool, source, "-o", output, status=2)[0]["error"]["code"] == code
    assert sorted(map(str, contents())) == ["cloud.obj", "huge.obj"]


@pytest.mark.parametrize("form", ["obj", "ply", "off", "glb"])
def test_a_cloud_keeps_its_colours(tool, write, form):
    rows = [(*corner, *colour) for corner, colour in zip(CORNERS, COLOURS, strict=True)]
    path, warnings = convert(
        tool, write("cloud.ply", ply("ascii", ("vertex", vertices()[1] + RGB, rows))), form
    )
    assert (warnings, [tuple(row) for row in ply_rows(tool, path, "vertex")]) == ({}, rows)


def test_a_glb_shows_painted_vertices_untinted_by_their_material(tool, write):
    write("paint.mtl", "newmtl blue\nKd 0 0 1\n")
    painted = "".join(f"v {words(corner)} 1 0 0\n" for corner in CORNERS[:3])
    plain = "".join(f"v {words(corner)}\n" for corner in CORNERS[4:7])
    source = write("painted.obj", f"mtllib paint.mtl\n{painted}{plain}usemtl blue\nf 1 2 3\nf 4 5 6\n")
    rows = ply_rows(tool, convert(tool, source, "glb")[0], "vertex")
    assert [row[3:6] for row in rows] == [[255, 0, 0]] * 3 + [[0, 0, 255]] * 3


def test_a_glb_keeps_the_rules_of_the_specification(tool):
    done = records(tool, *SAMPLES, "-o", "out", "--output-format", "glb", "--merge", status=2)
    for path in (each["output"]["path"] for each in done if "error" not in each):
        data = Path(path).read_bytes()
        magic, version, total, size, kind = struct.unpack_from("<4sIII4s", data)
        assert (magic, version, total, size % 4, kind) == (b"glTF", 2, len(data), 0, b"JSON")
        document, binary = json.loads(data[20 : 20 + size]), data[28 + size :]
        assert struct.unpack_from("<I4s", data, 20 + size) == (len(binary), b"BIN\0")
        assert document["buffers"] == [{"byteLength": len(binary)}]

        def elements(number, document=document, binary=binary):
            accessor = document["accessors"][number]
            view = document["bufferViews"][accessor["bufferView"]]
            layout = f"<{accessor['type'][3:].replace('LAR', '1')}{'f' if accessor['componentType'] == 5126 else 'I'}"
            assert view["byteOffset"] % 4 == 0
            assert view["byteLength"] == accessor["count"] * struct.calcsize(layout) > 0
            return [*struct.iter_unpack(layout, binary[view["byteOffset"] :][: view["byteLength"]])]

        for primitive in (each for mesh in document["meshes"] for each in mesh["primitives"]):
            arrays = {name: elements(number) for name, number in primitive["attributes"].items()}
            positions = document["accessors"][primitive["attributes"]["POSITION"]]
            assert positions["min"] == [*map(min, zip(*arrays["POSITION"], strict=True))]
            assert positions["max"] == [*map(max, zip(*arrays["POSITION"], strict=True))]
            assert {len(array) for array in arrays.values()} == {positions["count"]}
            assert all(abs(sum(x * x for x in normal) - 1) < 1e-6 for normal in arrays.get("NORMAL", []))
            if "indices" in primitive:
                assert max(elements(primitive["indices"]))[0] < positions["count"]


@pytest.mark.parametrize("form", FORMS)
def test_the_same_bytes_at_any_thread_count(tool, write, form):
    write("torus.obj", obj(*torus(200, 100)))
    assert len({convert(tool, "torus.obj", form, "--threads", count)[0].read_bytes() for count in "137"}) == 1


def test_normals_and_export_keep_colours_and_uvs(tool, write):
    rows = [
        (*corner, *colour, corner[0] / 2, corner[1] / 4)
        for corner, colour in zip(CORNERS, COLOURS, strict=True)
    ]
    element = ("vertex", [*vertices()[1], *RGB, "float s", "float t"], rows)
    path = write("scan.ply", ply("binary_big_endian", element, faces(TRIANGLES)))
    expected = ply_rows(tool, path, "vertex")
    tool.run("export", path, "--field", "triangle.area", "-o", "areas.ply")
    assert ply_rows(tool, "areas.ply", "vertex") == expected
    for output in ("normals.obj", path):
        tool.run("normals", path, "-o", output)
        assert [row[:3] + row[6:] for row in ply_rows(tool, output, "vertex")] == expected


def test_rotating_goes_about_x_then_y_then_z(tool, write):
    tool.run("convert", write("a.obj", obj()), "-o", "b.obj", "--rotate", "90,0,-90")
    bounds = tool.stats("b.obj")["bounds"]
    assert (bounds["min"], bounds["max"]) == ([-4, -2, 0], [0, 0, 3])
    assert "--rotate" in tool.usage("convert", "a.obj", "-o", "b.obj", "--rotate", "90")


@pytest.mark.parametrize(("how", "size"), [("box", 4), ("sphere", 29**0.5 / 2)])
def test_normalising(tool, write, how, size):
    tool.run("convert", write("a.obj", obj()), "--unit", "mm", "-o", "b.glb", "--normalize", how)
    assert tool.stats("b.glb")["bounds"]["max"] == pytest.approx([1 / size, 1.5 / size, 2 / size])


def test_merging_leaves_one_object_and_the_materials(tool, write):
    two_named_boxes(write)
    assert b"--merge" in tool.run("convert", "parts.obj", "-o", "b.obj").stderr
    assert b"--merge" not in tool.run("convert", "parts.obj", "-o", "b.obj", "--merge").stderr
    counts = tool.stats("b.obj")["counts"]
    assert (counts["objects"], counts["groups"], counts["materials"]) == (0, 0, 2)
