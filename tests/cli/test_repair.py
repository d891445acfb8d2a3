"""repair as a command. tests/algorithms has the geometry."""

import json
import os
import re
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, boxes, obj, part_areas, torus, words
from writers import faces, ply, vertices

pytestmark = pytest.mark.usefixtures("own_folder")

SOLIDS = Path("tests/solids").absolute()
EXTENSIONS = ["obj", "stl", "ply", "off", "glb", "3mf"]
OPEN = obj(faces=QUADS[1:])
CROSSING = boxes((1, (0, 0, 0)), (1, (1, 1, 1)))

# For each step, a box that needs only that, and how many changes it takes.
FLAWS = {
    "seams": (obj([*CORNERS, (1e-7, 0, 0)], [(3, 2, 1, 8), *QUADS[1:]]), 1),
    "doubled": (obj(faces=[*QUADS, QUADS[0]]), 2),
    "flipped": (obj(faces=[QUADS[0][::-1], *QUADS[1:]]), 2),
    "holes": (OPEN, 1),
    "sheets": (obj([*CORNERS, (1, 1, 1), (1, 2, 1), (1, 1, 2)], [*QUADS, (8, 9, 10)]), 1),
    "degenerate": (obj(faces=[*QUADS, (0, 1, 1)]), 1),
    "unused": (obj([*CORNERS, (1, 1, 1)]), 1),
}


def repair(tool, *arguments, **options):
    return json.loads(tool.run("repair", *arguments, **options).stdout)


def changes(record):
    return {step: count for step, count in record["changes"].items() if count}


def codes(entries):
    return [each["code"] for each in entries]


@pytest.mark.parametrize("step", FLAWS)
def test_each_step_is_counted_and_can_be_chosen(tool, write, step):
    text, count = FLAWS[step]
    write("in.obj", text)
    record = repair(tool, "in.obj", "-o", "out.obj")
    assert (changes(record), record["remaining"]) == ({step: count}, [])
    assert_box(record["after"])
    assert record["after"]["counts"]["vertices"] == 8
    assert record["before"] == tool.stats("in.obj", "--only", ",".join(record["before"]))
    assert record["after"] == tool.stats("out.obj", "--with", "intersections,solid")
    assert changes(repair(tool, "in.obj", "-o", "out.obj", "--steps", step)) == {step: count}
    other = "degenerate" if step == "unused" else "unused"
    status = 0 if step in ("degenerate", "unused") else 1
    assert changes(repair(tool, "in.obj", "-o", "out.obj", "--steps", other, status=status)) == {}


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_bodies_stay_parted_in_every_format_and_a_second_run_changes_nothing(tool, write, extension):
    write("in.obj", boxes((1, (100, 0, 0)), (1, (102, 3, 0)), (1, (104, 6, 4))))
    repair(tool, "in.obj", "-o", f"once.{extension}")
    report = tool.stats(f"once.{extension}", "--weld", "--with", "intersections")
    assert (
        report["topology"]["components"],
        report["topology"]["genus"],
        report["intersections"]["pairs"],
    ) == (3, 0, 0)
    assert report["volume"]["enclosed"] == pytest.approx(72, rel=1e-4)
    second = repair(tool, f"once.{extension}", "-o", f"twice.{extension}")
    assert (changes(second), second["after"]["fingerprint"]) == ({}, report["fingerprint"])


@pytest.mark.parametrize("form", ["obj", "ply", "off", "3mf", "stl", "stl --ascii", "glb"])
def test_a_sound_mesh_keeps_its_fingerprint(tool, write, form):
    extension, *flags = form.split()
    tool.run("convert", write("torus.obj", obj(*torus(20, 9))), "-o", f"in.{extension}", *flags)
    record = repair(tool, f"in.{extension}", "-o", f"out.{extension}")
    assert (changes(record), record["after"]["fingerprint"]) == ({}, record["before"]["fingerprint"])
    assert record["after"]["counts"] == record["before"]["counts"]


