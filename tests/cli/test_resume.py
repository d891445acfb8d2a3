"""--resume ends as an unbroken run would, and does again only what has changed."""

import json
import os
import shutil
from pathlib import Path

import pytest
from scene_writers import tar_of, zip_of
from shapes import obj, scaled_box
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")

RECORD_COMMANDS = {
    "stats": "stats m -o out.jsonl",
    "csv": "stats m -o out.csv --where area.total>1",
    "inspect": "inspect m --format json -o out.jsonl",
    "check": "check m --expect volume.signed<100 -o out.jsonl",
    "diff": "diff other m -o out.jsonl",
}
FILE_COMMANDS = {
    "convert": "convert m --output-format obj -o out",
    "repair": "repair m -o out",
    "sample": "sample m -n 5 --normalize box -o out",
    "grid": "grid m -n 4 --output-format npy -o out",
    "render": "render m --size 32 -o out",
}


@pytest.fixture(autouse=True)
def models(own_folder, write):
    write("m/a.obj", "mtllib a.mtl\nusemtl paint\n" + obj())
    write("m/a.mtl", "newmtl paint\nKd 1 0 0\n")
    write("m/b.gltf", Model().text("b.bin"))
    write("m/b.bin", Model().data)
    write("m/c.obj", scaled_box(1))
    shutil.copytree("m", "other")


def outcome(tool, line, *more):
    """The status, the records and the files that they name, and the paths of what was skipped."""
    words = line.split()
    done = tool.run(*words, *more, status=None)
    records = [json.loads(each) for each in done.stdout.splitlines()]
    skipped = [each["file"]["path"] for each in records if each.pop("skipped", False)]
    output = Path(words[words.index("-o") + 1])
    paths = (
        [output]
        if output.is_file()
        else [Path(each["output"]["path"]) for each in records if "output" in each]
    )
    paths += [path.with_suffix(".mtl") for path in paths if path.with_suffix(".mtl").exists()]
    return (done.returncode, records, {path: path.read_bytes() for path in paths}), skipped


def resume_and_compare(tool, line):
    resumed, skipped = outcome(tool, line, "--resume")
    for path in Path().glob("out*"):
        path.rename(f"aside-{path}")
    assert resumed == outcome(tool, line)[0]
    return skipped


