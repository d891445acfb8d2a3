"""Time and memory grow no faster than the job, and running out costs one record."""

import json
import os

import pytest
from shapes import CORNERS, TRIANGLES, assert_box, obj
from writers import Model, zstd

SMALL_MEMORY = 200_000 << 10
needs_a_cap = pytest.mark.skipif(
    "MESHGAUGE_SANITIZED" in os.environ, reason="a sanitizer can't run under a memory cap"
)


def many_objects(count):
    return obj() + "".join(f"o {index}\nf 1 2 3\n" for index in range(count))


def many_meshes(count):
    model = Model()
    model.json["meshes"] *= count
    model.json["nodes"] = [{"mesh": index} for index in range(count)]
    model.json["scenes"] = []
    return model.glb()


def codes(text):
    return [json.loads(line).get("error", {}).get("code") for line in text.splitlines()]


@needs_a_cap
@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize(("name", "make"), [("b.glb", many_meshes), ("b.obj", many_objects)])
def test_running_out_of_memory_in_json_costs_one_record(tool, write, tmp_path, name, make, threads):
    for small in ("a.obj", "c.obj", "d.obj"):
        write(f"models/{small}", obj())
    write(f"models/{name}", make(400_000))
    output = tmp_path / "out"
    command = ["stats", tmp_path / "models", "--by", "object", "--threads", threads, "-o", output, "--resume"]
    for memory in (SMALL_MEMORY * 3 // 4, SMALL_MEMORY, SMALL_MEMORY * 5 // 4):
        output.unlink(missing_ok=True)
        tool.run(*command, memory=memory, status=2)
        assert codes(output.read_text()) == [None, "out_of_memory", None, None]


@needs_a_cap
def test_a_huge_saved_report_costs_at_most_its_own_record(tool, write, tmp_path):
    meshes = [write("a.obj", many_objects(200_000)), write("b.obj", obj())]
    saved = write("saved", tool.run("stats", *meshes, "--by", "object").stdout)
    done = tool.run("check", *meshes, "--baseline", saved, memory=SMALL_MEMORY, status=2)
    assert codes(done.stdout) == ["out_of_memory", None]
    assert b"b.obj" in tool.run("report", saved, "-o", "-", memory=SMALL_MEMORY).stdout
    whole = saved.read_bytes()
    command = ["stats", *meshes, "--by", "object", "-o", tmp_path / "out", "--resume"]
    tool.run(*command)
    write("out", whole[:-20])
    tool.run(*command, memory=SMALL_MEMORY)
    assert (tmp_path / "out").read_bytes() == whole
    wide = write("wide", '{"file":{"path":"a"},"notes":[' + "{}," * 5_000_000 + "{}]}")
    assert "wide: there is not enough memory" in tool.usage("report", wide, "-o", "-", memory=SMALL_MEMORY)


def test_json_past_its_limits_is_refused_before_it_is_built(tool, write):
    bomb = zstd(b'{"asset":{"version":"2.0"},"extras":[' + b"[]," * 13_000_000 + b"0]}")
    assert (
        "limit of 25000000 values"
        in tool.error(write("a.gltf.zst", bomb), memory=2 * SMALL_MEMORY)["message"]
    )
    with write("b.gltf", '{"asset":').open("ab") as file:
        file.truncate(2**30 + 1)
    assert "bytes of JSON" in tool.error(file.name, memory=SMALL_MEMORY)["message"]


def test_accessors_over_one_pool_of_vertices_take_only_their_own(tool):
    model = Model()
    pool = model.accessor([(x + 5 * copy, y, z) for copy in range(5000) for x, y, z in CORNERS])
    primitives = model.json["meshes"][0]["primitives"] = []
    for copy in range(300):
        model.json["accessors"].append({**model.json["accessors"][pool]})
        positions = len(model.json["accessors"]) - 1
        indices = model.indices([8 * copy + index for triangle in TRIANGLES for index in triangle])
        primitives.append({"attributes": {"POSITION": positions}, "indices": indices})
    report = tool.stats("-", "--no-weld", input=model.glb(), memory=SMALL_MEMORY)
    assert (report["counts"]["vertices"], report["volume"]["signed"]) == (2400, pytest.approx(300 * 24))


def test_many_buffers_that_name_one_file(tool, write):
    model = Model()
    write("a.bin", model.data + bytes(4 << 20))
    document = json.loads(model.text("a.bin"))
    document["buffers"] *= 200
    for buffer in range(1, 200):
        document["bufferViews"].append({**document["bufferViews"][0], "buffer": buffer})
        document["accessors"].append({**document["accessors"][0], "bufferView": buffer + 1})
        document["meshes"][0]["primitives"].append({"attributes": {"POSITION": buffer + 1}, "indices": 1})
    assert tool.stats(write("a.gltf", json.dumps(document)), memory=SMALL_MEMORY)["area"]["total"] == 200 * 52


def test_many_skinned_nodes_on_as_many_joints(tool):
    count = 60_000
    model = Model()
    model.primitive["attributes"] |= {
        "JOINTS_0": model.accessor([(count - 1, 0, 0, 0)] * 8, "H"),
        "WEIGHTS_0": model.accessor([(1, 0, 0, 0)] * 8),
    }
    model.json["nodes"] = [{"mesh": 0, "skin": 0, "translation": [index, 0, 0]} for index in range(count)]
    model.json |= {"skins": [{"joints": list(range(count))}], "scenes": []}
    assert tool.stats("-", "--only", "bounds", input=model.glb())["bounds"]["min"] == [count - 1, 0, 0]


@pytest.mark.parametrize("reader", ["native", "tinyobjloader"])
def test_a_huge_material_library(tool, write, reader):
    write("a.mtl", "".join(f"newmtl m{index}\nKe 1 {index} 1\n" for index in range(1_000_000)))
    path = write("a.obj", "mtllib a.mtl\nmtllib ./a.mtl\n" * 2000 + "usemtl m999999\n" + obj())
    report = tool.stats(path, "--by", "material", "--reader", reader, memory=SMALL_MEMORY)
    assert_box(report)
    assert report["parts"][0]["emission"] == [1, 999_999, 1]


def test_an_overlong_ply_header_is_over_the_limit(tool):
    header = b"ply\nformat ascii 1.0\n" + (b"comment " + b"x" * 1000 + b"\n") * 70_000
    assert tool.error("-", input=header + b"end_header\n")["code"] == "limit"
    assert tool.error("-", input=header[: 1 << 20])["code"] == "truncated"


@needs_a_cap
def test_printing_parts_builds_no_tree_of_them(tool, write):
    count = 200_000  # A tree of so many takes over 250 MB.
    path = write("a.obj", "".join(f"v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n" for x in range(count)))
    text = tool.run("stats", path, "--by", "component", "--threads", "1", memory=SMALL_MEMORY).stdout
    assert text.count(b'"area":0.5,') == count
