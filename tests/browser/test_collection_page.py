import csv
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from shapes import QUADS, boxes, obj, posed, scaled_box, torus

HOSTILE = '=</script><img src=x onerror="window.hacked=1"><!--.obj'


@pytest.fixture(scope="module")
def records(run):
    return [json.loads(line) for line in run("stats", "tests/cases").splitlines()]


@pytest.fixture
def show(page, run, tmp_path):
    def open_page(records, *options):
        text = (
            records
            if isinstance(records, bytes)
            else "".join(json.dumps(each) + "\n" for each in records).encode()
        )
        run("report", "-", "-o", tmp_path / "report.html", *options, input=text, check=True)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_page


def column(page, title):
    number = page.locator("#files th").all_text_contents().index(title) + 1
    return page.locator(f"#files tbody td:nth-child({number})").all_text_contents()


def choose(page, label):
    page.locator(".choice").filter(has=page.get_by_text(label, exact=True)).press("Enter")


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def test_it_opens_on_what_needs_attention_above_the_fold(show, records):
    page = show(records)
    errors = [Path(each["file"]["path"]).name for each in records if "error" in each]
    assert column(page, "File")[: len(errors)] == errors
    assert "open-box.obj" in column(page, "File")
    assert "clean-box.obj" not in column(page, "File")
    expect(page.locator("#files tbody tr").first).to_be_in_viewport()
    expect(page.locator("#totals")).to_contain_text(f"{len(errors)} unreadable")
    assert "Crossings" not in page.locator("#files th").all_text_contents()


def test_filters_combine_and_their_list_can_be_measured_again(show, records, run):
    page = show(records)
    for label in ("open", "obj", "stl"):
        choose(page, label)
    expected = {
        Path(each["file"]["path"]).name
        for each in records
        if "error" not in each
        and each["topology"]["boundary_edges"]
        and each["file"]["format"] in ("obj", "stl")
    }
    assert set(column(page, "File")) == expected
    choose(page, "non-manifold")
    assert column(page, "File") == ["fin.obj"]
    choose(page, "non-manifold")
    page.fill("#search", "CONCAVE")
    listed = run("stats", "--files-from", "-", "--list", input=saved(page, "#paths"))
    assert [json.loads(line)["file"]["path"] for line in listed.splitlines()] == [
        f"tests/cases/concave-{name}.obj" for name in ("hexagon", "quad")
    ]
    page.click("#clear")
    page.click("th >> text=Triangles")
    assert column(page, "Triangles")[0] == str(
        max(each["counts"]["triangles"] for each in records if "counts" in each)
    )


def test_figures_have_three_digits_their_unit_and_the_optional_sections(show, run):
    page = show(run("stats", "examples/bracket.obj", "--unit", "mm", "--with", "all", "--density", "1240"))
    cells = {
        title: column(page, title)[0] for title in ("Size", "Volume", "Mass", "Crossings", "Thinnest 1%")
    }
    assert cells == {
        "Size": "60 × 40 × 32 mm",
        "Volume": "14,100 mm³",
        "Mass": "17.5 g",
        "Crossings": "20",
        "Thinnest 1%": "3 mm",
    }
    [row] = csv.DictReader(saved(page, "#csv").decode().splitlines())
    assert (row["size.y"], row["troubles"]) == ("40", "misoriented; crosses itself")


def test_a_checks_failures_show_both_values(show, run, tmp_path):
    for name in ("same", "grown"):
        (tmp_path / f"{name}.obj").write_text(obj())
    baseline = tmp_path / "golden.jsonl"
    run("stats", tmp_path, "--only", "area", "-o", baseline)
    (tmp_path / "grown.obj").write_text(scaled_box(1.00001))
    page = show(
        run(
            "check",
            tmp_path,
            "--baseline",
            baseline,
            "--expect",
            "counts.triangles<=12",
            "--expect",
            "bounds.size[2]<=4",
        )
    )
    assert column(page, "File") == ["grown.obj"]
    page.locator("#files tbody button").press("Enter")
    expect(page.locator("#details")).to_contain_text("area.total: expected 52, got 52.001")
    expect(page.locator("#details")).to_contain_text("bounds.size[2]: expected <= 4, got 4.00004")
    page.keyboard.press("Escape")
    expect(page.locator("#details")).to_be_hidden()
    expect(page.locator("#totals")).to_contain_text("1 passed")


def test_thumbnails_go_to_the_worst_and_a_lost_mesh_gets_a_placeholder(show, run, tmp_path):
    for name, case in {
        "a-sound": "clean-box",
        "b-open": "open-box",
        "c-gone": "open-box",
        "d-changed": "open-box",
        "e-pipe": "open-box",
    }.items():
        shutil.copyfile(f"tests/cases/{case}.obj", tmp_path / f"{name}.obj")
    reports = run("stats", tmp_path)
    (tmp_path / "c-gone.obj").unlink()
    (tmp_path / "d-changed.obj").write_text(obj())
    (tmp_path / "e-pipe.obj").unlink()
    os.mkfifo(tmp_path / "e-pipe.obj")
    page = show(reports, "--thumbnails", "--max-thumbnails", "4")
    page.click("#clear")
    assert page.locator(".tile .picture").all_text_contents() == [
        "",
        "file not found",
        "changed since it was measured",
        "file not found",
        "no picture",
    ]
    expect(page.locator(".tile img")).to_have_js_property("naturalWidth", 256)
    expect(page.locator("#about-pictures")).to_contain_text("Only the 4 files")