def test_attributes_survive(tool, write):
    """The lid has a vertex in the middle of an edge of the front, the bottom is missing, and the back is flipped."""
    corners = [*CORNERS, (1, 0, 4)]
    text = "mtllib in.mtl\n" + "".join(
        f"v {words(each)} {each[0] / 2} 0 1\nvt {each[0] / 2} {each[2] / 4}\n" for each in corners
    )
    text += "vn 0 0 1\nvn 0 -1 0\nvn 1 0 0\nvn 0 -1 0\nvn -1 0 0\n"
    polygons = [(4, 8, 5, 6, 7), QUADS[2], QUADS[3], QUADS[4][::-1], QUADS[5]]
    for number, polygon in enumerate(polygons):
        text += f"g side{number}\nusemtl {'lamp' if number == 0 else 'paint'}\n"
        text += f"f {words(f'{index + 1}/{index + 1}/{number + 1}' for index in polygon)}\n"
    write("in.mtl", "newmtl lamp\nKe 1 2 3\n")
    record = repair(tool, write("in.obj", text), "-o", "out.obj")
    assert changes(record) == {"seams": 1, "flipped": 2, "holes": 1}
    report = tool.stats("out.obj", "--by", "material")
    assert (part_areas(report), report["parts"][0]["emission"]) == ({"lamp": 6, "paint": 46}, [1, 2, 3])
    assert report["normals"]["stored"]["opposed_corners"] == report["uv"]["unmapped_triangles"] == 0
    assert (report["counts"]["groups"], report["counts"]["faces"]) == (5, 4 + 3 + 2)

    lines = [line.split() for line in Path("out.obj").read_text().splitlines()]
    rows = {kind: [[*map(float, line[1:])] for line in lines if line[0] == kind] for kind in ("v", "vt")}
    for corner in (word.split("/") for line in lines if line[0] == "f" for word in line[1:]):
        x, _, z, *colour = rows["v"][int(corner[0]) - 1]
        assert (rows["vt"][int(corner[1]) - 1], colour) == ([x / 2, z / 4], [x / 2, 0, 1])


@pytest.mark.parametrize("shift", [0, 8])
def test_a_back_side_of_reversed_polygons_goes(tool, write, shift):
    back = [[shift + index for index in quad[::-1]] for quad in QUADS]
    record = repair(tool, write("in.obj", obj(CORNERS * 2, QUADS + back)), "-o", "out.obj")
    assert_box(record["after"])
    assert record["after"]["counts"]["faces"] == 6


@pytest.mark.parametrize("extension", ["obj", "3mf", "stl"])
def test_parts_that_touch_stay_parts_unless_the_format_welds(tool, write, extension):
    """A core fills a cavity."""
    core = [[value + 4 for value in corner] for corner in CORNERS]
    text = (
        "o case\n"
        + boxes((3, (0, 0, 0)))
        + obj(core, [[8 + index for index in quad[::-1]] for quad in QUADS])
    )
    text += "o core\n" + obj(core, [[16 + index for index in quad] for quad in QUADS])
    record = repair(tool, write("in.obj", text), "-o", f"out.{extension}")
    assert record["after"]["volume"]["enclosed"] == 27 * 24
    assert (record["after"]["fingerprint"] == record["before"]["fingerprint"]) == (extension != "stl")


def test_an_object_that_is_there_twice_goes(tool, write):
    twice = "o one\n" + obj() + "o two\n" + obj(faces=[[8 + index for index in quad] for quad in QUADS])
    assert_box(repair(tool, write("in.obj", twice), "-o", "out.obj")["after"])


def test_parting_in_coarse_floats_is_a_warning(tool, write):
    write("in.obj", boxes((5, (5e5, 4e6, 0)), (5, (5e5 + 10, 4e6 + 15, 0))))
    assert "precision_lost" in codes(repair(tool, "in.obj", "-o", "out.stl")["warnings"])
    assert repair(tool, "in.obj", "-o", "out.ply")["warnings"] == []


def test_limits_on_holes_and_bodies(tool, write):
    write("holes.obj", obj(faces=[*TRIANGLES[2:3], *TRIANGLES[4:]]))
    record = repair(tool, "holes.obj", "-o", "out.obj", "--max-hole", "3", status=1)
    assert (changes(record), record["after"]["topology"]["boundary_edges"]) == ({"holes": 1}, 4)
    assert "holes" in codes(record["remaining"])
    write("specks.obj", boxes((1, (0, 0, 0)), (0.1, (5, 0, 0)), (0.5, (7, 0, 0))))
    for remesh in ([], ["--remesh", "100"]):
        record = repair(tool, "specks.obj", "-o", "out.obj", "--min-body", "1%", *remesh)
        assert (changes(record), record["after"]["solid"]["bodies"]) == ({"small_bodies": 1}, 2)


