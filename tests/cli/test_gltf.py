import base64
import json
import math
import struct

import pytest
from shapes import CORNERS, TRIANGLES, assert_box

TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Model:
    """The box as one node, for a test to change."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.primitive = {
            "attributes": {"POSITION": self.accessor(CORNERS)},
            "indices": self.indices(sum(TRIANGLES, ())),
        }
        self.node = {"mesh": 0}
        self.json |= {
            "meshes": [{"primitives": [self.primitive]}],
            "nodes": [self.node],
            "scenes": [{"nodes": [0]}],
        }

    def view(self, rows, code, padding=0):
        packed = b"".join(struct.pack(f"<{len(row)}{code}{padding}x", *row) for row in rows)
        stride = {"byteStride": len(packed) // len(rows)} if padding else {}
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed), **stride}
        )
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, code="f", padding=0, **more):
        described = {"componentType": TYPES[code], "count": len(rows), "type": SHAPES[len(rows[0])]}
        self.json["accessors"].append({"bufferView": self.view(rows, code, padding), **described, **more})
        return len(self.json["accessors"]) - 1

    def indices(self, values):
        return self.accessor([[value] for value in values], "H")

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]}).encode()

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.data), b"BIN")
            + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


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
    write("model/a.gltf", "")
    (tmp_path / "model/link.bin").symlink_to(outside)
    for uri in ("../outside.bin", "%2e%2e/outside.bin", str(outside), "link.bin"):
        assert "outside the model's folder" in tool.error(write("model/a.gltf", model.text(uri)))["message"]
    for uri, cause in (
        ("file:///a.bin", "not a local file"),
        (".", "not a regular file"),
        ("gone.bin", "No such file"),
    ):
        assert cause in tool.error(write("model/a.gltf", model.text(uri)))["message"]


def chain(length):
    return [{"children": [index + 1]} for index in range(length)] + [{"mesh": 0}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.json.update(extensionsRequired=["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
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