def replace_keeping_size_and_date():
    before = os.stat("m/c.obj")
    Path("m/c.obj").write_text(scaled_box(2))
    os.utime("m/c.obj", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat("m/c.obj").st_size == before.st_size


def edit_buffer():
    Path("m/b.bin").write_bytes(Model().data.replace(b"\0\0\x80\x40", b"\0\0\xc8\x42"))


def retarget_link():
    Path("large.obj").write_text(scaled_box(2))
    os.remove("m/c.obj")
    os.symlink("../large.obj", "m/c.obj")


# Each with the meshes that it leaves as they were.
EDITS = {
    "nothing": (lambda: None, "a.obj b.gltf c.obj"),
    "cp -p": (replace_keeping_size_and_date, "a.obj b.gltf"),
    "buffer": (edit_buffer, "a.obj c.obj"),
    "library": (lambda: Path("m/a.mtl").write_text("newmtl paint\nKe 0 1 0\n"), "b.gltf c.obj"),
    "lost library": (lambda: os.remove("m/a.mtl"), "b.gltf c.obj"),
    "link": (retarget_link, "a.obj b.gltf"),
    "new first": (lambda: Path("m/0.obj").write_text(scaled_box(3)), "a.obj b.gltf c.obj"),
    "gone": (lambda: os.remove("m/a.obj"), "b.gltf c.obj"),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("command", RECORD_COMMANDS)
def test_records_are_brought_up_to_date(tool, command, edit):
    outcome(tool, RECORD_COMMANDS[command], "--resume")
    EDITS[edit][0]()
    resume_and_compare(tool, RECORD_COMMANDS[command])


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("command", FILE_COMMANDS)
def test_files_are_brought_up_to_date_and_the_rest_skipped(tool, command, edit):
    outcome(tool, FILE_COMMANDS[command], "--resume")
    change, unchanged = EDITS[edit]
    change()
    assert resume_and_compare(tool, FILE_COMMANDS[command]) == [f"m/{name}" for name in unchanged.split()]


def test_records_after_a_changed_one_are_kept(tool):
    def times():
        tool.run("stats", "m", "--timing", "-o", "out.jsonl", "--resume")
        return [
            json.loads(line)["run"]["milliseconds"] for line in Path("out.jsonl").read_text().splitlines()
        ]

    first = times()
    Path("m/a.obj").write_text(scaled_box(1.5))
    second = times()
    assert second[0] != first[0]
    assert second[1:] == first[1:]
    assert times() == second
    assert sorted(map(str, Path().glob(".*"))) == [".out.jsonl.meshgauge-resume"]


@pytest.mark.parametrize("line", [RECORD_COMMANDS["stats"], FILE_COMMANDS["convert"]])
def test_a_side_file_that_was_missing_is_noticed(tool, line):
    for name in ("a.mtl", "b.bin"):
        os.remove(f"m/{name}")
    outcome(tool, line, "--resume")
    shutil.copytree("other", "m", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.obj", "*.gltf"))
    resume_and_compare(tool, line)


@pytest.mark.parametrize("harm", [os.remove, lambda path: Path(path).write_text("")], ids=["gone", "emptied"])
@pytest.mark.parametrize("name", ["a.obj", "a.mtl"])
def test_a_harmed_output_is_made_again(tool, name, harm):
    outcome(tool, FILE_COMMANDS["convert"], "--resume")
    harm(f"out/{name}")
    assert outcome(tool, FILE_COMMANDS["convert"], "--resume")[1] == ["m/b.gltf", "m/c.obj"]


def test_other_options_or_another_folder_make_the_files_again(tool):
    outcome(tool, "sample other -n 5 -o out", "--resume")
    assert outcome(tool, "sample m -n 5 -o out", "--resume")[1] == []
    assert len(outcome(tool, "sample m -n 5 -o out --threads 1 --device cpu --exclude x", "--resume")[1]) == 3
    assert resume_and_compare(tool, "sample m -n 6 -o out") == []


@pytest.mark.parametrize("more", ["--unit mm", "--with solid", "--where area.total>1", "--strict", "--weld"])
def test_other_options_leave_records_as_they_are(tool, more):
    tool.run("stats", "m", "-o", "out.jsonl", "--resume")
    before = {path: path.read_bytes() for path in Path().glob("*out*")}
    assert "other options" in tool.usage("stats", "m", *more.split(), "-o", "out.jsonl", "--resume")
    assert {path: path.read_bytes() for path in Path().glob("*out*")} == before


@pytest.mark.parametrize(
    "line", ["stats other", "stats m --exclude a.*", "check m --for print", "stats typo"]
)
def test_records_of_another_run_stay_as_they_are(tool, line):
    before = tool.run("stats", "m").stdout
    Path("out.jsonl").write_bytes(before)
    tool.usage(*line.split(), "-o", "out.jsonl", "--resume")
    assert Path("out.jsonl").read_bytes() == before


@pytest.mark.parametrize("more", ["--with solid", "--by object", "--percentiles"])
def test_without_a_journal_no_field_is_dropped(tool, more):
    before = tool.run("stats", "m", *more.split()).stdout
    Path("out.jsonl").write_bytes(before)
    assert "leave out" in tool.usage("stats", "m", "-o", "out.jsonl", "--resume")
    assert Path("out.jsonl").read_bytes() == before


def test_an_edited_baseline_changes_the_verdicts(tool):
    tool.run("check", "m", "--baseline", "golden.jsonl", "--update")
    line = "check m --baseline golden.jsonl -o out.jsonl --junit results.xml"
    tool.run(*line.split(), "--resume")
    Path("golden.jsonl").write_text(Path("golden.jsonl").read_text().replace("52.0", "53.0", 1))
    tool.run(*line.split(), "--resume", status=1)
    assert 'tests="3" failures="1"' in Path("results.xml").read_text()


def test_an_edited_record_or_a_damaged_journal_costs_only_time(tool):
    whole = tool.run("stats", "m").stdout
    tool.run("stats", "m", "-o", "out.jsonl", "--resume")
    journal = Path(".out.jsonl.meshgauge-resume")
    lines = journal.read_bytes()
    for damaged in (
        lines,
        lines[:-30],
        lines.replace(b'"files"', b'"filez"'),
        lines.replace(b"[0,", b"[9,"),
        b"\0",
    ):
        Path("out.jsonl").write_bytes(whole.replace(b"52.0", b"53.0"))
        journal.write_bytes(damaged)
        tool.run("stats", "m", "-o", "out.jsonl", "--resume")
        assert Path("out.jsonl").read_bytes() == whole


def test_shards_take_over_each_others_results(tool):
    for shard in ("0/2", "1/2"):
        outcome(tool, FILE_COMMANDS["sample"], "--resume", "--shard", shard)
    assert len(resume_and_compare(tool, FILE_COMMANDS["sample"])) == 3


def test_one_file_resumes_too(tool):
    line = "grid m/c.obj -n 4 -o out.npy"
    outcome(tool, line, "--resume")
    assert outcome(tool, line, "--resume")[1] == ["m/c.obj"]
    replace_keeping_size_and_date()
    assert resume_and_compare(tool, line) == []


@pytest.mark.parametrize("name", ["parts.zip", "-"])
def test_members_of_an_archive_are_noticed(tool, name):
    def skipped(members):
        content = tar_of(members) if name == "-" else zip_of(members)
        if name != "-" and (not Path(name).exists() or Path(name).read_bytes() != content):
            Path(name).write_bytes(content)
        done = tool.run("sample", name, "-n", "3", "-o", "out", "--resume", input=content)
        return [json.loads(line).get("skipped", False) for line in done.stdout.splitlines()]

    members = {"b.bin": Model().data, "b.gltf": Model().text("b.bin"), "c.obj": obj()}
    assert skipped(members) == [False, False]
    assert skipped(members) == [True, True]
    edit_buffer()
    # Only a pipe's members are told apart by their content.
    assert skipped(members | {"b.bin": Path("m/b.bin").read_bytes()}) == [False, name == "-"]


def test_a_finished_run_leaves_no_journal_unless_it_resumed(tool):
    for line in (RECORD_COMMANDS["stats"], FILE_COMMANDS["sample"]):
        tool.run(*line.split())
    assert not list(Path().rglob(".*"))


def test_a_journal_stays_small_and_is_never_chosen(tool):
    line = "convert m --output-format stl -o m/out --resume"
    for scale in range(2, 12):
        Path("m/c.obj").write_text(scaled_box(scale))
        tool.run(*line.split())
    assert len(Path("m/out/.meshgauge-resume").read_text().splitlines()) < 6
    assert len(tool.records("m/out", "--include", "*")) == 3