def test_what_remains_is_told_and_remeshing_removes_it(tool, write):
    [finding] = repair(tool, write("in.obj", CROSSING), "-o", "out.stl")["remaining"]
    assert finding["code"] == "crossings"
    assert finding["command"] == "meshgauge repair out.stl -o out-solid.stl --unite"
    record = repair(tool, "out.stl", "-o", "solid.stl", "--remesh", "50")
    assert (record["remaining"], record["warnings"], record["remesh"]["cell"]) == ([], [], pytest.approx(0.1))
    assert record["after"]["volume"]["enclosed"] == pytest.approx(48 - 6, rel=0.005)


def test_an_offset_thickens_on_every_side(tool, write):
    write("sheet.obj", "g leaf\n" + obj(faces=QUADS[:1]))
    record = repair(tool, "sheet.obj", "-o", "a.ply", "--remesh", "30", "--offset", "0.2")
    assert record["after"]["bounds"]["size"] == pytest.approx([2.4, 3.4, 0.4], abs=0.02)
    assert [each["message"] for each in record["warnings"]] == ["the output lacks group names"]


def test_remeshing_warns_of_thin_walls(tool, write):
    write(
        "in.obj",
        boxes((1, (0, 0, 0)))
        + "".join(f"v {x + 3} {y} {z / 100}\n" for x, y, z in CORNERS)
        + obj([], [[8 + index for index in quad] for quad in QUADS]),
    )
    done = tool.run("repair", "in.obj", "-o", "out.stl", "--remesh", "40")
    assert codes(json.loads(done.stdout)["warnings"]) == ["thin_walls"]
    assert b"thinner than a cell of" in done.stderr
    assert json.loads(done.stdout)["after"]["solid"]["bodies"] == 2
    assert repair(tool, "in.obj", "-o", "out.stl", "--remesh", "150")["warnings"] == []


def test_in_place(tool, write):
    sound = write("sound.obj", obj() + "l 1 7\n")
    repair(tool, sound, "-o", sound)
    assert sound.read_text() == obj() + "l 1 7\n"
    assert_box(repair(tool, write("open.obj", OPEN), "-o", "open.obj")["after"])
    heat = ply(
        "ascii",
        ("vertex", [*vertices()[1], "float heat"], [(*each, 1) for each in CORNERS]),
        faces(QUADS[1:]),
    )
    for path, options in ((write("heat.ply", heat), []), (sound, ["--remesh", "20"])):
        before = path.read_bytes()
        assert "would lose" in repair(tool, path, "-o", path, *options, status=2)["error"]["message"]
        assert path.read_bytes() == before


def test_a_folder_keeps_its_formats_and_resuming_its_status(tool, write):
    write("in/open.obj", OPEN)
    write("in/sheet.ply", ply("ascii", vertices(), faces(QUADS[:1])))
    for skipped in (None, True):
        lines = tool.run(
            "repair", "in", "-o", "out", "--sheets", "keep", "--resume", status=1
        ).stdout.splitlines()
        assert [json.loads(line).get("skipped") for line in lines] == [skipped] * 2
    assert sorted(os.listdir("out")) == [".meshgauge-resume", "open.obj", "sheet.ply"]


def test_every_sample_solid_is_mended_and_keeps_its_volume(tool):
    lines = tool.run("repair", SOLIDS, "-o", "out", "--output-format", "stl").stdout.splitlines()
    solids = [
        each for each in map(json.loads, lines) if not re.search("/(pair-|sheet)", each["file"]["path"])
    ]
    assert len(solids) > 30
    for record in solids:
        before, after = record["before"]["solid"], record["after"]
        assert after["topology"]["genus"] is not None and after["topology"]["watertight"], record["file"]
        assert after["solid"]["volume"] == pytest.approx(before["volume"], rel=0.02), record["file"]


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("--steps hole", "hole"),
        ("--offset 1", "--remesh"),
        ("--sheets hide", "thicken"),
        ("--thickness 0", "above 0"),
        ("--remesh 9 --max-hole 3", "excludes"),
        ("--remesh 5000", "2048"),
    ],
)
def test_usage(tool, options, hint):
    assert hint in tool.usage("repair", "in.obj", "-o", "out.obj", *options.split())
