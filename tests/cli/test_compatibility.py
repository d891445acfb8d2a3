"""What users stored with each release still opens, and what their scripts name still exists.

Each folder of tests/releases was written by that release's make_fixtures.sh, and never changes.
"""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest
from scene_writers import collada, three_mf, zip_of
from shapes import obj

RELEASES = sorted(path.absolute() for path in Path("tests/releases").iterdir() if path.is_dir())
RULE = ["--expect", "topology.watertight==true"]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name, autouse=True)
def release(request, monkeypatch):
    monkeypatch.chdir(request.param)


def only_releases_with(name):
    having = [path for path in RELEASES if (path / name).exists()]
    assert having
    return pytest.mark.parametrize("release", having, ids=lambda path: path.name, indirect=True)


def records(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def shape(value, name=""):
    """Each field's dotted name and type."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {each for key, member in members for each in shape(member, f"{name}.{key}")}
    return {(name, type(value))}


# One of its bodies is inside out, and was taken off the others. Release 0.2.0 had the true volume in `solid`.
CORRECTED = "meshes/scene.glb"
CORRECTED_FIELDS = {"volume.enclosed", "volume.centroid", "volume.inertia"}
# Two shells are inside out, and the one within the other wasn't counted. Flipping it moves its samples.
# Its sheet had no thickness, where it now has one of 0.
CORRECTED_OPTIONAL_FIELDS = {
    "solid.flaws.inside_out.at",
    "solid.flaws.inside_out.count",
    "thickness.at",
    "thickness.mean",
    "thickness.min",
    "thickness.p1",
    "thickness.p5",
    "thickness.p50",
    "thickness.samples",
}


def corrected_shape(old):
    """Without the fields that were null for it, and no longer are."""
    is_corrected = old["file"]["path"] == CORRECTED
    return {each for each in shape(old) if not is_corrected or each[0][1:] not in CORRECTED_FIELDS}


def corrections(fields):
    """Release 0.3.0 has the corrected values."""
    return {CORRECTED: fields} if Path.cwd().name in ("0.1.0", "0.2.0") else {}


def differences(tool, *arguments):
    """The fields that fail, by mesh."""
    status = 1 if corrections(CORRECTED_FIELDS) else 0
    verdicts = map(json.loads, tool.run("check", *arguments, status=status).stdout.splitlines())
    fields = {
        each["file"]["path"]: {re.sub(r"\[.*", "", one["field"]) for one in each["failures"]}
        for each in verdicts
    }
    return {path: names for path, names in fields.items() if names}


def test_reports_keep_their_fields_codes_and_fingerprints(tool):
    today = tool.records("meshes", "--percentiles", "--by", "material", status=2)
    for old, new in zip(records("report.jsonl"), today, strict=True):
        tool.validator.validate(old)
        assert corrected_shape(old) <= shape(new)
        assert old.get("fingerprint") == new.get("fingerprint")
        assert old.get("error", {}).get("code") == new.get("error", {}).get("code")


def test_reports_open_whole_as_a_page(tool):
    page = tool.run("report", "report.jsonl", "-o", "-").stdout.decode()
    assert all(old["file"]["path"] in page for old in records("report.jsonl"))


def test_baselines_pass_but_for_corrected_values_which_an_update_accepts(tool, write):
    baseline = write("baseline.jsonl", Path("baseline.jsonl").read_bytes())
    arguments = ["meshes", "--exclude", "broken*", "--baseline", baseline]
    assert differences(tool, *arguments) == corrections(CORRECTED_FIELDS)
    tool.run("check", *arguments, "--update")
    assert len(tool.run("check", *arguments).stdout.splitlines()) == len(records("baseline.jsonl"))


@pytest.mark.parametrize(
    ("name", "command"),
    [("partial.jsonl", ["stats"]), ("partial.csv", ["stats"]), ("partial-check.jsonl", ["check", *RULE])],
)
def test_partial_output_resumes(tool, write, name, command):
    before = Path(name).read_text()
    output = write(name, before)
    tool.run(*command, "meshes", "-o", output, "--resume", status=2)
    form = ["--format", "csv"] if name.endswith(".csv") else []
    assert output.read_bytes() == tool.run(*command, "meshes", *form, status=2).stdout
    if name.endswith(".csv"):
        rows = list(csv.DictReader(output.read_text().splitlines()))
        assert all(None not in row and None not in row.values() for row in rows)
        paths = [row["file.path"] for row in rows]
    else:
        paths = [record["file"]["path"] for record in records(output)]
    assert paths == [old["file"]["path"] for old in records("report.jsonl")]


@only_releases_with("partial-inspect.jsonl")
@pytest.mark.parametrize(
    "command",
    [["inspect", "--for", "print", "--format", "json"], ["diff", "meshes"]],
    ids=lambda words: words[0],
)
def test_partial_findings_and_comparisons_resume_and_keep_their_fields(tool, write, command):
    before = Path(f"partial-{command[0]}.jsonl").read_text()
    output = write("out.jsonl", before)
    tool.run(*command, "meshes", "-o", output, "--resume", status=2)
    assert output.read_bytes() == tool.run(*command, "meshes", status=2).stdout
    for old, new in zip(map(json.loads, before.splitlines()[:-1]), records(output), strict=False):
        assert old["file"] == new["file"]
        assert old.keys() <= new.keys()


@only_releases_with("solid.jsonl")
def test_optional_sections_keep_their_fields_and_pass_as_a_baseline(tool):
    options = ["meshes", "--exclude", "broken*", "--with", "all", "--default-unit", "mm", "--density", "1000"]
    for old, new in zip(records("solid.jsonl"), tool.records(*options), strict=True):
        tool.validator.validate(old)
        assert corrected_shape(old) <= shape(new)
        if old["file"]["path"] == CORRECTED:
            assert new["volume"]["enclosed"] == pytest.approx(old["solid"]["volume"])
    assert differences(tool, *options, "--baseline", "solid.jsonl") == corrections(
        CORRECTED_FIELDS | CORRECTED_OPTIONAL_FIELDS
    )


NEW_FILES = {"meshes/a.3mf": three_mf(), "meshes/box.dae": collada(), "meshes/cut.fbx": "; FBX 7.4.0\n"}


@pytest.fixture
def grown_folder(release, tmp_path, monkeypatch, write):
    """The release's files, beside some in formats that its search passed over."""
    shutil.copytree(".", tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)
    for name, content in NEW_FILES.items():
        write(name, content)


def test_files_that_a_baseline_lacks_fail_in_every_format(tool, grown_folder):
    arguments = ["meshes", "--exclude", "broken*", "--baseline", "baseline.jsonl", "--expect", "area.total<1"]
    done = tool.run("check", *arguments, status=2)
    verdicts = {each["file"]["path"]: each for each in map(json.loads, done.stdout.splitlines())}
    for path in ("meshes/a.3mf", "meshes/box.dae"):
        assert [each["field"] for each in verdicts[path]["failures"]] == ["baseline", "area.total"]
    assert "error" in verdicts["meshes/cut.fbx"]


@pytest.mark.parametrize("stops_again", [False, True])
def test_partial_output_resumes_in_a_folder_that_yields_more(tool, grown_folder, stops_again):
    command = ["stats", "meshes", "-o", "partial.jsonl", "--resume"]
    tool.run(*command, status=2)
    if stops_again:
        lines = Path("partial.jsonl").read_text().splitlines(keepends=True)
        last = next(at for at, line in enumerate(lines) if "a.3mf" in line)
        Path("partial.jsonl").write_text("".join(lines[: last + 1]))
        tool.run(*command, status=2)
    expected = [*NEW_FILES, *(old["file"]["path"] for old in records("report.jsonl"))]
    assert sorted(each["file"]["path"] for each in records("partial.jsonl")) == sorted(expected)


def test_output_that_refused_an_archive_resumes_with_its_meshes(tool, grown_folder, write):
    write("a.zip", zip_of({"a.obj": obj()}))
    refusal = {
        "schema": 1,
        "file": {"path": "a.zip"},
        "error": {"code": "not_a_mesh", "message": "", "line": None},
    }
    write("out.jsonl", json.dumps(refusal) + "\n")
    tool.run("stats", "a.zip", "meshes/box.obj", "-o", "out.jsonl", "--resume")
    assert [each["file"]["path"] for each in records("out.jsonl")] == ["a.zip/a.obj", "meshes/box.obj"]


def test_columns_never_move_and_only_a_releases_header_resumes(tool, write):
    old = Path("partial.csv").read_text().partition("\n")[0]
    today = tool.run("stats", "meshes/box.obj", "--format", "csv").stdout.decode().partition("\n")[0]
    assert f"{today},".startswith(f"{old},")
    output = write("out.csv", old + "\n")
    for options in (["--timing"], ["--percentiles"], ["--only", "area"]):
        assert "other columns" in tool.usage("stats", "meshes", *options, "-o", output, "--resume")


def test_verdicts_resume_whatever_a_later_release_adds_to_them(tool, write):
    verdicts = [json.loads(line) for line in Path("partial-check.jsonl").read_text().splitlines()[:-1]]
    for verdict in verdicts:
        verdict.pop("warnings", None)
    output = write("out", "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in verdicts))
    tool.run("check", "meshes", *RULE, "-o", output, "--resume", status=2)
    assert len(records(output)) == len(records("report.jsonl"))


def test_the_verdicts_of_files_that_were_misread_are_corrected(tool, write):
    meshes = ["../../reported/attribute-bytes.stl", "../../reported/written-as-text.stl", "meshes/box.obj"]
    failure = {"field": "topology.watertight", "expected": True, "actual": False, "comparison": "=="}
    verdicts = [
        {"schema": 1, "file": {"path": path}, "passed": False, "failures": [failure]} for path in meshes[:2]
    ]
    output = write("out", "".join(json.dumps(each) + "\n" for each in verdicts))
    tool.run("check", *meshes, *RULE, "-o", output, "--resume", status=2)
    sound, damaged, box = records(output)
    assert (sound["passed"], box["passed"]) == (True, True)
    assert "line ends" in damaged["error"]["message"]


def test_diff_keeps_its_fields(tool):
    [old] = records("diff.json")
    new = json.loads(tool.run("diff", old["a"]["path"], old["b"]["path"], status=1).stdout)
    for record in (old, new):
        record["changes"] = {change["field"]: change for change in record["changes"]}
    assert shape(old) <= shape(new)


def test_a_seed_gives_the_same_samples(tool, tmp_path):
    tool.run("sample", "meshes/box.obj", "-n", "5", "--seed", "7", "-o", tmp_path / "samples.csv")
    assert (tmp_path / "samples.csv").read_text() == Path("samples.csv").read_text()


@only_releases_with("distances.csv")
def test_a_seed_gives_the_same_points_near_the_surface(tool, tmp_path):
    options = ["-n", "5", "--seed", "7", "--space", "near", "--field", "sdf"]
    tool.run("sample", "meshes/box.obj", *options, "-o", tmp_path / "distances.csv")
    assert (tmp_path / "distances.csv").read_text() == Path("distances.csv").read_text()


def test_commands_keep_their_options(tool):
    for command, *options in map(str.split, Path("options.txt").read_text().splitlines()):
        assert set(options) <= set(
            re.findall(r"--?[a-z0][a-z-]*", tool.run(command, "--help").stdout.decode())
        )
