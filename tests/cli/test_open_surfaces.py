"""Sheets, holes and two-sided surfaces: `solid` and `repair` agree, and what could be seen stays."""

import json
import math
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, boxes, cracked_sides, obj, part_areas, posed

pytestmark = pytest.mark.usefixtures("own_folder")

SHEET = obj(faces=QUADS[1:2])  # 2 x 3, at z = 4, facing up.
SINK = obj(faces=[quad[::-1] for quad in (QUADS[0], *QUADS[2:])])
SEGMENTS = 32


def repair(tool, *arguments, **options):
    return json.loads(tool.run("repair", *arguments, **options).stdout)


def codes(entries):
    return [each["code"] for each in entries]


def tube(height):
    ring = [(math.cos(math.tau * i / SEGMENTS), math.sin(math.tau * i / SEGMENTS)) for i in range(SEGMENTS)]
    after = [(i + 1) % SEGMENTS for i in range(SEGMENTS)]
    return obj(
        [(x, y, z) for z in (0, height) for x, y in ring],
        [(i, j, j + SEGMENTS, i + SEGMENTS) for i, j in enumerate(after)],
    )


def two_sided_box_beside_a_plain_one():
    """Each back starts at another corner, so it is split along the other diagonal."""
    backs = [(a, d, c, b)[1:] + (a,) for a, b, c, d in QUADS]
    other = [[8 + index for index in quad] for quad in QUADS]
    return obj(CORNERS + [(x + 5, y, z) for x, y, z in CORNERS], QUADS + backs + other)


def filled_cavity():
    core = [[8 + index for index in quad] for quad in QUADS]
    corners = [[3 * value for value in each] for each in CORNERS] + [
        [1 + value for value in each] for each in CORNERS
    ]
    return obj(corners, QUADS + [quad[::-1] for quad in core] + core)


