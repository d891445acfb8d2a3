import json
import math

import pytest
from shapes import CORNERS, QUADS, TRIANGLES, assert_box
from writers import Model


@pytest.fixture
def model():
    return Model()


def test_each_container_gives_the_fingerprint_of_the_obj(tool, write, model):
    write("sub/my data.bin", model.data)
    expected = tool.stats("tests/cases/clean-box.obj")["fingerprint"]
    for content in (model.text(), model.glb(), model.text("sub/my%20data.bin")):
        assert tool.stats(write("a.gltf", content))["fingerprint"] == expected


def test_nested_transforms_with_a_mirror(tool, model):
    model.primitive["attributes"]["NORMAL"] = model.accessor(
        [[(x - 1) / 3, (y - 1.5) * 4 / 9, (z - 2) / 3] for x, y, z in CORNERS]
    )
    model.node |= {
        "scale": [-1, 1, 2],
        "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)],
        "translation": [10, 0, 0],
    }
    model.json["nodes"].append(
        {"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 100, 0, 1]}
    )
    model.json["scenes"] = [{"nodes": [1]}]
    report = tool.stats("-", input=model.glb())
    assert report["volume"]["signed"] == pytest.approx(48)
    assert report["bounds"]["min"] + report["bounds"]["max"] == pytest.approx([7, 98, 0, 10, 100, 8])
    assert report["normals"]["stored"] == {"invalid": 0, "not_unit": 0, "opposed_corners": 0}


def test_instances_of_the_default_scene_only(tool, model):
    copies = {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": model.accessor([(0, 0, 10), (0, 0, 20)])}}
    }
    model.json["nodes"] += [
        {"mesh": 0, "name": "pair", "extensions": copies},
        {"mesh": 0, "scale": [9, 9, 9]},
    ]
    model.json |= {"scenes": [{"nodes": [2]}, {"nodes": [0, 1]}], "scene": 1}
    report = tool.stats("-", "--by", "object", input=model.glb())
    assert [(part["name"], part["area"]) for part in report["parts"]] == [("node_0", 52), ("pair", 104)]
    assert report["topology"]["components"] == 3


def test_strips_fans_lines_and_points(tool, model):
    def primitive(mode, indices):
        return {**model.primitive, "mode": mode, "indices": model.indices(indices)}

    walls = primitive(5, [4, 0, 5, 1, 6, 2, 7, 3, 4, 0])
    model.json["meshes"][0]["primitives"] = [
        walls,
        primitive(6, [3, 2, 1, 0]),
        primitive(6, [4, 5, 6, 7]),
        primitive(1, [0, 1, 2, 3]),
        primitive(0, [0]),
    ]
    report = tool.stats("-", input=model.glb())
    assert_box(report)
    assert (report["topology"]["oriented"], report["counts"]["lines"], report["counts"]["points"]) == (
        True,
        2,
        1,
    )


def test_quantised_interleaved_and_unindexed(tool, model):
    rows = [[-128 if x == 0 else 127 for x in CORNERS[index]] for triangle in TRIANGLES for index in triangle]
    model.json["meshes"][0]["primitives"] = [
        {"attributes": {"POSITION": model.accessor(rows, "b", 5, normalized=True)}}
    ]
    model.json["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_materials_unlit"]
    model.node["scale"] = [1, 1.5, 2]
    assert_box(tool.stats("-", input=model.glb()))


def test_sparse_values_over_zeros(tool, model):
    positions = model.json["accessors"][0]
    del positions["bufferView"]
    where = {"bufferView": model.view([[index] for index in range(1, 8)], "B"), "componentType": 5121}
    positions["sparse"] = {
        "count": 7,
        "indices": where,
        "values": {"bufferView": model.view(CORNERS[1:], "f")},
    }
    assert_box(tool.stats("-", input=model.glb()))


def test_default_morph_weights_and_skins(tool, model):
    model.primitive["targets"] = [{"POSITION": model.accessor([(0, 0, z) for _, _, z in CORNERS])}]
    model.json["meshes"][0]["weights"] = [0.5]
    assert tool.stats("-", input=model.glb())["bounds"]["max"] == [2, 3, 6]
    model.primitive["attributes"] |= {
        "JOINTS_0": model.accessor([(0, 1, 0, 0)] * 8, "B"),
        "WEIGHTS_0": model.accessor([(0.5, 0.5, 0, 0)] * 8),
    }
    model.node |= {"skin": 0, "translation": [500, 0, 0]}
    model.json["nodes"] += [{"translation": [10, 0, 0]}, {}]
    model.json["skins"] = [{"joints": [1, 2]}]
    assert tool.stats("-", input=model.glb())["bounds"]["max"] == [7, 3, 6]


@pytest.mark.parametrize(("weight", "warnings"), [(0.25, []), (0, ["unweighted_vertex"])])
def test_skin_weights_that_do_not_add_up_to_one(tool, model, weight, warnings):
    model.primitive["attributes"] |= {
        "JOINTS_0": model.accessor([(0, 0, 0, 0)] * 8, "B"),
        "WEIGHTS_0": model.accessor([(weight, weight, 0, 0)] * 8),
    }
    model.node["skin"] = 0
    model.json["skins"] = [{"joints": [0]}]
    assert_box(tool.stats("-", input=model.glb()), warnings)


def test_quantised_texture_coordinates_take_their_range_from_the_material(tool, model):
    def texture(scale):
        return {
            "index": 0,
            "extensions": {"KHR_texture_transform": {"offset": [5, 0], "scale": [scale, scale]}},
        }

    model.primitive["attributes"] |= {
        "TEXCOORD_0": model.accessor([(1024 * x, 1024 * y) for x, y, _ in CORNERS], "H"),
        "NORMAL": model.accessor([(73, 73, 73)] * 8, "b", 1, normalized=True),
    }
    model.primitive["material"] = 0
    model.json["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_texture_transform"]
    model.json["textures"] = [{}]
    model.json["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": texture(2**-10)}}]
    report = tool.stats("-", input=model.glb())
    assert (report["uv"]["min"], report["uv"]["area"], report["warnings"]) == ([5, -2], 12, [])
    assert report["normals"]["stored"]["not_unit"] == 0
    model.json["materials"][0]["normalTexture"] = texture(1)
    report = tool.stats("-", input=model.glb())
    assert (report["uv"]["area"], report["warnings"][0]["code"]) == (12, "bad_texcoord")


