"""Units, up axes and far origins, where a mesh goes from one format to another."""

import json
import re
from pathlib import Path

import pytest
from converting import convert
from scene_writers import collada, three_mf
from shapes import CORNERS, extent, obj, torus
from writers import Model, faces, ply, stl, vertices

pytestmark = pytest.mark.usefixtures("own_folder")


def collada_with(up):
    text = re.sub(r"<asset>.*?</asset>|<asset/>", "", collada(), flags=re.DOTALL)
    return re.sub(r"(<COLLADA[^>]*>)", rf"\1<asset><up_axis>{up}_UP</up_axis></asset>", text)


def diff(tool, *arguments, status=0):
    return json.loads(tool.run("diff", *arguments, status=status).stdout)


@pytest.mark.parametrize(
    ("name", "content", "form", "expected"),
    [
        ("a.dae", collada_with("Z"), "glb", [0, 0, -3, 2, 4, 0]),
        ("a.dae", collada_with("X"), "glb", [-3, 0, 0, 0, 2, 4]),
        ("a.dae", collada_with("Y"), "glb", [0, 0, 0, 2, 3, 4]),
        ("a.dae", collada_with("Y"), "3mf", [0, -4, 0, 2, 0, 3]),
        ("a.glb", Model().glb(), "3mf", [0, -4, 0, 2, 0, 3]),
        ("a.glb", Model().glb(), "stl", [0, 0, 0, 2, 3, 4]),
        ("a.glb", Model().glb(), "glb --up z", [0, 0, 0, 2, 3, 4]),
        ("a.stl", stl(), "glb", [0, 0, 0, 2, 3, 4]),
        ("a.obj", obj(), "3mf", [0, 0, 0, 2, 3, 4]),
        ("a.obj", obj(), "3mf --up y", [0, -4, 0, 2, 0, 3]),
        ("a.stl", stl(), "glb --up z", [0, 0, -3, 2, 4, 0]),
        ("a.stl", stl(), "glb --up=-y", [0, -3, -4, 2, 0, 0]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
@pytest.mark.parametrize("command", ["convert", "repair"])
def test_up_stays_up(tool, write, command, name, content, form, expected):
    extension, *flags = form.split()
    record = json.loads(tool.run(command, write(name, content), "-o", f"out.{extension}", *flags).stdout)
    report = tool.stats(f"out.{extension}")
    assert extent(report) == expected
    assert report["volume"]["signed"] == pytest.approx(24)
    assert ("turned" in record["output"]) == (expected != [0, 0, 0, 2, 3, 4])


def test_normals_turn_with_the_mesh(tool, write):
    write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n")
    path, _ = convert(tool, convert(tool, "a.obj", "glb --up z")[0], "obj")
    assert "vn 0 1 0\n" in path.read_text()


@pytest.mark.parametrize("order", [1, -1])
def test_a_3mf_is_the_same_as_its_glb(tool, write, order):
    paths = [write("a.3mf", three_mf()), convert(tool, "a.3mf", "glb")[0]][::order]
    record = diff(tool, *paths)
    assert record["identical"] and record["differences"] == []
    assert record["b"]["scale"] == 1000.0**order
    assert not [
        change for change in record["changes"] if change["field"].startswith(("bounds", "area", "volume"))
    ]


def test_a_glb_that_lies_on_its_back_differs(tool, write):
    model = Model()
    model.node["scale"] = [0.001] * 3
    record = diff(
        tool, write("a.3mf", three_mf()), write("a.glb", model.glb()), "--max-distance", "1%", status=1
    )
    assert "shape" in record["differences"]
    # The box's corner (0, 3, 4) is at (0, -4, 3) once it has z up, and so 4 mm from the other.
    assert record["b_to_a"]["lower"] == pytest.approx(4)


def test_diff_takes_the_unit_and_up_axis_of_other_formats_from_its_options(tool, write):
    glb, _ = convert(tool, write("a.stl", stl()), "glb --unit mm --up z")
    diff(tool, "a.stl", glb, "--default-unit", "mm", "--up", "z", "--picture", "a.png")
    diff(tool, "a.stl", glb, "--default-unit", "mm", status=1)
    diff(tool, "a.stl", glb, "--up", "z", status=1)


def test_a_glb_of_an_unknown_unit_is_a_warning(tool, write):
    write("a.stl", stl())
    assert b"--unit" in tool.run("convert", "a.stl", "-o", "a.glb").stderr
    assert b"unit_assumed" in tool.run("convert", "a.stl", "-o", "b.glb", "--strict", status=2).stderr
    assert tool.run("convert", "a.stl", "-o", "b.glb", "--strict", "--default-unit", "mm").stderr == b""


@pytest.mark.parametrize("line", ["convert", "repair", "convert --up z --unit mm", "repair --remesh 64"])
def test_a_glb_keeps_a_small_mesh_at_map_coordinates(tool, write, line):
    corners, quads = torus(24, 12)
    # An unused vertex at the origin is no part of it.
    write("a.obj", obj([(5e6 + x / 10, 4e5 + y / 10, z / 10) for x, y, z in corners] + [(0, 0, 0)], quads))
    command, *flags = line.split()
    record = json.loads(tool.run(command, "a.obj", "-o", "a.glb", *flags).stdout)
    assert "precision_lost" not in [each["code"] for each in record["warnings"]]
    limit = "3%" if "--remesh" in flags else "0.0001%"
    unit = ["--default-unit", "mm", "--up", "z"] if "--up" in flags else []
    diff(tool, "a.obj", "a.glb", "--max-distance", limit, *unit)


@pytest.mark.parametrize("seams", [False, True])
def test_a_plys_uvs_are_floats(tool, write, seams):
    second = "f 1/2 3/3 4/1" if seams else "f 1/1 3/3 4/1"
    write("a.obj", obj(faces=[]) + f"vt 0 0\nvt 0.1 0\nvt 0 1\nf 1/1 2/2 3/3\n{second}\n")
    text = convert(tool, "a.obj", "ply --ascii")[0].read_text()
    assert re.findall(r"(\w+) (?:s|t|texcoord)$", text, re.MULTILINE) == ["float"] * (1 if seams else 2)
    assert " 0.1 " in text


@pytest.mark.parametrize("command", ["convert", "normals"])
def test_a_ply_with_uvs_in_double_precision_is_not_replaced(tool, write, command):
    element = ("vertex", [*vertices()[1], "float64 s", "float64 t"], [(*each, 0.1, 0.2) for each in CORNERS])
    path = write("a.ply", ply("binary_little_endian", element, faces()))
    assert b"precision of its UVs" in tool.run(command, path, "-o", path, status=2).stderr


@pytest.mark.parametrize("form", ["urdf", "mjcf"])
def test_the_inertial_of_a_gltf_has_z_up(tool, write, form):
    def numbers(path):
        text = tool.run("inspect", path, "--unit", "m", "--density", "1000", "--format", form).stdout.decode()
        return [float(each) for value in re.findall(r'"([^"]*)"', text) for each in value.split()]

    model = Model()
    sheared = [(x + y + 2 * z, y + z / 2, z) for x, y, z in CORNERS]
    model.primitive["attributes"]["POSITION"] = model.accessor(sheared)
    upright = obj([(x, -z, y) for x, y, z in sheared])
    assert numbers(write("a.glb", model.glb())) == pytest.approx(numbers(write("a.obj", upright)))


def test_a_suggested_repair_keeps_the_unit(tool, write):
    model = Model()
    model.primitive["indices"] = model.indices([0, 2, 1, 0, 1, 4, 1, 2, 4])
    write("a.glb", model.glb())
    findings = json.loads(tool.run("inspect", "a.glb", "--unit", "mm", "--format", "json").stdout)["findings"]
    [command] = [each["command"] for each in findings if each["code"] == "holes"]
    output = json.loads(tool.run(*command.split()[1:]).stdout)["output"]["path"]
    assert tool.stats(output, "--to", "mm")["bounds"]["size"] == pytest.approx([2, 3, 4])


def test_a_baseline_notices_another_unit_or_up_axis(tool, write):
    def failed_fields(asset):
        write("a.dae", collada(libraries=f"<asset>{asset}</asset>"))
        verdict = json.loads(tool.run("check", "a.dae", "--baseline", "base.jsonl", status=None).stdout)
        return [failure["field"] for failure in verdict["failures"]]

    write("a.dae", collada(libraries='<asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>'))
    tool.run("check", "a.dae", "--baseline", "base.jsonl", "--update")
    assert failed_fields("<up_axis>Z_UP</up_axis>") == []
    assert failed_fields('<unit meter="0.01"/><up_axis>Z_UP</up_axis>') == ["file.unit"]
    assert failed_fields("<up_axis>Y_UP</up_axis>") == ["asset.up"]


def test_points_from_a_mesh_come_in_the_unit_and_up_axis_of_the_queried_one(tool, write):
    write("a.3mf", three_mf())
    tool.run("convert", "a.3mf", "-o", "a.glb")
    for pair in (("a.3mf", "a.glb"), ("a.glb", "a.3mf")):
        tool.run("query", *pair, "--field", "distance", "-o", "out.csv")
        distances = [float(each) for each in Path("out.csv").read_text().split()[1:]]
        assert distances == pytest.approx([0] * len(distances), abs=1e-6) != []