SOLIDS = {
    "two-sided": (two_sided_box_beside_a_plain_one(), 48),
    "filled cavity": (filled_cavity(), 27 * 24),
    "mirrored part": (boxes((1, (0, 0, 0)), (-1, (3, 4, 5))), 48 - 6),
    "tube": (tube(1), SEGMENTS * math.sin(math.tau / SEGMENTS) / 2),
    "box without a lid": (obj(faces=[QUADS[0], *QUADS[2:]]), 24),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_solid_and_repair_have_the_true_volume(tool, write, name):
    text, volume = SOLIDS[name]
    record = repair(tool, write("in.obj", text), "-o", "out.stl")
    for solid in (record["before"]["solid"], record["after"]["solid"]):
        assert solid["volume"] == pytest.approx(volume, rel=1e-6, abs=solid["error"] + 1e-5)
        assert solid["error"] <= volume / 1000
    assert record["after"]["solid"]["flaws"]["inside_out"]["count"] == 0


def test_a_guess_stays_marked(tool, write):
    record = repair(tool, write("in.obj", tube(1)), "-o", "out.stl")
    assert record["volume_guessed"] == pytest.approx(record["before"]["solid"]["doubt"])
    assert 0.05 < record["volume_guessed"] <= 1
    assert (record["area_removed"], record["area_added"]) == (0, pytest.approx(1, rel=0.01))


@pytest.mark.parametrize(
    ("text", "area"), [(SHEET, 6), (SINK, 46), (obj(faces=[QUADS[1], QUADS[1][::-1]]), 6)]
)
def test_a_sheet_has_an_area_and_no_volume(tool, write, text, area):
    solid = tool.stats(write("in.obj", text), "--with", "solid")["solid"]
    assert (solid["volume"], solid["sheet_area"]) == (0, pytest.approx(area))
    assert solid["flaws"]["holes"]["count"] == 0


def test_a_sheet_gets_a_body_behind_its_front(tool, write):
    after = repair(tool, write("in.obj", SHEET), "-o", "out.obj", "--thickness", "0.25")["after"]
    assert (after["bounds"]["min"], after["bounds"]["max"]) == ([0, 0, 3.75], [2, 3, 4])
    assert after["volume"]["enclosed"] == pytest.approx(1.5)
    default = repair(tool, "in.obj", "-o", "out.obj")["after"]
    assert default["bounds"]["size"][2] == pytest.approx(math.hypot(2, 3) / 1000, rel=1e-3)


def test_a_sink_gets_no_lid(tool, write):
    record = repair(tool, write("in.obj", SINK), "-o", "out.obj")
    assert (record["changes"]["holes"], record["remaining"]) == (0, [])
    assert 0 < record["after"]["volume"]["enclosed"] < 0.3


@pytest.mark.parametrize(
    ("treatment", "status", "area"), [("thicken", 0, 6), ("keep", 1, 3), ("drop", 0, None)]
)
def test_what_becomes_of_a_fin(tool, write, treatment, status, area):
    write("in.obj", "g body\n" + obj() + "g fin\nv -1.5 0 2\nf 1 5 9\n")
    record = repair(tool, "in.obj", "-o", "out.obj", "--sheets", treatment, status=status)
    areas = part_areas(tool.stats("out.obj", "--by", "group"))
    assert areas == pytest.approx({"body": 52} | ({"fin": area} if area else {}), rel=0.02)
    assert record["area_removed"] == pytest.approx(0 if area else 3 / 55)


def test_dropping_every_sheet_is_an_error(tool, write):
    record = repair(tool, write("in.obj", SHEET), "-o", "out.obj", "--sheets", "drop", status=2)
    assert record["error"]["code"] == "empty"
    assert not Path("out.obj").exists()


def test_each_side_of_a_two_sided_sheet_keeps_its_material(tool, write):
    write("in.mtl", "newmtl red\nnewmtl blue\n")
    write("in.obj", "mtllib in.mtl\nusemtl red\n" + SHEET + "usemtl blue\nf 8 7 6 5\n")
    repair(tool, "in.obj", "-o", "out.obj")
    assert part_areas(tool.stats("out.obj", "--by", "material")) == pytest.approx(
        {"red": 6, "blue": 6}, rel=0.02
    )


def test_pieces_that_overlap_along_a_line_are_not_flipped(tool, write):
    """Two bricks without backs stand on one line, and overlap."""
    front = [(0, 0, 0), (2, 0, 0), (2, 1, 1), (0, 1, 1)]
    write("in.obj", obj(front + [(x + 1, y / 2, z) for x, y, z in front], [(0, 1, 2, 3), (4, 5, 6, 7)]))
    record = repair(tool, "in.obj", "-o", "out.obj")
    assert record["before"]["solid"]["flaws"]["flipped"]["count"] == record["area_removed"] == 0


def test_remeshing_keeps_a_sheet(tool, write):
    record = repair(tool, write("in.obj", SHEET), "-o", "out.stl", "--remesh", "40")
    assert record["after"]["bounds"]["size"][:2] == pytest.approx([2, 3], abs=0.2)
    assert (record["after"]["solid"]["bodies"], codes(record["warnings"])) == (1, ["thin_walls"])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (boxes((1, (0, 0, 0)), (1, (2.001, 0, 0))), "bodies_fused"),
        (boxes((1, (0, 0, 0)), (-0.001, (1.01, 1.01, 1.01))), "cavities_filled"),
    ],
)
def test_remeshing_says_what_it_closes(tool, write, text, code):
    assert code in codes(repair(tool, write("in.obj", text), "-o", "out.stl", "--remesh", "21")["warnings"])


def test_a_far_outlier_changes_no_distance_nearby(tool, write):
    write("in.obj", obj(CORNERS + [(1e6, 0, 0), (1e6, 9, 0), (1e6, 0, 9)], QUADS * 20 + [(8, 9, 10)]))
    write("p.csv", "x,y,z\n1,1.5,3.75\n1,1.5,4.001\n999999,1,1\n")
    tool.run("query", "in.obj", "p.csv", "--field", "sdf", "-o", "out.csv")
    distances = [float(line.split(",")[-1]) for line in Path("out.csv").read_text().splitlines()[1:]]
    assert distances == pytest.approx([-0.25, 0.001, 1], rel=1e-5)


@pytest.mark.parametrize("options", [(), ("--unite",)])
def test_walls_are_not_left_hollow(tool, write, options):
    text = obj(cracked_sides(), [range(4 * side, 4 * side + 4) for side in range(6)])
    record = repair(tool, write("in.obj", text), "-o", "out.stl", *options)
    assert record["changes"]["sheets"] == 6
    assert "volume_changed" not in codes(record["warnings"])
    assert record["after"]["solid"]["volume"] == pytest.approx(24, rel=0.02)
    bounds = record["after"]["bounds"]
    assert (bounds["min"], bounds["max"]) == ([0, 0, 0], [2, 3, 4])
    assert not any(repair(tool, "out.stl", "-o", "again.stl", *options)["changes"].values())


