"""Small files with known answers, most of them modelled on public bug reports against other loaders."""

import gzip
import json
from pathlib import Path

import pytest
from shapes import field

CASES = [
    {**case, "folder": folder}
    for folder in ("tests/cases", "tests/reported")
    for case in json.loads(Path(folder, "expected.json").read_text())
]
# These are read only by a guess or by leaving something out, so they must say so.
TOLERATED = {
    "attribute-bytes.stl": "binary_layout",
    "big-endian.stl": "binary_layout",
    "colour-before-normal.off": "value_order",
    "colour-line.stl": "ignored_text",
    "comment-after-data.ply": "ignored_text",
    "extra-face-values.ply": "extra_values",
    "face-spans-lines.off": "line_layout",
    "little-endian.off": "binary_layout",
    "missing-endfacet.stl": "missing_keyword",
    "non-finite-literals.gltf": "ignored_text",
    "record-spans-lines.ply": "line_layout",
    "records-share-line.ply": "line_layout",
    "scan-with-gaps.ply": "missing_points",
    "short-faces.obj": "short_face",
    "stray-byte.gltf": "mixed_encodings",
    "strip-restart.gltf": "primitive_restart",
    "text-after-endsolid.stl": "ignored_text",
    "texture-letters-last.off": "value_order",
    "words-after-endfacet.stl": "ignored_text",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(tool, case):
    path = Path(case["folder"], case["file"])
    status = 2 if "error" in case else 0
    report = tool.stats(path, status=status)
    if "error" in case:
        assert case["error"]["mentions"] in report["error"]["message"].lower()
        assert case["error"]["line"] in (None, report["error"]["line"])
    for name, expected in case.get("expect", {}).items():
        assert field(report, name) == pytest.approx(expected, rel=1e-8, abs=1e-8), name
    if path.parent.name == "reported" and "error" not in case:
        codes = [warning["code"] for warning in report["warnings"]]
        assert codes == ([TOLERATED[path.name]] if path.name in TOLERATED else [])

    # With no name to go by, the content alone gives the same.
    if case["file"] != "cut-short.stl":
        for content in (path.read_bytes(), gzip.compress(path.read_bytes())):
            piped = tool.stats("-", input=content, status=status, cwd=path.resolve().parent)
            assert {**piped, "file": None} == {**report, "file": None}
