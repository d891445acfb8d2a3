"""The collection page, in headless Chromium. Run it with ./dev test-page."""

import json
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

TOOL = os.environ["MESHGAUGE_TOOL"]
HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--.obj'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = (
            shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        )
        assert program, "install Chromium"
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def records():
    done = subprocess.run([TOOL, "stats", "tests/cases"], capture_output=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page(viewport={"width": 1280, "height": 1100})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))

    def open_page(records, tail=""):
        text = "".join(json.dumps(each) + "\n" for each in records) + tail
        subprocess.run([TOOL, "report", "-", "-o", tmp_path / "report.html"], input=text.encode(), check=True)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_page
    assert problems == []


def column(page, number):
    return page.locator(f"#files tbody td:nth-child({number})").all_text_contents()


def test_totals_groups_sorting_and_filters(show, records):
    page = show(records, tail='{"schema":1,"fi')
    measured = [each for each in records if "error" not in each]
    watertight = sum(each["topology"]["watertight"] for each in measured)
    expect(page.locator("#totals")).to_contain_text(f"watertight ({watertight} of {len(measured)})")
    expect(page.locator("#errors")).to_contain_text("3 × not_a_mesh")
    fingerprints = [each["fingerprint"] for each in measured]
    expect(page.locator("#duplicates summary").first).to_contain_text(
        f"{max(map(fingerprints.count, fingerprints))} × "
    )
    assert page.locator("#histograms section").count() == 4
    assert column(page, 1)[0] == "tests/cases/face-300-corners.obj"

    page.select_option("#kind", "Measured")
    page.click("th >> text=Triangles")
    assert list(map(int, column(page, 3))) == sorted(
        (each["counts"]["triangles"] for each in measured), reverse=True
    )
    page.fill("#filter", "CONCAVE")
    assert len(column(page, 1)) == 3


def test_names_stay_text(show, records):
    error = {"file": {"path": HOSTILE}, "error": {"code": HOSTILE, "message": HOSTILE, "line": 1}}
    page = show([{**records[0], "file": {"path": HOSTILE}}] * 2 + [error])
    assert column(page, 1) == [HOSTILE] * 3
    assert (page.locator("img").count(), page.evaluate("window.hacked")) == (0, None)


def test_no_reports_and_reports_of_one_section(show):
    expect(show([]).locator("#matches")).to_have_text("0 of 0 shown")
    assert "NaN" not in show([{"file": {"path": "a"}, "area": {"total": 1}}]).inner_text("body")


def test_a_hundred_thousand_reports_draw_only_one_page_of_rows(show, records):
    page = show(
        {**records[index % len(records)], "file": {"path": f"model-{index}.obj"}} for index in range(100_000)
    )
    expect(page.locator("#matches")).to_have_text("100 of 100,000 shown")
    page.fill("#filter", "model-99999")
    assert column(page, 1) == ["model-99999.obj"]
