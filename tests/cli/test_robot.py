"""What `inspect` says of a robot's links, and what `robot` writes. tests/peers loads that in MuJoCo."""

import json
import math
import os
import re
from pathlib import Path

import pytest
from pytest import approx
from robots import box, inertial, joint, link, mesh, moments_of_box, robot, shape
from shapes import boxes_at, obj, torus

pytestmark = pytest.mark.usefixtures("own_folder")
TRUE = moments_of_box(6, 0.2, 0.3, 0.4)
SHAPES = shape(box()), shape(box(), kind="collision")


def arm(*children):
    return robot(link("base"), link("arm", *children), joint("base", "arm"))


def diagonal(tensor):
    return [tensor[axis][axis] for axis in range(3)]


@pytest.fixture
def inspect(tool, write):
    write("box.obj", obj())
    return lambda path, *options: json.loads(tool.run("inspect", path, "--format", "json", *options).stdout)


def test_both_inertials_are_in_the_links_frame(inspect, write):
    turned = inertial(6, [TRUE[1], TRUE[0], TRUE[2]], xyz="0.1 0.15 0.2", rpy=f"0 0 {math.pi / 2}")
    path = write(
        "r.urdf",
        robot(
            link("base"),
            link("arm", turned, shape(mesh(scale="0.1"))),
            joint("base", "arm", "5 5 5", "1 2 3"),
        ),
    )
    base, own = inspect(path)["links"]
    assert base == {"name": "base", "stated": None, "computed": None, "findings": []}
    assert own["findings"] == []
    for each in (own["stated"], own["computed"]):
        assert [each["mass"], *each["centroid"], *diagonal(each["inertia"])] == approx(
            [6, 0.1, 0.15, 0.2, *TRUE]
        )
    assert inspect(path, "--density", "2000")["links"][1]["computed"]["mass"] == approx(48)


FLAWS = [
    ("impossible_inertia", [inertial(6, [0.01, 0.01, 0.1]), *SHAPES]),
    ("impossible_inertia", [inertial(6, [-0.1, 0.1, 0.1]), *SHAPES]),
    ("impossible_inertia", [inertial(6, [0, 0, 0]), *SHAPES]),
    ("impossible_inertia", [inertial(-6, TRUE), *SHAPES]),
    ("impossible_inertia", [inertial(6, [0.01, 0.01, 0.1])]),
    ("missing_inertial", SHAPES),
    ("missing_inertial", []),
    ("implausible_inertia", [inertial(6, [1, 1, 1]), *SHAPES]),
    ("implausible_inertia", [inertial(6, [1e-3 * each for each in TRUE]), *SHAPES]),
    ("center_outside", [inertial(6, TRUE, xyz="0.3 0 0"), *SHAPES]),
    ("uncovered_visual", [inertial(6, TRUE), SHAPES[0], shape(box("0.2 0.3 0.1"), kind="collision")]),
    ("unit", [inertial(6, TRUE), shape(box("200 300 400"))]),
    ("unit", [inertial(6, TRUE), SHAPES[0], shape(box("2e-4 3e-4 4e-4"), kind="collision")]),
    ("missing_mesh", [inertial(6, TRUE), shape(mesh("gone.stl"))]),
]
SERIOUS = {"impossible_inertia", "missing_inertial", "unit", "missing_mesh"}


@pytest.mark.parametrize(("code", "children"), FLAWS)
def test_each_flaw_is_found_alone_and_its_command_mends_it(tool, inspect, write, code, children):
    record = inspect(write("r.urdf", arm(*children)), "--for", "simulation")
    assert [[each["code"] for each in own["findings"]] for own in record["links"]] == [[], [code]]
    [finding] = record["findings"]
    assert finding["message"].startswith("link 'arm': ")
    tool.run("check", "r.urdf", "--for", "simulation", status=int(code in SERIOUS))
    if code not in ("unit", "missing_mesh"):
        tool.run(*finding["command"].split()[1:])
        assert inspect("r-fixed.urdf")["findings"] == []


def test_links_may_overlap_and_a_fixed_child_may_carry_the_mass(inspect, write):
    parts = [link("base", *SHAPES), link("hub"), link("arm", inertial(6, TRUE), *SHAPES)]
    path = write(
        "r.urdf", robot(*parts, joint("base", "hub", "0.05 0.05 0.05"), joint("hub", "arm", kind="fixed"))
    )
    assert inspect(path, "--for", "simulation")["findings"] == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_rest_of_the_text_stays(tool, inspect, write, line_end):
    text = arm("<!-- kept -- é -->", inertial(6, [1, 1, 1]), shape(mesh(scale="0.1")), "<gazebo a='b' />")
    source = write("r.urdf", text.replace("\n", line_end))
    before = source.read_bytes(), Path("box.obj").read_bytes()
    tool.run("robot", source, "-o", "sim/new.urdf")
    after = Path("sim/new.urdf").read_bytes()

    def rest(content):
        return re.sub(rb'<inertial>.*</inertial>|filename="[^"]*"', b"", content, flags=re.DOTALL)

    assert rest(after) == rest(before[0])
    assert after.count(b"\n") == after.count(line_end.encode())
    assert (source.read_bytes(), Path("box.obj").read_bytes()) == before
    os.rename("sim", "moved")
    stated = inspect("moved/new.urdf")["links"][1]["stated"]
    assert [stated["mass"], *diagonal(stated["inertia"])] == approx([6, *TRUE])