def test_a_cavity_that_a_fill_cuts_is_judged_alike_before_and_after(tool, write):
    """It sticks out through the hole where the box's top was, and touches none of the box's triangles."""
    cavity = [(0.5 + x / 2, 0.5 + y / 2, 3 + 1.1 * z / 4) for x, y, z in CORNERS]
    faces = [QUADS[0], *QUADS[2:]] + [[8 + index for index in quad[::-1]] for quad in QUADS]
    record = repair(tool, write("in.obj", obj(CORNERS + cavity, faces)), "-o", "out.stl")
    for solid in (record["before"]["solid"], record["after"]["solid"]):
        assert solid["volume"] == pytest.approx(24 + 0.15, abs=solid["error"] + 1e-5)
    assert record["volume_guessed"] > 1.65 / 24.15


def test_a_fill_does_not_cover_the_pocket_in_a_loose_lid(tool, write):
    """The lid lies in the plane of the box's rim, but a little askew. Its pocket is 1 x 1.5 x 2."""
    lid = [(x + 0.02 * (y - 1.5), y - 0.02 * (x - 1), z) for x, y, z in CORNERS[4:]]
    pocket = [(0.5 + x / 2, 0.75 + y / 2, 2 + z / 2) for x, y, z in CORNERS]
    faces = [QUADS[0], *QUADS[2:]] + [[8 + index for index in quad[::-1]] for quad in (QUADS[0], *QUADS[2:])]
    faces += [(16 + side, 16 + (side + 1) % 4, 12 + (side + 1) % 4, 12 + side) for side in range(4)]
    record = repair(tool, write("in.obj", obj(CORNERS + pocket + lid, faces)), "-o", "out.obj")
    for each in ("before", "after"):
        assert record[each]["solid"]["volume"] == pytest.approx(24 - 3, rel=0.02)


def test_walls_on_a_plinth_and_far_from_it_each_get_a_core(tool, write):
    plinth = [(3 * x - 2, 3 * y - 3, z - 3.9) for x, y, z in CORNERS]
    corners = cracked_sides() + [(x + 900, y, z) for x, y, z in cracked_sides()] + plinth
    faces = [range(4 * side, 4 * side + 4) for side in range(12)] + [
        [48 + index for index in quad] for quad in QUADS
    ]
    record = repair(
        tool, write("in.obj", obj(corners, faces)), "-o", "out.stl", "--thickness", "0.005", "--gap", "0"
    )
    assert record["after"]["solid"]["volume"] == pytest.approx(216 + 2 * 24 - 0.6, abs=2)


def test_a_solid_that_is_thinner_than_the_cores_first_grid_is_filled(tool, write):
    """The box is 120 times as wide as it is thick, and tilted so that no layer of the grid runs along it."""
    corners = posed([(x * 60, y * 40, z / 4) for x, y, z in cracked_sides()], seed=2)
    faces = [range(4 * side, 4 * side + 4) for side in range(6)]
    record = repair(
        tool, write("in.obj", obj(corners, faces)), "-o", "out.obj", "--gap", "0", "--thickness", "0.01"
    )
    assert record["after"]["solid"]["volume"] == pytest.approx(record["before"]["solid"]["volume"], rel=0.05)


def cover_around_post(plates):
    """Five loose sides of a box. A post can be seen through the open top, and has plates buried in it."""
    corners = cracked_sides()
    corners += [(0.5 + x / 2, 0.75 + y / 2, 0.2 + 0.7 * z) for x, y, z in CORNERS]
    for plate in range(plates):
        corners += [(0.6 + 0.008 * plate + x / 1000, 0.8 + 0.45 * y, 0.3 + 0.65 * z) for x, y, z in CORNERS]
    faces = [range(4 * side, 4 * side + 4) for side in (0, 2, 3, 4, 5)]
    faces += [[first + index for index in quad] for first in range(24, len(corners), 8) for quad in QUADS]
    return obj(corners, faces)


@pytest.mark.parametrize("plates", [0, 100])
def test_a_core_leaves_in_sight_what_was_seen_within_a_cover(tool, write, plates):
    """With plates, nine tenths of the area are hidden. That must not make the rest count for less."""
    text = cover_around_post(plates)
    record = repair(tool, write("in.obj", text), "-o", "out.obj", "--gap", "0")
    before, after = (record[each]["solid"]["volume"] for each in ("before", "after"))
    assert before == pytest.approx(24, rel=0.03)
    assert 0.8 * before < after < 0.95 * before
    assert "volume_changed" in codes(record["warnings"])
    assert b"of its volume" in tool.run("repair", "in.obj", "-o", "in.obj", "--gap", "0", status=2).stderr
    assert Path("in.obj").read_text() == text
