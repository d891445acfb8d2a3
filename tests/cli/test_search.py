"""Which files a run takes, and what it says of the others."""

import csv
import io
import json
import os
import shutil
from pathlib import Path

import pytest
from shapes import obj

SKIPPED = ["a.usd", "b.USD", "c.blend.gz", "d.step", "e.zip", "f.stl.lz4"]
SUMMARY = b"meshgauge: skipped 6 files in formats that are not read: 2 USD, 1 Blender, 1 STEP, 1 archive, 1 otherwise compressed (--archives opens those in folders)\n"
RULE = ["--expect", "area.total>0"]


@pytest.fixture(autouse=True)
def models(write, tmp_path, monkeypatch):
    for name in ("models/b.obj", "models/old/deep/c.obj", "models/z.obj"):
        write(name, obj())
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def others(write):
    for name in [*SKIPPED, "notes.txt", "wood.png", "b.mtl", "log.xz", "log.lz4"]:
        write(f"models/{name}", "x")


def listed(tool, *arguments, **options):
    lines = tool.run("stats", "--list", *arguments, **options).stdout.splitlines()
    return [json.loads(line)["file"]["path"] for line in lines]


@pytest.mark.parametrize("command", [["stats"], ["stats", "--progress", "always"], ["check", *RULE]])
def test_a_search_ends_by_counting_what_it_skipped(tool, others, command):
    done = tool.run(*command, "models")
    assert (len(done.stdout.splitlines()), done.stderr.splitlines(True)[-1]) == (3, SUMMARY)
    records = map(json.loads, tool.run(*command, "models", "--strict", status=2).stdout.splitlines())
    assert [each["file"]["path"] for each in records if "error" in each] == [
        f"models/{name}" for name in SKIPPED
    ]


def test_globs_and_shards_decide_what_counts_as_skipped(tool, others):
    assert tool.run("stats", "models", "--include", "*.obj", "--strict").stderr == b""
    assert b"skipped 4 files" in tool.run("stats", "models", "--exclude", "*.[uU][sS][dD]").stderr
    shards = [listed(tool, "models", "--strict", "--shard", f"{index}/3") for index in range(3)]
    assert sorted(path for shard in shards for path in shard) == listed(tool, "models", "--strict")
    assert "2 USD" in tool.usage("check", "models", "--exclude", "*.obj", *RULE)


def test_folders_that_link_to_one_another_are_searched_once_by_their_own_names(tool, write):
    meshes = [str(write(f"web/{index}/a.obj", obj()).relative_to(Path.cwd())) for index in range(12)]
    for index in range(12):
        for other in range(12):
            os.symlink(f"../{other}", f"web/{index}/{other}")
    assert listed(tool, "web", timeout=20) == sorted(meshes)
    assert listed(tool, "web", "--exclude", "x/y", timeout=20) == sorted(meshes)
    from_one = listed(tool, "web/5", timeout=20)
    assert (len(from_one), from_one[0], from_one[-1]) == (12, "web/5/0/a.obj", "web/5/a.obj")


def test_globs_see_every_way_to_a_folder_and_choose_a_file_once(tool):
    os.symlink("old", "models/train")
    os.symlink("..", "models/old/up")
    assert listed(tool, "models", "--include", "train/*") == ["models/train/deep/c.obj"]
    assert listed(tool, "models", "--include", "deep/*") == ["models/old/deep/c.obj"]
    assert listed(tool, "models", "--exclude", "old/deep/*") == [
        "models/b.obj",
        "models/train/deep/c.obj",
        "models/z.obj",
    ]


def test_a_baselines_entries_are_checked_by_their_own_ways(tool, write):
    os.symlink("old", "models/latest")
    write("base", tool.run("stats", "models", "models/latest").stdout)
    assert len(tool.run("check", "models", "--baseline", "base").stdout.splitlines()) == 4
    write("models/new/deep/c.obj", obj() + "v 9 9 9\n")
    os.unlink("models/latest")
    os.symlink("new", "models/latest")
    assert (
        b"models/latest/deep/c.obj: counts.vertices"
        in tool.run("check", "models", "--baseline", "base", status=1).stderr
    )


def test_lists_as_people_type_them(tool, write):
    write("ends in a blank ", obj())
    text = "models/b.obj  \r \t\rmodels/z.obj\t\r\n\n  models/b.obj\nends in a blank \n\x1a"
    expected = ["models/b.obj", "models/z.obj", "models/b.obj", "ends in a blank "]
    for encoding in ("utf-8", "utf-16"):
        assert listed(tool, "--files-from", "-", input=text.encode(encoding)) == expected


@pytest.mark.parametrize("glob", ["old", "old/", "models/old", "deep"])
def test_an_excluded_folder_may_be_gone(tool, glob):
    tool.run("check", "models", "--baseline", "base", "--update")
    shutil.rmtree("models/old")
    before = Path("base").read_bytes()
    for update in ([], ["--update"]):
        tool.run("check", "models", "--baseline", "base", "--exclude", glob, *update)
    assert Path("base").read_bytes() == before
    tool.run("check", "models", "--baseline", "base", "--exclude", "other", status=1)


def test_redirected_csv_has_no_escape_codes_and_still_resumes(tool, write):
    name = "models/a\x1b[2J\x9b\r.obj"
    write(name, obj())
    whole = tool.run("stats", "models", "--format", "csv").stdout
    row = next(csv.DictReader(io.StringIO(whole.decode())))
    assert row["file.path"] == "models/a\\x1b[2J\\xc2\\x9b\\x0d.obj"
    assert bytes.fromhex(row["file.path_hex"]).decode() == name
    tool.run("stats", "models", "-o", write("out.csv", whole[:-50]), "--resume")
    assert Path("out.csv").read_bytes() == whole


def test_resuming_a_strict_run_of_a_release_that_skipped_in_silence(tool, others, write):
    earlier = tool.run("stats", "models", "--include", "*.obj").stdout.splitlines(True)[:2]
    output = write("out", b"".join(earlier))
    tool.run("stats", "models", "--strict", "-o", output, "--resume", status=2)
    assert output.read_bytes() == tool.run("stats", "models", "--strict", status=2).stdout


def test_resuming_a_release_that_searched_a_folder_again_by_a_link(tool, write):
    os.symlink("old", "models/latest")
    named = ["models/b.obj", "models/latest/deep/c.obj", "models/old/deep/c.obj", "models/z.obj"]
    whole = tool.run("stats", *named).stdout
    for kept in (2, 3):
        output = write("out", b"".join(whole.splitlines(True)[:kept]))
        tool.run("stats", "models", "-o", output, "--resume")
        assert output.read_bytes() == tool.run("stats", "models").stdout
