"""Flaws weigh as much as they change, and what `inspect` says of a print."""

import csv
import json
import math
import re
import shlex
from pathlib import Path

import pytest
from pytest import approx
from shapes import CORNERS, QUADS, TRIANGLES, boxes, boxes_at, cracked_sides, obj, posed, scaled_box
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")
BED = ["--bed", "250x210x220"]


def prism(outline, height):
    """Of an anticlockwise outline in x and y."""
    count = len(outline)
    corners = [(x, y, z) for z in (0, height) for x, y in outline]
    sides = [(each, (each + 1) % count, (each + 1) % count + count, each + count) for each in range(count)]
    return corners, [range(count)[::-1], range(count, 2 * count), *sides]


def slab(x, y, z):
    return prism([(0, 0), (x, 0), (x, y), (0, y)], z)


def tee():
    """A bar of 50 x 10 x 5 that lies across a post of 10 x 10 x 20."""
    corners, faces = prism([(-5, 0), (5, 0), (5, 20), (25, 20), (25, 25), (-25, 25), (-25, 20), (-5, 20)], 10)
    return [(x, -z, y) for x, y, z in corners], faces


@pytest.fixture
def inspect(tool, write):
    def run(text, *options):
        return json.loads(tool.run("inspect", write("part.obj", text), "--format", "json", *options).stdout)

    return run


def harm(record, code):
    return next((each["harm"] for each in record["findings"] if each["code"] == code), None)


@pytest.mark.parametrize(
    ("code", "use", "slight", "grave"),
    [
        (
            "inside_out",
            "print",
            boxes((10, (0, 0, 0)), (-0.01, (30, 0, 0))),
            boxes((10, (0, 0, 0)), (-2, (30, 0, 0))),
        ),
        (
            "inside_out",
            "render",
            boxes((10, (0, 0, 0)), (-1, (30, 0, 0))),
            boxes((10, (0, 0, 0)), (-3, (30, 0, 0))),
        ),
        (
            "crossings",
            "simulation",
            boxes_at((0, 0, 0), (1.5, 2.5, 3.5)),
            boxes_at((0, 0, 0), (0.5, 0.5, 0.5)),
        ),
        (
            "buried",
            "simulation",
            boxes((5, (0, 0, 0)), (1, (1, 1, 1))),
            boxes((2, (0, 0, 0)), (1, (1, 1, 1))),
        ),
        (
            "sheets",
            "print",
            *(
                obj([*CORNERS, (9, 0, 0), (9, side, 0), (9, 0, side)], [*QUADS, (8, 9, 10)])
                for side in (0.1, 2)
            ),
        ),
        (
            "sheets",
            "print",
            *(
                obj([*CORNERS, (9, 0, 0), (9, side, 0), (9, 0, side)], [*QUADS, (8, 9, 10), (10, 9, 8)])
                for side in (0.1, 2)
            ),
        ),
    ],
)
def test_a_flaw_is_serious_only_if_it_changes_enough_and_one_command_mends_it(
    tool, inspect, code, use, slight, grave
):
    record = inspect(slight, "--for", use)
    assert record["passed"] and harm(record, code) in ("moderate", "minor")
    record = inspect(grave, "--for", use)
    assert harm(record, code) == "serious"
    mended = json.loads(tool.run(*shlex.split(record["findings"][0]["command"])[1:]).stdout)["output"]["path"]
    tool.run("check", mended, "--for", use)


def test_back_faces_that_cannot_be_seen_do_not_spoil_a_picture(inspect):
    """The small box is inside out, and only its thin end sticks out of the large one."""
    corners = [(10 * x, 10 * y, 10 * z) for x, y, z in CORNERS]
    corners += [(9 + x, 3 + 8 * y, 10 * z - 1) for x, y, z in CORNERS]
    text = obj(corners, QUADS + [[8 + index for index in quad[::-1]] for quad in QUADS])
    assert harm(inspect(text, "--for", "print"), "inside_out") == "serious"
    assert inspect(text, "--for", "render")["passed"]


@pytest.mark.parametrize(
    ("is_double_sided", "has_outward_normals", "status"),
    [(False, False, 1), (True, False, 0), (True, True, 1)],
)
def test_a_double_sided_material_may_be_inside_out(tool, write, is_double_sided, has_outward_normals, status):
    made = Model()
    made.primitive |= {"indices": made.indices(sum(TRIANGLES, ())[::-1]), "material": 0}
    made.json["materials"] = [{"doubleSided": is_double_sided}]
    if has_outward_normals:
        made.primitive["attributes"]["NORMAL"] = made.accessor(
            [(x - 1, y - 1.5, z - 2) for x, y, z in CORNERS]
        )
    tool.run("check", write("box.glb", made.glb()), "--for", "render", status=status)