def test_meshes_that_share_one_pool_of_vertices_take_only_their_own(tool, model):
    pool = model.accessor([(900, 0, 0)] * 4 + CORNERS[:7] + [(0, 0, 0), (0, 0, 0)])
    where = {"bufferView": model.view([[1], [11]], "B"), "componentType": 5121}
    values = {"bufferView": model.view([(7, 7, 7), CORNERS[7]], "f")}
    model.json["accessors"][pool]["sparse"] = {"count": 2, "indices": where, "values": values}
    model.json["meshes"] = [
        {"primitives": [{"attributes": {"POSITION": pool}, "indices": model.indices(indices)}]}
        for indices in ([index + 4 for index in sum(TRIANGLES, ())], [0, 1, 2])
    ]
    report = tool.stats("-", "--no-weld", input=model.glb())
    assert_box(report)
    assert (report["counts"]["vertices"], report["bounds"]["max"]) == (8, [2, 3, 4])


def test_hidden_nodes_and_libraries(tool, model):
    hidden = {"children": [2], "extensions": {"KHR_node_visibility": {"visible": False}}}
    model.json["nodes"] += [hidden, {"mesh": 0}, {"mesh": 0, "scale": [0, 0, 0]}]
    model.json["scenes"] = [{"nodes": [0, 1, 3]}]
    model.json["extensionsRequired"] = ["KHR_node_visibility", "ADOBE_materials_thin_transparency"]
    assert_box(tool.stats("-", input=model.glb()))
    model.json |= {"scenes": [], "nodes": [{"name": "camera"}]}
    assert_box(tool.stats("-", input=model.glb()))


