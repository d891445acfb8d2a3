"""Small files with known answers, most of them modelled on public bug reports against other loaders."""

import gzip
import json
from pathlib import Path

import pytest
from shapes import field

CASES = json.loads(Path("tests/cases/expected.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(tool, case):
    path = Path("tests/cases", case["file"])
    status = 2 if "error" in case else 0
    report = tool.stats(path, status=status)
    if "error" in case:
        assert case["error"]["mentions"] in report["error"]["message"].lower()
        assert case["error"]["line"] in (None, report["error"]["line"])
    for name, expected in case.get("expect", {}).items():
        assert field(report, name) == pytest.approx(expected, rel=1e-8, abs=1e-8), name

    # With no name to go by, the content alone gives the same.
    if case["file"] != "cut-short.stl":
        for content in (path.read_bytes(), gzip.compress(path.read_bytes())):
            piped = tool.stats("-", input=content, status=status)
            assert {**piped, "file": None} == {**report, "file": None}