def test_the_advice_for_walls_with_a_sheet_can_be_run(tool, inspect):
    corners = [*cracked_sides(), (9, 0, 0), (9, 2, 0), (9, 0, 2)]
    faces = [range(4 * side, 4 * side + 4) for side in range(6)] + [(24, 25, 26)]
    record = inspect(obj(corners, faces), "--for", "print")
    command = shlex.split(record["findings"][0]["command"].replace("--remesh 256", "--remesh 96"))
    assert "--remesh" in command
    tool.run("check", json.loads(tool.run(*command[1:]).stdout)["output"]["path"], "--for", "print")


def test_the_advice_for_a_simulator_is_an_stl_in_metres(tool, write):
    tool.run(
        "convert",
        write("open.obj", obj([[10 * each for each in corner] for corner in CORNERS], QUADS[1:])),
        "--unit",
        "mm",
        "-o",
        "open.3mf",
    )
    record = json.loads(tool.run("inspect", "open.3mf", "--for", "simulation", "--format", "json").stdout)
    tool.run(*shlex.split(record["findings"][0]["command"])[1:])
    assert tool.stats("open-solid.stl")["bounds"]["size"] == approx([0.02, 0.03, 0.04])


@pytest.mark.parametrize(
    ("lift", "options", "on_bed"),
    [(0.001, [], 2500), (0.15, [], 2500), (0.15, ["--layer", "0.1"], 0), (1, [], 0)],
)
def test_a_base_within_a_layer_lies_on_the_bed(inspect, lift, options, on_bed):
    corners, faces = slab(50, 50, 10)
    overhang = inspect(
        obj([(x, y, z + lift * (x > 0)) for x, y, z in corners], faces), "--unit", "mm", *options
    )["overhang"]
    assert (overhang["bed_area"], overhang["area"]) == approx((on_bed, 2500 - on_bed), abs=1)
    assert overhang["support_volume"] == approx((2500 - on_bed) * lift / 2, rel=1e-3)


def test_support_reaches_down_to_the_part_or_the_bed(inspect):
    assert inspect(obj(*tee()))["overhang"]["support_volume"] == approx(400 * 20)
    assert inspect(boxes_at((0, 0, 0), (1, 0, 10)))["overhang"]["support_volume"] == approx(
        3 * 6 + 3 * 10, rel=0.01
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_best_way_up_is_found_from_any_pose_and_convert_turns_it_so(tool, inspect, seed):
    corners, faces = tee()
    overhang = inspect(obj(posed(corners, seed), faces), "--unit", "mm")["overhang"]
    assert overhang["support_volume"] > 100
    assert (overhang["best"]["support_volume"], overhang["best"]["area"]) == approx((0, 0), abs=1e-9)
    tool.run("convert", "part.obj", "--unit", "mm", "--orient", "print", "-o", "turned.3mf")
    report = tool.stats("turned.3mf", "--with", "overhang")
    assert (report["bounds"]["min"][2], report["overhang"]["area"]) == approx((0, 0), abs=1e-9)
    assert (report["overhang"]["bed_area"], report["volume"]["signed"]) == approx((500, 4500), rel=0.11)


@pytest.mark.parametrize("seed", range(4))
def test_the_box_of_a_tetrahedron_is_the_cube_around_it(inspect, seed):
    corners = posed([(0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1)], seed)
    assert inspect(obj(corners, [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)]))["hull"]["box"][
        "volume"
    ] == approx(1, rel=1e-3)


@pytest.mark.parametrize(("length", "fits"), [(280, True), (370, True), (394, False)])
def test_a_rod_may_lie_diagonally(inspect, length, fits):
    assert math.hypot(250, 210) < 370 < math.hypot(250, 210, 220) < 394
    bed = inspect(obj(*slab(length, 10, 10)), *BED)["bed"]
    assert (bed["fits"], bed["fits_as_it_stands"]) == (fits, False)


def test_a_rod_that_is_too_long_is_scaled_to_lie_square_on_the_bed(tool, inspect):
    command = inspect(obj(*slab(500, 10, 10)), "--for", "print", *BED)["findings"][0]["command"]
    record = json.loads(tool.run(*shlex.split(command)[1:]).stdout)
    assert record["after"]["bounds"]["size"][0] == approx(249.6, abs=0.4)
    tool.run("check", record["output"]["path"], "--for", "print", *BED)


@pytest.mark.parametrize(("start", "sizes"), [(1, [[500, 3, 4]]), (9, [[491, 1, 0], [2, 3, 4]])])
def test_a_two_sided_sheet_counts_towards_an_items_size(inspect, start, sizes):
    blade = [(start, 1, 1), (500, 1, 1), (500, 2, 1)]
    record = inspect(obj(CORNERS + blade, [*QUADS, (8, 9, 10), (10, 9, 8)]), *BED)
    assert [each["size"] for each in record["build"]["items"]] == [approx(size) for size in sizes]
    assert not record["bed"]["fits"]