def test_emission_and_texture_coordinates(tool, model):
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    model.json["materials"] = [
        {"name": "a"},
        {"name": "a", "emissiveFactor": [1, 0.5, 0], "extensions": strength},
    ]
    model.primitive["material"] = 1
    model.primitive["attributes"]["TEXCOORD_0"] = model.accessor([corner[:2] for corner in CORNERS])
    report = tool.stats("-", "--by", "material", input=model.glb())
    assert (report["parts"][0]["name"], report["parts"][0]["emission"]) == ("a_1", [4, 2, 0])
    assert (report["uv"]["min"], report["uv"]["area"]) == ([0, -2], 12)


def test_draco(tool):
    report = tool.stats("tests/data/box-draco.glb")
    assert report["volume"]["enclosed"] == pytest.approx(24, rel=1e-3)
    assert (report["counts"]["triangles"], report["counts"]["vertices"]) == (12, 8)


def test_buffers_come_only_from_the_models_folder(tool, write, model, tmp_path):
    outside = write("outside.bin", model.data)
    for uri in ("../outside.bin", "%2e%2e/outside.bin", "sub/../../outside.bin", str(outside)):
        path = write("model/a.gltf", model.text(uri))
        assert "outside the model's folder; --asset-root" in tool.error(path)["message"]
        assert "outside" in tool.error(path, "--asset-root", tmp_path / "model")["message"]
        assert_box(tool.stats(path, "--asset-root", tmp_path))
        assert_box(tool.stats("a.gltf", "--asset-root", "..", cwd=path.parent))
    sibling = write("model/a.gltf", model.text("../model-2/a.bin"))
    write("model-2/a.bin", model.data)
    assert "outside" in tool.error(sibling)["message"]
    assert "--asset-root" in tool.usage("stats", sibling, "--asset-root", tmp_path / "gone")
    for uri, cause in (
        ("https://example.com/a.bin", "outside"),
        (".", "not a regular file"),
        ("gone.bin", "No such file"),
    ):
        assert cause in tool.error(write("model/a.gltf", model.text(uri)))["message"]


def test_files_that_are_links_into_a_store(tool, write, model, tmp_path):
    (tmp_path / "snapshot").mkdir()
    (tmp_path / "snapshot/a.gltf").symlink_to(write("blobs/1", model.text("a.bin")))
    (tmp_path / "snapshot/a.bin").symlink_to(write("blobs/2", model.data))
    assert_box(tool.stats(tmp_path / "snapshot"))


@pytest.mark.parametrize(("code", "restart"), [("B", 255), ("H", 65535), ("I", 2**32 - 1)])
def test_the_largest_index_restarts_fans_and_lines_but_not_lists(tool, model, code, restart):
    indices = [[index] for quad in QUADS for index in (*quad, restart)]
    model.primitive |= {"mode": 6, "indices": model.accessor(indices, code)}
    assert_box(tool.stats("-", input=model.glb()), ["primitive_restart"])
    model.json["meshes"][0]["primitives"].append({**model.primitive, "mode": 3})
    model.json["extensionsUsed"] = ["KHR_mesh_primitive_restart"]
    report = tool.stats("-", input=model.glb())
    assert_box(report)
    assert report["counts"]["lines"] == 6
    model.primitive["mode"] = 4
    assert tool.error("-", input=model.glb())["code"] == "bad_index"


def test_the_largest_index_is_a_vertex_where_there_is_one(tool, model):
    model.primitive |= {"mode": 5, "indices": model.accessor([[0], [1], [255]], "B")}
    model.primitive["attributes"]["POSITION"] = model.accessor([(0, 0, 0), (4, 0, 0)] + [(0, 3, 0)] * 254)
    assert tool.stats("-", input=model.glb())["area"]["total"] == 6


