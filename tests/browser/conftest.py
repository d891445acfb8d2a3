"""The pages, in headless Chromium. Run them with ./dev test-page."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        program = (
            shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        )
        assert program, "install Chromium"
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def run():
    return lambda *arguments, **options: (
        subprocess.run([os.environ["MESHGAUGE_TOOL"], *arguments], capture_output=True, **options).stdout
    )


@pytest.fixture
def page(browser):
    """It fails the test on an error of a script, or on any attempt to load something."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on(
        "request",
        lambda request: (
            request.is_navigation_request() or request.url.startswith("data:") or problems.append(request.url)
        ),
    )
    yield page
    page.close()
    assert problems == []
