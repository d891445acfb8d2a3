"""The optional sections and their options, units, and chosen columns."""

import csv
import io
import json
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, boxes, field, obj, scaled_box

SOLIDS = json.loads(Path("tests/solids/expected.json").read_text())
OPTIONAL = ["intersections", "solid", "hull", "thickness", "overhang"]
OVERLAPPING = boxes((1, (0, 0, 0)), (1, (1, 1, 1)))  # 24 + 24 - 1 x 2 x 3


def flat(value):
    return [number for each in value for number in flat(each)] if isinstance(value, list) else [value]


def meets(value, expected):
    if not isinstance(expected, dict):
        return value == (pytest.approx(expected, rel=1e-12) if isinstance(expected, float) else expected)
    if "about" in expected:
        return flat(value) == pytest.approx(flat(expected["about"]), abs=expected["within"], rel=0)
    if "has" in expected:
        return expected["has"] in value
    return expected.get("min", value) <= value <= expected.get("max", value)


def rows_of(tool, *arguments, **options):
    return list(
        csv.reader(io.StringIO(tool.run("stats", "--format", "csv", *arguments, **options).stdout.decode()))
    )


@pytest.fixture
def box(write):
    return write("box.obj", obj())


@pytest.mark.parametrize("case", SOLIDS, ids=lambda case: case["file"])
def test_known_solid(tool, case):
    report = tool.stats(Path("tests/solids", case["file"]), *case["flags"])
    for name, expected in case["expect"].items():
        assert meets(field(report, name), expected), (name, field(report, name))


@pytest.mark.parametrize(
    ("options", "sections"),
    [
        ([], []),
        (["--with", "all"], OPTIONAL),
        (["--with", "hull,solid"], ["solid", "hull"]),
        (["--only", "thickness"], ["thickness"]),
        (["--where", "solid.volume>1"], ["solid"]),
        (["--accuracy", "1%"], ["solid"]),
        (["--gap", "0.1"], ["solid"]),
        (["--min-wall", "1"], ["thickness"]),
        (["--up", "-y"], ["overhang"]),
        (["--overhang-angle", "30"], ["overhang"]),
    ],
)
def test_what_asks_for_a_section(tool, box, options, sections):
    assert [name for name in tool.stats(box, *options) if name in OPTIONAL] == sections


def test_the_sections_dont_depend_on_the_indexing(tool, write, box):
    loose = [CORNERS[index] for quad in QUADS for index in quad] + [(9, 9, 9)]
    apart = write("apart.obj", obj(loose, [range(first, first + 4) for first in range(0, 24, 4)]))
    one, other = (tool.stats(path, "--only", ",".join(OPTIONAL), "--no-weld") for path in (box, apart))
    assert [one[name] for name in OPTIONAL] == [other[name] for name in OPTIONAL]


def test_mass_is_in_kilograms_whatever_the_unit(tool, box):
    for options in (["--density", "1000"], ["--mass", "0.024"], ["--density", "1000", "--to", "in"]):
        solid = tool.stats(box, "--unit", "cm", *options)["solid"]
        assert solid["mass"] == pytest.approx(0.024)
        assert solid["mass_inertia"][0] == pytest.approx([0.024 * (0.03**2 + 0.04**2) / 12, 0, 0], abs=1e-18)


def test_a_density_that_looks_like_grams_is_questioned_but_obeyed(tool, box):
    done = tool.run("stats", box, "--unit", "m", "--density", "1.24")
    assert "For 1.24 g/cm³, give 1240" in done.stderr.decode()
    assert json.loads(done.stdout)["solid"]["mass"] == pytest.approx(24 * 1.24)
    assert tool.run("stats", box, "--unit", "m", "--density", "30").stderr == b""


def test_units_convert_before_anything_is_measured(tool, box, tmp_path):
    assert "unit" not in tool.stats(box)["file"]
    assert tool.stats("tests/data/scene.glb")["file"]["unit"] == 1
    assert tool.stats("tests/data/scene.glb", "--unit", "mm")["file"]["unit"] == 0.001
    report = tool.stats(box, "--unit", "in", "--to", "mm", "--scale", "2")
    assert report["file"]["unit"] == 0.001
    assert report["bounds"]["size"] == pytest.approx([101.6, 152.4, 203.2])
    assert json.loads(tool.run("diff", box, box, "--scale", "10").stdout)["passed"]
    areas = tmp_path / "areas.csv"
    tool.run("export", box, "--scale", "10", "--field", "triangle.area", "-o", areas)
    assert sum(map(float, areas.read_text().split()[1:])) == pytest.approx(5200)


def test_normals_of_a_scaled_obj_have_the_scaled_positions(tool, box, tmp_path):
    tool.run("normals", box, "--scale", "10", "-o", tmp_path / "large.obj")
    assert tool.stats(tmp_path / "large.obj")["bounds"]["size"] == [20, 30, 40]
    assert "a scaled OBJ" in tool.usage("normals", box, "--scale", "10", "-o", box)
    assert box.read_text() == obj()


@pytest.mark.parametrize("options", [["--to", "m"], ["--density", "1000"], ["--mass", "1"]])
def test_an_unknown_unit_is_not_guessed(tool, box, options):
    message = tool.error(box, *options)["message"]
    assert options[0] in message
    assert "--unit" in message


def test_a_scale_cant_take_coordinates_past_the_limits(tool, box):
    for scale in ("1e60", "1e-60", "1e308"):
        assert tool.error(box, "--scale", scale)["code"] == "limit"