def test_names_stay_text(show, records):
    failure = {"field": HOSTILE, "expected": HOSTILE, "actual": [HOSTILE], "message": HOSTILE}
    error = {"file": {"path": HOSTILE}, "error": {"code": HOSTILE, "message": HOSTILE, "line": 1}}
    page = show(
        [{**records[0], "file": {"path": HOSTILE}, "passed": False, "failures": [failure]}, error],
        "--thumbnails",
    )
    page.locator(".tile").last.click()
    page.keyboard.press("Escape")
    page.click("#as-table")
    folder, name = HOSTILE.split("/")
    assert (page.inner_text("#source").partition("/")[0], column(page, "File")) == (folder, [name] * 2)
    assert (page.locator("img").count(), page.evaluate("window.hacked")) == (0, None)
    assert [row[0] for row in csv.reader(saved(page, "#csv").decode().splitlines())][1:] == [
        f"'{HOSTILE}"
    ] * 2


def test_a_name_that_is_no_text_keeps_its_bytes_in_the_list(show, run, tmp_path):
    path = os.fsencode(tmp_path) + b"/caf\xe9\nline.obj"
    Path(os.fsdecode(path)).write_text(obj())
    assert saved(show(run("stats", path)), "#paths") == path + b"\0"


def test_no_reports_a_torn_end_and_reports_of_one_section(show):
    expect(show([]).locator("#matches")).to_have_text("0 of 0 files")
    assert not re.search(
        "NaN|undefined|null",
        show(b'{"file":{"path":"a"},"area":{"total":1}}\n{"schema":1,"fi').inner_text("body"),
    )


@pytest.mark.parametrize("options", [(), ("--thumbnails",)])
def test_it_fits_a_narrow_screen(page, show, records, options):
    page.set_viewport_size({"width": 360, "height": 700})
    show(records, *options)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator(".tile, #files tbody tr").first).to_be_in_viewport()


def test_a_hundred_thousand_reports_draw_only_one_page_of_rows(show, records):
    page = show(
        {**records[index % len(records)], "file": {"path": f"model-{index}.obj"}} for index in range(100_000)
    )
    page.click("#clear")
    expect(page.locator("#matches")).to_have_text("100,000 of 100,000 files")
    assert len(column(page, "File")) == 60
    page.fill("#search", "model-99999")
    assert column(page, "File") == ["model-99999.obj"]


def test_a_folders_diff_names_each_cause_and_shows_its_picture(show, run, tmp_path):
    turned = obj(faces=[quad[::-1] for quad in QUADS])
    for name, other in {"broken": "f 1 2 3\n", "grown": scaled_box(2), "turned": turned}.items():
        for side, text in (("a", obj()), ("b", other)):
            (tmp_path / side).mkdir(exist_ok=True)
            (tmp_path / side / f"{name}.obj").write_text(text)
    page = show(
        run("diff", tmp_path / "a", tmp_path / "b", "--picture", tmp_path / "failures"), "--thumbnails"
    )
    rows = csv.DictReader(saved(page, "#csv").decode().splitlines())
    causes = {Path(row["file.path"]).stem: row["causes"] for row in rows}
    assert f"in its partner, {tmp_path}/b/broken.obj" in causes["broken"]
    assert "got 5.385" in causes["grown"]
    assert "the ways those face" in causes["turned"]
    assert page.locator(".tile img").evaluate_all("all => all.map(each => each.naturalWidth)") == [800, 800]


def test_a_mesh_that_is_unfit_for_some_use_needs_attention(show, run, tmp_path):
    (tmp_path / "buried.obj").write_text(boxes((1, (0, 0, 0)), (0.5, (0.5, 1, 1))))
    page = show(run("inspect", tmp_path, "--format", "json"))
    expect(page.locator("#totals")).to_contain_text("1 needs attention")


def test_the_header_adds_up_and_has_the_total_mass(show, run, tmp_path):
    for name, text in {"a": boxes((10, (0, 0, 0))), "b": boxes((20, (0, 0, 0))), "torn": "f 1"}.items():
        (tmp_path / f"{name}.obj").write_text(text)
    page = show(
        run("inspect", tmp_path, "--unit", "mm", "--density", "1000", "--for", "print", "--format", "json")
    )
    for words in (
        "3 files",
        "1 needs attention, with 1 unreadable",
        "2 fine",
        "2 passed and 1 didn't",
        "216 g in all",
    ):
        expect(page.locator("#totals")).to_contain_text(words)


def test_a_part_in_the_wrong_unit_needs_attention(show, run, tmp_path):
    (tmp_path / "tiny.obj").write_text(boxes((0.01, (0, 0, 0))))
    page = show(run("inspect", tmp_path, "--for", "print", "--format", "json"))
    expect(page.locator("#totals")).to_contain_text("1 needs attention")
    expect(page.locator("#files")).to_contain_text("odd size or unit")


def test_duplicates_stand_together_with_their_thumbnails(show, run, tmp_path):
    ring, faces = torus(12, 8)
    for name, content in {
        "a": obj(),
        "b": obj(ring, faces),
        "c": scaled_box(3),
        "d": obj(posed(ring, 0), faces),
        "e": obj(faces=QUADS[1:]),
    }.items():
        (tmp_path / f"{name}.obj").write_text(content)
    page = show(run("stats", tmp_path, "--with", "signature"), "--thumbnails")
    choose(page, "needs attention")  # The page opens with that one chosen.
    choose(page, "duplicates")
    page.click("#as-grid")
    shown = [
        re.search(r"Group \d|\w\.obj", text)[0] for text in page.locator("#grid > *").all_text_contents()
    ]
    assert shown == ["Group 1", "a.obj", "c.obj", "Group 2", "b.obj", "d.obj"]
    expect(page.locator("#grid img")).to_have_count(4)