def test_density_weighs_overlapping_shapes_once(tool, write):
    write("r.urdf", arm(inertial(6, TRUE), shape(box("1 1 1")), shape(box("1 1 1"), xyz="0.5 0 0")))
    record = json.loads(tool.run("robot", "r.urdf", "-o", "new.urdf", "--density", "100").stdout)
    assert record["mass"] == approx(150, rel=0.002)


@pytest.mark.parametrize(("kind", "least", "most"), [("box", 1, 1), ("hull", 1, 1), ("parts", 4, 32)])
def test_new_collision_shapes_replace_the_old_and_hold_the_visual(tool, inspect, write, kind, least, most):
    write("ring.obj", obj(*torus(24, 12)))
    write("r.urdf", arm(inertial(6, TRUE), shape(mesh("ring.obj", "0.1"), xyz="1 0 0"), SHAPES[1], SHAPES[1]))
    record = json.loads(tool.run("robot", "r.urdf", "-o", "sim/new.urdf", "--collision", kind).stdout)
    parts = record["links"][1]["collision"]["parts"]
    text = Path("sim/new.urdf").read_text()
    assert least <= parts == text.count("<collision>") <= most and "<box" not in text
    assert sorted(each["path"] for each in record["output"]["files"]) == sorted(
        map(str, Path("sim").glob("*.stl"))
    )
    assert inspect("sim/new.urdf")["findings"] == []


def test_the_objects_of_a_collision_mesh_become_a_file_each(tool, write):
    text = boxes_at((0, 0, 0), (5, 0, 0)).splitlines()
    faces = [line for line in text if line.startswith("f ")]
    write(
        "parts.obj",
        "\n".join([line for line in text if line.startswith("v ")] + ["o a", *faces[:6], "o b", *faces[6:]]),
    )
    write("r.urdf", arm(inertial(6, TRUE), shape(mesh("parts.obj"), xyz="1 2 3", kind="collision")))
    tool.run("robot", "r.urdf", "-o", "sim/new.urdf")
    assert Path("sim/new.urdf").read_text().count("<collision>") == 2
    tool.run("diff", "r.urdf", "sim/new.urdf", "--geometry", "collision", "--max-distance", "1e-6")


def test_triangles_simplifies_each_mesh(tool, write):
    write("ring.obj", obj(*torus(48, 24)))
    write("r.urdf", arm(inertial(6, TRUE), shape(mesh("ring.obj", "0.1"))))
    tool.run("robot", "r.urdf", "-o", "sim/new.urdf", "--triangles", "500")
    assert 400 < tool.stats("sim/new.urdf")["counts"]["triangles"] <= 500


def test_no_input_is_replaced_and_a_failure_writes_nothing(tool, write):
    write("box.obj", obj())
    tool.run("convert", "box.obj", "-o", "new-box.stl")
    write("r.urdf", arm(shape(mesh()), shape(mesh("new-box.stl", "2"))))
    write("gone.urdf", arm(shape(mesh()), shape(mesh("gone.stl"))))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for line, cause in (
        ("r.urdf -o r.urdf", "input"),
        ("r.urdf -o new.urdf", "new-box.stl"),
        ("gone.urdf -o a.urdf", "'gone.stl' was not found"),
        ("box.obj -o a.urdf", "URDF"),
        ("r.urdf -o a.urdf --scale 2", "don't apply"),
    ):
        assert cause in tool.run("robot", *line.split(), status=2).stderr.decode()
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_links_name_stays_text(tool, write):
    write("box.obj", obj())
    write("r.urdf", robot(link("../a&quot;&lt;b", inertial(6, TRUE), shape(mesh()))))
    tool.run("robot", "r.urdf", "-o", "sim/new.urdf", "--collision", "hull")
    assert sorted(os.listdir("sim")) == ["new-___a__b-part1.stl", "new-box.stl", "new.urdf"]
    assert tool.stats("sim/new.urdf", "--geometry", "collision")["volume"]["signed"] == approx(24)


def test_a_damaged_mesh_is_named_with_its_line(tool, write):
    name = 8 * "long-folder/" + "part.obj"
    write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")
    write("r.urdf", arm(shape(mesh(name))))
    assert b"/part.obj', line 4: " in tool.run("robot", "r.urdf", "-o", "a.urdf", status=2).stderr


def test_the_suggested_repair_keeps_sound_inertials(tool, write):
    sound = inertial(1, (0.02, 0.015, 0.01), xyz="0.05 0 0")
    links = [link("a", sound, shape(box())), link("b", inertial(1, (1, 1, 9)), shape(box()))]
    write("r.urdf", robot(*links, joint("a", "b")))
    [finding] = json.loads(tool.run("inspect", "r.urdf", "--format", "json").stdout)["findings"]
    tool.run(*finding["command"].split()[1:])
    assert sound in Path("r-fixed.urdf").read_text()
    assert json.loads(tool.run("inspect", "r-fixed.urdf", "--format", "json").stdout)["findings"] == []