def test_bare_words_for_non_finite_numbers_matter_only_in_the_geometry(tool, model):
    model.json["accessors"][0]["min"] = [-math.inf, math.nan, 0]
    model.json["materials"] = [{"name": "NaN", "emissiveFactor": [math.nan, 0, 0]}]
    model.primitive["material"] = 0
    report = tool.stats("-", "--by", "material", input=model.text())
    assert_box(report, ["ignored_text", "bad_material"])
    assert report["parts"][0]["name"] == "NaN"
    for holder, name, value in (
        (model.node, "scale", [1, math.inf, 1]),
        (model.json["accessors"][0], "byteOffset", math.nan),
    ):
        holder[name] = value
        assert tool.error("-", input=model.text())["code"] == "corrupt"
        del holder[name]


def test_a_centre_is_added_after_the_transforms_even_if_it_is_not_required(tool, model):
    model.node["scale"] = [2, 2, 2]
    model.json["extensions"] = {"CESIUM_RTC": {"center": [100, 0, 0]}}
    assert tool.stats("-", input=model.glb())["bounds"]["max"] == [104, 6, 8]


def chain(length):
    return [{"children": [index + 1]} for index in range(length)] + [{"mesh": 0}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.json.update(extensionsRequired=["EXT_lightweight_mesh"]), "EXT_lightweight_mesh"),
        (lambda m: m.json.update(asset={"version": "1.0"}), "version '1.0'"),
        (lambda m: m.json["accessors"][0].update(count=2**40), "more than its buffer holds"),
        (lambda m: m.json["accessors"][0].update(count=7), "index 7 is out of range"),
        (
            lambda m: m.json["accessors"].__setitem__(
                0, {"count": 4 * 10**8, "type": "VEC3", "componentType": 5126}
            ),
            "limit",
        ),
        (lambda m: m.json["bufferViews"][1].update(byteOffset=10**6), "past the end"),
        (lambda m: m.node.update(mesh=3), "index 3"),
        (lambda m: m.json["asset"].update(minVersion="2.1"), "needs glTF '2.1'"),
        (lambda m: m.node.update(externalAsset=0), "external asset"),
        (lambda m: m.json["accessors"][0].pop("bufferView"), "positions of a primitive are in no buffer"),
        (lambda m: m.json["accessors"][1].pop("bufferView"), "indices of a primitive are in no buffer"),
        (lambda m: m.node.update(matrix=[1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "row by row"),
        (lambda m: m.json.update(scenes=[{}]), "default scene is empty"),
        (lambda m: m.node.update(scale="big"), "invalid"),
        (lambda m: m.node.update(scale=[1e300, 1, 1]), "limit"),
        (lambda m: m.node.update(children=[0]), "cycle"),
        (lambda m: m.json.update(nodes=[{"children": [1, 1]}, {"mesh": 0}]), "two parents"),
        (lambda m: m.json.update(nodes=chain(10_001)), "node depth"),
        (lambda m: m.json.update(extras=json.loads("[" * 200 + "]" * 200)), "JSON nesting"),
        (
            lambda m: m.json.update(
                nodes=[m.node] * 9000, scenes=[], meshes=[{"primitives": [m.primitive] * 9000}]
            ),
            "instanced triangles",
        ),
    ],
)
def test_refusals_are_quick_and_name_the_cause(tool, model, change, cause):
    change(model)
    assert cause in tool.error("-", input=model.glb(), memory=400 << 20, timeout=20)["message"]


def test_cut_short(tool, model):
    assert tool.error("-", input=model.glb()[:-4])["code"] == "truncated"
    assert tool.error("-", input=b'{"asset":\n{"version": 2.0},\n"nodes": [')["line"] == 3