@pytest.mark.parametrize(
    "options",
    [
        ["--scale", "0"],
        ["--scale", "nan"],
        ["--unit", "yd"],
        ["--accuracy", "0"],
        ["--gap", "-1"],
        ["--density", "-5"],
        ["--density", "1", "--mass", "1"],
        ["--overhang-angle", "91"],
        ["--up", "w"],
        ["--with", "solids"],
        ["--columns", "solid.volume"],
    ],
)
def test_a_bad_option_is_named(tool, box, options):
    assert options[0] in tool.usage("stats", box, *options)


def test_an_accuracy_that_cant_be_reached_is_said(tool, write):
    report = tool.stats(write("two.obj", boxes((1, (0, 0, 0)), (1, (1, 1, 1)))), "--accuracy", "1e-12")
    assert [warning["code"] for warning in report["warnings"]] == ["accuracy_not_reached"]
    assert abs(report["solid"]["volume"] - 42) <= report["solid"]["error"] < 0.042


def test_columns_are_chosen_and_bring_their_sections(tool, box):
    assert rows_of(tool, box, "--columns", "solid.volume,bounds.size,counts.triangles") == [
        [
            "file.path",
            "solid.volume",
            "bounds.size[0]",
            "bounds.size[1]",
            "bounds.size[2]",
            "counts.triangles",
        ],
        [str(box), "24.0", "2.0", "3.0", "4.0", "12"],
    ]
    table = tool.run(
        "stats", box, "--format", "table", "--columns", "hull.vertices,solid.closed"
    ).stdout.decode()
    assert [line.split() for line in table.splitlines()] == [
        ["hull.vertices", "solid.closed", "file"],
        ["8", "yes", str(box)],
    ]


def test_a_mistyped_column_gets_a_suggestion(tool, box):
    assert "mean 'solid.volume'" in tool.usage("stats", box, "--columns", "solid.volumes", "--format", "csv")


def test_a_list_of_words_is_one_cell(tool, write):
    path = write("flawed.obj", obj(faces=[QUADS[0][::-1], *QUADS[2:]]))
    assert rows_of(tool, path, "--columns", "solid.mended")[1][1] == "flipped holes"


@pytest.mark.parametrize(
    "options",
    [
        ["--with", "all", "--unit", "mm", "--density", "900"],
        ["--format", "csv", "--columns", "solid.volume,error.code"],
        ["--format", "csv", "--with", "solid"],
    ],
)
def test_a_run_resumes(tool, write, tmp_path, options):
    for number in range(4):
        write(f"meshes/{number}.obj", scaled_box(number + 1))
    output = tmp_path / "results"
    tool.run("stats", tmp_path / "meshes", *options, "-o", output)
    whole = output.read_bytes()
    output.write_bytes(whole[: len(whole) * 3 // 4])
    tool.run("stats", tmp_path / "meshes", *options, "-o", output, "--resume")
    assert output.read_bytes() == whole


@pytest.mark.parametrize(
    "other", [["--unit", "cm", "--density", "900"], ["--unit", "mm", "--density", "800"]]
)
def test_a_run_doesnt_resume_with_other_options(tool, box, tmp_path, other):
    output = tmp_path / "results.jsonl"
    tool.run("stats", box, "--unit", "mm", "--density", "900", "-o", output, "--resume")
    before = output.read_bytes()
    assert "resume" in tool.usage("stats", box, *other, "-o", output, "--resume")
    assert output.read_bytes() == before


def test_a_baseline_allows_for_the_error_of_an_estimate(tool, write, tmp_path):
    path = write("part.obj", OVERLAPPING)
    baseline = tmp_path / "baseline.jsonl"
    tool.run("stats", path, "--only", "solid", "-o", baseline)
    write("part.obj", boxes((1, (1, 1, 1)), (1, (0, 0, 0))))
    tool.run("check", path, "--baseline", baseline)
    write("part.obj", boxes((1, (0, 0, 0)), (1, (1.1, 1, 1))))
    assert b"solid.volume" in tool.run("check", path, "--baseline", baseline, status=1).stdout


@pytest.mark.parametrize(
    ("scale", "words"), [(1000, "1000 times as large"), (1 / 25.4, "25.4 times as small")]
)
def test_a_slip_of_the_unit_is_named(tool, write, box, tmp_path, scale, words):
    baseline = tmp_path / "baseline.jsonl"
    tool.run("stats", box, "-o", baseline)
    compared = json.loads(tool.run("diff", box, write("other.obj", scaled_box(scale)), status=1).stdout)
    box.write_text(scaled_box(scale))
    checked = tool.run("check", box, "--baseline", baseline, status=1)
    for record in (compared, json.loads(checked.stdout)):
        assert record["scaled_by"] == pytest.approx(scale)
        assert words in record["hint"]
    assert words in checked.stderr.decode()


def test_another_scale_is_no_slip(tool, write, box):
    record = json.loads(tool.run("diff", box, write("other.obj", scaled_box(3)), status=1).stdout)
    assert "scaled_by" not in record and "--align similar" in record["hint"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("info", "inspect"), ("stat", "stats"), ("inspcet", "inspect"), ("compare", "diff")]
)
def test_a_mistyped_command_gets_a_suggestion(tool, typed, meant):
    assert f"'{meant}'" in tool.usage(typed, "part.stl")


def test_nonsense_gets_no_suggestion(tool):
    assert "did you mean" not in tool.usage("frobnicate").lower()


def test_a_table_shows_the_mass_that_was_asked_for(tool, box):
    table = tool.run("stats", box, "--only", "solid", "--unit", "m", "--density", "2", "--format", "table")
    assert table.stdout.split()[:7] == [b"solid", b"error", b"kg", b"file", b"24", b"0", b"48"]
