"""What users stored with each release still opens, and what their scripts name still exists.

Each folder of tests/releases was written by that release's make_fixtures.sh, and never changes.
"""

import csv
import json
import re
from pathlib import Path

import pytest

RELEASES = sorted(path.absolute() for path in Path("tests/releases").iterdir() if path.is_dir())
RULE = ["--expect", "topology.watertight==true"]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name, autouse=True)
def release(request, monkeypatch):
    monkeypatch.chdir(request.param)


def records(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def shape(value, name=""):
    """Each field's dotted name and type."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {each for key, member in members for each in shape(member, f"{name}.{key}")}
    return {(name, type(value))}


def test_reports_keep_their_fields_codes_and_fingerprints(tool):
    today = tool.records("meshes", "--percentiles", "--by", "material", status=2)
    for old, new in zip(records("report.jsonl"), today, strict=True):
        tool.validator.validate(old)
        assert shape(old) <= shape(new)
        assert old.get("fingerprint") == new.get("fingerprint")
        assert old.get("error", {}).get("code") == new.get("error", {}).get("code")


def test_reports_open_whole_as_a_page(tool):
    page = tool.run("report", "report.jsonl", "-o", "-").stdout.decode()
    assert all(old["file"]["path"] in page for old in records("report.jsonl"))


def test_baselines_pass(tool):
    verdicts = tool.run("check", "meshes", "--exclude", "broken*", "--baseline", "baseline.jsonl").stdout
    assert len(verdicts.splitlines()) == len(records("baseline.jsonl"))


@pytest.mark.parametrize(
    ("name", "command"),
    [("partial.jsonl", ["stats"]), ("partial.csv", ["stats"]), ("partial-check.jsonl", ["check", *RULE])],
)
def test_partial_output_resumes(tool, write, name, command):
    before = Path(name).read_text()
    output = write(name, before)
    tool.run(*command, "meshes", "-o", output, "--resume", status=2)
    assert output.read_text().startswith(before[: before.rindex("\n")])
    if name.endswith(".csv"):
        paths = [row["file.path"] for row in csv.DictReader(output.read_text().splitlines())]
    else:
        paths = [record["file"]["path"] for record in records(output)]
    assert paths == [old["file"]["path"] for old in records("report.jsonl")]


def test_diff_keeps_its_fields(tool):
    [old] = records("diff.json")
    assert shape(old) <= shape(
        json.loads(tool.run("diff", old["a"]["path"], old["b"]["path"], status=1).stdout)
    )


def test_a_seed_gives_the_same_samples(tool, tmp_path):
    tool.run("sample", "meshes/box.obj", "-n", "5", "--seed", "7", "-o", tmp_path / "samples.csv")
    assert (tmp_path / "samples.csv").read_text() == Path("samples.csv").read_text()


def test_commands_keep_their_options(tool):
    for command, *options in map(str.split, Path("options.txt").read_text().splitlines()):
        assert set(options) <= set(
            re.findall(r"--?[a-z0][a-z-]*", tool.run(command, "--help").stdout.decode())
        )