def test_each_item_is_judged_and_weighed_by_itself(inspect):
    text = boxes((50, (0, 0, 0)), (10, (400, 0, 0)), (10, (410, 0, 0)), (-10, (50, 50, 50)))
    record = inspect(text, "--unit", "mm", "--density", "1000", *BED)
    assert record["bed"]["fits_as_it_stands"]
    assert [each["mass"] for each in record["build"]["items"]] == approx([3 - 0.024, 0.036], rel=0.002)
    record = inspect(boxes((60, (0, 0, 0)), (100, (400, 0, 0))), *BED)
    assert [each["fits"] for each in record["build"]["items"]] == [False, True]
    assert harm(record, "too_large") == "serious"


@pytest.mark.parametrize(
    ("outline", "is_thin"),
    [
        ([(0, 0), (40, 0), (0, 23)], False),
        ([(0, 0), (20, 0), (20, 10), (20.5, 10), (20.5, 10.3), (20, 10.3), (20, 20), (0, 20)], False),
        ([(0, 0), (30, 0), (30, 0.4), (20, 0.4), (20, 20), (0, 20)], True),
        ([(0, 0), (40, 0), (0, 3)], True),
        ([(0, 0), (0.7, 0), (0.35, 0.6)], True),
    ],
    ids=["wedge", "low rib", "fin", "blade", "strut"],
)
def test_edges_and_tips_are_no_thin_walls(inspect, outline, is_thin):
    assert harm(inspect(obj(*prism(outline, 20)), "--min-wall", "0.8"), "thin_walls") == (
        "serious" if is_thin else None
    )


def test_fan_caps_are_checked_like_any_others(inspect):
    corners, faces = prism(
        [
            (10 * math.cos(math.tau * step / 25_000), 10 * math.sin(math.tau * step / 25_000))
            for step in range(25_000)
        ],
        30,
    )
    assert inspect(obj(corners, faces), "--unit", "mm")["findings"] == []
    pierced = obj([*corners, (1, 1, -1), (1, 2, 1), (1, 0, 1)], [*faces, (50_000, 50_001, 50_002)])
    assert inspect(pierced)["intersections"]["crossing_pairs"] > 100


def test_a_sheet_has_a_thickness_of_0(inspect):
    assert (
        inspect(obj([*CORNERS, (9, 0, 0), (9, 3, 0), (9, 0, 3)], [*QUADS, (8, 9, 10)]))["thickness"]["p5"]
        == 0
    )


def test_a_stated_unit_is_believed_for_a_small_part(inspect):
    assert [harm(inspect(obj(), "--for", "print", *unit), "unit") for unit in ([], ["--unit", "mm"])] == [
        "moderate",
        None,
    ]


def test_one_csv_has_the_quote_and_where_takes_its_verdicts(tool, write):
    for name, text in {
        "=tee": obj(*tee()),
        "large": scaled_box(100),
        "open": obj(faces=QUADS[1:]),
        "torn": "f 1",
    }.items():
        write(f"order/{name}.obj", text)

    def rows(*options):
        tool.run(
            "inspect",
            ".",
            "--unit",
            "mm",
            "--density",
            "1000",
            "--for",
            "print",
            *BED,
            "-o",
            "../q.csv",
            *options,
            status=2,
            cwd="order",
        )
        return {
            Path(row["file.path"]).stem: row for row in csv.DictReader(Path("q.csv").read_text().splitlines())
        }

    own = rows()["=tee"]
    assert (float(own["solid.mass"]), float(own["overhang.support_volume"])) == approx((0.0045, 8000))
    assert [(row["passed"], row["bed.fits"]) for row in rows().values()] == [
        ("true", "true"),
        ("false", "false"),
        ("false", "true"),
        ("", ""),
    ]
    assert [*rows("--where", "passed==false", "--where", "bed.fits==true")] == ["open", "torn"]
    assert [*rows("--where", "overhang.support_volume>1000")] == ["=tee", "torn"]


def test_no_digit_is_finer_than_the_error(tool, write):
    text = tool.run(
        "inspect", write("a.obj", boxes((10, (0, 0, 0)), (7, (11, 13, 17)))), "--accuracy", "5%"
    ).stdout.decode()
    value, error = (
        int(each.replace(",", "")) for each in re.search(r"Volume +([\d,]+) ± ([\d,]+)\n", text).groups()
    )
    step = 10 ** (len(str(error)) - 1)
    assert value % step == error % step == 0 and abs(value - (24_000 + 8232 - 9 * 17 * 23)) <= error + step


def test_a_parts_page_names_no_folder(tool, write, tmp_path):
    path = write("secret-client/part.obj", "mtllib gone.mtl\n" + obj(faces=QUADS[1:]))
    tool.run("inspect", path, "--asset-root", tmp_path, "--html", "page.html")
    page = Path("page.html").read_text()
    assert "part.obj" in page and "secret-client" not in page and tmp_path.name not in page
