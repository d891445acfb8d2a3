"""inspect, and the presets that it shares with check."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scene_writers import collada
from shapes import CORNERS, QUADS, TRIANGLES, boxes, obj, scaled_box

PURPOSES = ["print", "simulation", "render", "training"]
OPEN = obj(faces=QUADS[1:])
SMALL_HOLE = obj(
    [*CORNERS, (1.9, 1, 0), (1.9, 1.1, 0), (1.8, 1, 0)],
    [*TRIANGLES[1:], (3, 2, 9), (2, 1, 9), (1, 8, 9), (1, 10, 8), (1, 3, 10), (3, 9, 10)],
)

# For each finding, a mesh and the options that bring it about.
EXAMPLES = {
    "no_surface": (obj(faces=[]), []),
    "no_volume": (obj(faces=QUADS[:1]), []),
    "too_large": (obj(), ["--bed", "3x3x3"]),
    "doubtful": (OPEN, []),
    "holes": (OPEN, []),
    "sheets": (obj([*CORNERS, (9, 0, 0), (9, 3, 0), (9, 0, 3)], [*QUADS, (8, 9, 10)]), []),
    "inside_out": (scaled_box(-1), []),
    "flipped": (obj(faces=[QUADS[0][::-1], *QUADS[1:]]), []),
    "thin_walls": (obj(), ["--min-wall", "2.5"]),
    "nonmanifold_edges": (boxes((1, (0, 0, 0)), (1, (2, 3, 0))), []),
    "unit": (obj(), ["--unit", "um"]),
    "crossings": (boxes((1, (0, 0, 0)), (1, (1, 1, 1))), []),
    "overlaps": (boxes((1, (0, 0, 0)), (1, (1, 0, 0))), []),
    "buried": (boxes((2, (0, 0, 0)), (1, (1, 1, 1))), []),
    "doubled": (obj(faces=[*QUADS, QUADS[0]]), []),
    "two_sided": (obj([*CORNERS, (9, 0, 0), (9, 1, 0), (9, 0, 1)], [*QUADS, (8, 9, 10), (10, 9, 8)]), []),
    "opposed_normals": (obj(faces=QUADS[1:]) + "vn 0 0 1\nf 4//1 3//1 2//1 1//1\n", []),
    "far_from_origin": (boxes((1, (4e5, 5e6, 0))), []),
    "seams": (obj([*CORNERS, (1e-7, 0, 0)], [(3, 2, 1, 8), *QUADS[1:]]), []),
    "contacts": (boxes((3, (0, 0, 0)), (1, (1, 2, 12))), []),
    "overhangs": (boxes((1, (0, 0, 0)), (1, (5, 0, 1))), ["--for", "print"]),
    "degenerate": (obj(faces=[*QUADS, (0, 1, 1)]), []),
    "unused_vertices": (obj([*CORNERS, (1, 1, 1)]), []),
}
BEYOND_REPAIR = {
    "no_surface",
    "thin_walls",
    "unit",
    "opposed_normals",
    "far_from_origin",
    "overhangs",
}


def documented_harms():
    """By finding, as the page has them: without --for, and then for each purpose."""
    rows = re.findall(
        r"^\| `(\w+)` \|[^|]+\|((?: (?:serious|moderate|minor|-) \|){5})$",
        Path("docs/inspect.md").read_text(),
        re.MULTILINE,
    )
    return {code: cells.replace("|", " ").split() for code, cells in rows}


def screen(tool, *arguments, **options):
    return tool.run("inspect", *arguments, **options).stdout.decode()


def inspection(tool, *arguments):
    return json.loads(screen(tool, *arguments, "--format", "json"))


def finding(record, code):
    return next((each for each in record["findings"] if each["code"] == code), None)


def test_a_sound_part(tool, write):
    text = screen(tool, write("box.obj", scaled_box(10)), "--unit", "mm", "--density", "1240")
    for line in (
        "Size      20 x 30 x 40 mm",
        "24,000 mm³ (24 cm³)",
        "29.76 g",
        "Bodies    1\n",
        "Findings  none",
    ):
        assert line in text
    assert "NOT FIT" not in text


def test_every_documented_finding_has_an_example():
    assert {*documented_harms()} == {*EXAMPLES, "unchecked"}


@pytest.mark.parametrize("code", EXAMPLES)
def test_a_finding_has_the_documented_harm_and_a_command_that_works(tool, write, tmp_path, code):
    text, options = EXAMPLES[code]
    path = write("it's a part.obj", text)
    found = finding(inspection(tool, path, *options), code)
    assert found["message"] in screen(tool, path, *options)
    tool.run(*shlex.split(found["show"])[1:], cwd=tmp_path)
    assert found["command"].startswith("meshgauge repair") == (code not in BEYOND_REPAIR)
    if code not in BEYOND_REPAIR:
        command = found["command"].replace("--remesh 256", "--remesh 128")
        assert json.loads(tool.run(*shlex.split(command)[1:], cwd=tmp_path).stdout)["remaining"] == []

    for purpose, harm in zip([None, *PURPOSES], documented_harms()[code], strict=True):
        use = [each for each in options if each not in ("--for", "print")] + (
            ["--for", purpose] if purpose else []
        )
        record = inspection(tool, path, *use)
        assert (finding(record, code) or {"harm": "-"})["harm"] == harm, purpose
        if purpose:
            verdict = json.loads(tool.run("check", path, *use, status=0 if record["passed"] else 1).stdout)
            assert (code in [failure["code"] for failure in verdict["failures"]]) == (harm == "serious")


def test_findings_come_in_order_of_harm_and_say_where(tool, write):
    record = inspection(tool, write("part.obj", obj([*CORNERS, (1, 1, 1)], [*QUADS[1:], QUADS[1]])))
    assert [each["code"] for each in record["findings"]] == [
        "doubtful",
        "holes",
        "doubled",
        "unused_vertices",
    ]
    assert finding(record, "holes")["at"] == pytest.approx([1, 1.5, 0])
    assert record["fit_for"] == ["render", "training"]
    assert {"intersections", "solid", "hull", "thickness", "overhang"} <= {*record}


def test_a_volume_is_called_a_guess_only_if_holes_make_it_one(tool, write):
    assert re.search(r"Volume +about 2\d.*a guess", screen(tool, write("open.obj", OPEN)))
    assert re.search(r"Volume +2\d.*with the holes capped", screen(tool, write("pricked.obj", SMALL_HOLE)))


@pytest.mark.parametrize(
    ("scale", "purpose", "hint"),
    [
        (0.01, "print", "--unit m"),
        (1, "print", "--unit in"),
        (100, "simulation", "--unit mm"),
        (10, "print", None),
        (0.1, "simulation", None),
    ],
)
def test_a_unit_that_looks_wrong_gets_a_hint(tool, write, scale, purpose, hint):
    found = finding(inspection(tool, write("part.obj", scaled_box(scale)), "--for", purpose), "unit")
    assert (found and " ".join(found["command"].split()[-2:])) == hint


def test_the_hint_is_about_the_unit_before_conversion(tool, write):
    found = finding(inspection(tool, write("part.obj", scaled_box(100)), "--unit", "m", "--to", "mm"), "unit")
    assert found["message"] == "it is 400 m long; if its numbers mean mm, it is 400 mm"
    assert found["command"].endswith("--unit mm --to mm")


@pytest.mark.parametrize(
    ("bed", "options", "fits", "as_it_stands"),
    [
        ("20x30x40", [], True, True),
        ("30 X 20 X 40", [], True, True),
        ("40x30x20", [], True, False),
        ("40x20x30", ["--up", "y"], True, True),
        ("39x39x39", [], False, False),
        ("250x210x220", ["--unit", "in"], False, False),
    ],
)
def test_the_bed(tool, write, bed, options, fits, as_it_stands):
    path = write("part.obj", scaled_box(10))
    found = inspection(tool, path, "--bed", bed, *options)["bed"]
    assert (found["fits"], found["fits_as_it_stands"]) == (fits, as_it_stands)
    tool.run("check", path, "--bed", bed, *options, status=0 if fits else 1)


def test_the_scale_that_is_offered_makes_it_just_fit(tool, write, tmp_path):
    path = write("part.obj", scaled_box(10))
    for options, millimetres in (([], 1), (["--unit", "in"], 25.4), (["--unit", "cm", "--scale", "3"], 10)):
        command = finding(inspection(tool, path, "--bed", "17x17x17", *options), "too_large")["command"]
        record = json.loads(tool.run(*shlex.split(command)[1:], cwd=tmp_path).stdout)
        assert 16.9 < record["after"]["bounds"]["size"][2] * millimetres < 17


def test_an_inertial_is_in_metres_and_kilograms(tool, write):
    # Two boxes of 1 kg, 10 cm apart along both x and y.
    path = write("link.obj", boxes((1, (0, 0, 0)), (1, (10, 10, 0))))
    own = [2 * squares * 1e-4 / 12 for squares in (25, 20, 13)]
    expected = {
        "ixx": own[0] + 0.005,
        "iyy": own[1] + 0.005,
        "izz": own[2] + 0.01,
        "ixy": -0.005,
        "ixz": 0,
        "iyz": 0,
    }
    urdf, mjcf = (
        ElementTree.fromstring(screen(tool, path, "--unit", "cm", "--mass", "2", "--format", name))
        for name in ("urdf", "mjcf")
    )
    assert {name: float(value) for name, value in urdf.find("inertia").items()} == pytest.approx(expected)
    assert [*map(float, mjcf.get("fullinertia").split())] == pytest.approx([*expected.values()])
    assert urdf.find("origin").get("xyz") == mjcf.get("pos") == "0.06 0.065 0.02"
    assert urdf.find("mass").get("value") == mjcf.get("mass") == "2"


def test_an_inertial_is_not_made_up(tool, write):
    weighed = ("--unit", "m", "--mass", "1", "--format", "urdf")
    assert "--density" in tool.usage("inspect", write("box.obj", obj()), "--format", "urdf")
    assert "--unit" in tool.usage("inspect", write("box.obj", obj()), *weighed[2:])
    assert "no volume" in tool.usage("inspect", write("sheet.obj", obj(faces=QUADS[:1])), *weighed)
    assert b"a guess" in tool.run("inspect", write("open.obj", OPEN), *weighed).stderr


def test_a_name_stays_text(tool, write, tmp_path):
    write("a --> <b>\x1b[2J.obj", obj())
    links = screen(tool, tmp_path, "--unit", "m", "--mass", "1", "--format", "urdf")
    assert [each.tag for each in ElementTree.fromstring(f"<link>{links}</link>")] == ["inertial"]
    [path] = tmp_path.iterdir()
    path.write_text(OPEN)
    assert "\x1b" not in links + screen(tool, tmp_path) + screen(tool, path)


def test_a_folder_gets_a_line_a_mesh_and_a_summary(tool, write, tmp_path):
    for name, text in {"a.obj": obj(), "b.obj": OPEN, "c.obj": "f 1 2 3\n"}.items():
        write(name, text)
    header, *lines = screen(tool, ".", cwd=tmp_path, status=2).splitlines()
    assert [line.split()[0] for line in [header, *lines[:3]]] == ["verdict", "sound", "serious", "error"]
    assert lines[1].endswith("b.obj  (doubtful, holes)")
    assert "3 meshes: 1 sound, 1 serious, 1 unreadable" in lines


def test_json_resumes(tool, write, tmp_path):
    for number in range(3):
        write(f"meshes/{number}.obj", scaled_box(number + 1))
    run = ("inspect", tmp_path / "meshes", "--format", "json", "-o", output := tmp_path / "findings.jsonl")
    tool.run(*run, "--for", "print", "--resume")
    whole = output.read_bytes()
    output.write_bytes(whole[: len(whole) // 2])
    assert "resume" in tool.usage(*run, "--for", "render", "--resume")
    tool.run(*run, "--for", "print", "--resume")
    assert output.read_bytes() == whole


@pytest.mark.parametrize("options", [["--bed", "250x210"], ["--bed", "1x2x0"], ["--for", "fun"]])
def test_a_bad_option_is_named(tool, options):
    assert options[0] in tool.usage("inspect", "data/box.obj", *options)


@pytest.mark.parametrize(("scale", "units"), [(0.1, "m"), (1, "m or in"), (20, "mm")])
def test_the_units_that_would_suit_a_size(tool, write, scale, units):
    assert f"--unit {units} would suit" in screen(tool, write("box.obj", scaled_box(scale)))


def test_bodies_that_cross_are_told_as_pieces(tool):
    assert "meets itself; it is in 2 pieces" in screen(tool, "tests/solids/overlap.obj")


def test_its_json_is_chosen_by_the_name_and_makes_a_page(tool, tmp_path):
    tool.run("inspect", "data", "-o", tmp_path / "all.jsonl")
    tool.run("report", tmp_path / "all.jsonl", "-o", tmp_path / "all.html")
    assert "data/torus.obj" in (tmp_path / "all.html").read_text()


@pytest.mark.parametrize("options", [[], ["--format", "urdf"]])
def test_only_a_mesh_that_was_measured_replaces_the_output(tool, write, options):
    options = ["--unit", "m", "--mass", "1", *options]
    output = write("link.txt", "earlier")
    tool.run("inspect", write("bad.obj", obj() + "f 1 2 99\n"), *options, "-o", output, status=2)
    assert output.read_text() == "earlier"
    box = write("box.obj", obj())
    tool.run("inspect", box, *options, "-o", output)
    assert output.read_bytes() == tool.run("inspect", box, *options).stdout


def test_converting_changes_no_finding(tool, write):
    path = write("box.obj", scaled_box(2.5))
    assert inspection(tool, path, "--unit", "mm", "--to", "in", "--for", "print")["findings"] == []


def test_a_default_unit_leaves_alone_the_files_that_state_one(tool, write, tmp_path):
    write("parts/a.obj", OPEN)
    write("parts/b.dae", collada(libraries='<asset><unit meter="0.01"/></asset>'))
    run = ("inspect", tmp_path / "parts", "--to", "mm", "--format", "json")
    a, b = map(json.loads, tool.run(*run, "--default-unit", "in").stdout.splitlines())
    assert [each["file"]["scale"] for each in (a, b)] == pytest.approx([25.4, 10])
    assert a["warnings"] == b["warnings"] == []
    assert "--default-unit in --to mm" in a["findings"][0]["command"]
    for unit, codes in (("in", ["unit_overridden"]), ("cm", [])):
        a, b = map(json.loads, tool.run(*run, "--unit", unit).stdout.splitlines())
        assert (a["warnings"], [each["code"] for each in b["warnings"]]) == ([], codes)
    weighed = tool.run("inspect", tmp_path / "parts/b.dae", "--unit", "in", "--mass", "1", "--format", "urdf")
    assert b"the file is in cm" in weighed.stderr


def test_another_default_unit_does_not_resume(tool, write, tmp_path):
    run = ("stats", write("box.obj", obj()), "-o", tmp_path / "out.jsonl", "--resume")
    tool.run(*run, "--default-unit", "mm")
    tool.run(*run, "--default-unit", "mm")
    for other in ([], ["--default-unit", "cm"]):
        assert "other options" in tool.usage(*run, *other)


def test_a_folder_that_is_weighed_shows_each_mass(tool, write):
    lines = screen(
        tool, write("parts/box.obj", obj()).parent, "--unit", "cm", "--density", "1000"
    ).splitlines()
    assert (lines[0].split()[-2], "  24 g  " in lines[1]) == ("mass", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect --where passed==true", "--for"),
        ("inspect --mass 1 --format urdf --bed 1x1x1", "don't apply"),
        ("check --min-wall 3 --expect topology.watertight==true", "fails no mesh"),
    ],
)
def test_options_that_would_do_nothing_are_refused(tool, write, tmp_path, line, cause):
    assert cause in tool.usage(*line.split(), write("box.obj", obj()), cwd=tmp_path)
