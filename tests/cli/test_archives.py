import gzip
import json
import os
import random
import tarfile
import zipfile

import pytest
from scene_writers import collada, tar_of, three_mf, zip_of
from shapes import assert_box, obj, scaled_box
from writers import Model, stl, zstd

MODEL = Model()
MEMBERS = {
    "parts/b.stl": stl(),
    "parts/a.obj": "mtllib ../lamp.mtl\nusemtl lamp\n" + obj(),
    "scene/c.gltf": MODEL.text("data/c.bin"),
    "d.3mf": three_mf(),
    "é f.dae.gz": gzip.compress(collada().encode()),
    "__MACOSX/parts/._b.stl": b"\0\5\26\7",
    "README.txt": "Boxes",
    "lamp.mtl": "newmtl lamp\nKe 1 1 1\n",
    "scene/data/c.bin": MODEL.data,
}
MESHES = list(MEMBERS)[:5]
ARCHIVES = {
    "a.zip": zip_of(MEMBERS),
    "stored.ZIP": zip_of(MEMBERS, zipfile.ZIP_STORED, streamed=True),
    "wide.zip": zip_of(MEMBERS, zipfile.ZIP_BZIP2, zip64=True),
    "lzma.zip": zip_of(MEMBERS, zipfile.ZIP_LZMA),
    "a.tar": tar_of(MEMBERS),
    "a.tgz": tar_of(MEMBERS, "gz"),
    "a.tar.xz": tar_of(MEMBERS, "xz"),
    "a.tar.bz2": tar_of(MEMBERS, "bz2"),
    "a.tar.zst": zstd(tar_of(MEMBERS)),
    "download": tar_of({"./" + name: content for name, content in MEMBERS.items()}, "gz"),
}


@pytest.fixture(autouse=True)
def in_own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def paths(records):
    return [record["file"]["path"] for record in records]


def without_path(record):
    return {**record, "file": {**record["file"], "path": None}}


@pytest.mark.parametrize("name", ARCHIVES)
def test_each_mesh_gets_the_record_of_its_unpacked_file(tool, write, name):
    for member, content in MEMBERS.items():
        write("unpacked/" + member, content)
    expected = [
        without_path(tool.stats("unpacked/" + member, "--asset-root", "unpacked")) for member in MESHES
    ]
    for report in expected:
        assert_box(report)
    write(name, ARCHIVES[name])
    members = [f"{name}/{member}" for member in MESHES]
    records = tool.records(name)
    assert paths(records) == members
    assert [without_path(record) for record in records] == expected
    assert tool.records(*reversed(members), "--threads", "1") == records[::-1]
    piped = tool.records("-", input=ARCHIVES[name])
    assert paths(piped) == [f"-/{member}" for member in MESHES]
    assert [without_path(record) for record in piped] == expected
    assert sorted(os.listdir()) == sorted([name, "unpacked"])


def test_a_member_serves_every_command(tool, write):
    write("a.zip", ARCHIVES["a.zip"])
    tool.run("diff", "a.zip/parts/b.stl", "a.zip/scene/c.gltf", "--max-distance", "1e-9")
    tool.run("export", "a.zip/parts/a.obj", "--field", "triangle.area", "-o", "faces.csv")
    assert b"24" in tool.run("inspect", "a.zip/d.3mf").stdout
    assert paths(tool.records("a.zip/parts")) == ["a.zip/parts/b.stl", "a.zip/parts/a.obj"]
    assert "no such file" in tool.error("a.zip/none.stl")["message"]


def test_folders_yield_archives_only_on_request(tool, write):
    for name, content in {
        "a.obj": obj(),
        "m.zip": zip_of({"2.stl": stl(), "1.obj": obj(), "in.zip": b""}),
        "n.tar": tar_of({"a.txt": ""}),
        "z.obj": obj(),
    }.items():
        write("models/" + name, content)
    assert b"--archives" in tool.run("stats", "models").stderr
    assert paths(tool.records("models")) == ["models/a.obj", "models/z.obj"]
    every = ["models/a.obj", "models/m.zip/2.stl", "models/m.zip/1.obj", "models/z.obj"]
    assert paths(tool.records("models", "--archives")) == every
    assert paths(tool.records("models", "--archives", "--include", "*.stl")) == every[1:2]
    assert (
        paths(tool.records("models", "--archives", "--include", "*.zip", "--exclude", "in.zip")) == every[1:3]
    )
    assert paths(tool.records("models", "--archives", "--exclude", "m.zip")) == every[::3]
    shards = [paths(tool.records("models", "--archives", "--shard", f"{index}/3")) for index in range(3)]
    assert sorted(sum(shards, [])) == sorted(every)


def test_side_files_stay_inside(tool, write):
    write("c.bin", MODEL.data)
    write("a.zip", zip_of({"c.gltf": MODEL.text("../c.bin"), "../../up.obj": obj()}))
    outside, named_upwards = tool.records("a.zip", status=2)
    assert "outside the archive" in outside["error"]["message"]
    assert named_upwards["file"]["path"] == "a.zip/up.obj"


def test_links_lead_only_to_members(tool, write):
    outside = str(write("outside.obj", obj()))
    links = [
        ("hard.obj", tarfile.LNKTYPE, "a/b.obj"),
        ("a/soft.obj", tarfile.SYMTYPE, "b.obj"),
        ("out.obj", tarfile.SYMTYPE, outside),
        ("loop.obj", tarfile.SYMTYPE, "loop.obj"),
    ]
    records = tool.records(write("a.tgz", tar_of({"a/b.obj": obj()}, "gz", links)), status=2)
    assert ["error" in record for record in records] == [False, False, False, True, True]


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_tar_cut_short_keeps_its_meshes_and_says_so(tool, write, compression):
    content = tar_of(
        {"a.obj": obj(), "noise": random.Random(1).randbytes(400_000), "b.obj": obj()}, compression
    )[:300_000]
    for name, options in (("a.tar", {}), ("-", {"input": content})):
        write("a.tar", content)
        mesh, archive = tool.records(name, status=2, **options)
        assert_box(mesh)
        assert (archive["file"]["path"], archive["error"]["code"]) == (name, "truncated")


def test_a_damaged_member_costs_one_record(tool, write):
    content = zip_of({"a.obj": obj(), "b.obj": obj()}, zipfile.ZIP_STORED)
    damaged, sound = tool.records(write("a.zip", content.replace(b"v 2", b"v 3", 1)), status=2)
    assert "checksum" in damaged["error"]["message"]
    assert_box(sound)
    assert tool.error(write("b.zip", content[:-10]))["code"] == "truncated"
    assert (
        "no file with the extension of a mesh" in tool.error(write("c.zip", zip_of({"a.txt": ""})))["message"]
    )


def test_a_member_that_expands_too_far_is_refused_quickly(tool, write):
    write("a.zip", zip_of({"a.obj": b"\n" * (300 << 20)}))
    assert tool.error("a.zip", memory=200 << 20, timeout=20)["code"] == "limit"


@pytest.mark.parametrize("name", ["a.tgz", "-"])
def test_a_tar_that_expands_too_far_is_refused_at_the_header(tool, write, name):
    huge = tarfile.TarInfo("huge.obj")
    huge.size = 2 << 30
    start = tar_of({"a.obj": obj()})[:1024] + huge.tobuf()
    content = gzip.compress(start) + gzip.compress(b"\n" * (8 << 20)) * 256 + gzip.compress(bytes(1024))
    write(name, content)
    mesh, archive = tool.records(name, status=2, input=content, memory=200 << 20, timeout=20)
    assert_box(mesh)
    assert archive["error"]["code"] == "limit"


def test_a_piped_tar_is_never_held_whole(tool):
    mesh = obj() + "#" * (1 << 20)
    content = tar_of({f"{number}.obj": mesh for number in range(600)})
    assert len(tool.records("-", "--only", "area", "--threads", "2", input=content, memory=500 << 20)) == 600


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "-"])
def test_a_run_resumes_within_an_archive(tool, write, name):
    content = ARCHIVES.get(name, ARCHIVES["a.tgz"])
    write(name, content)
    whole = tool.run("stats", name, input=content).stdout
    output = write("out.jsonl", whole[: len(whole) // 2])
    tool.run("stats", name, "-o", output, "--resume", input=content)
    assert output.read_bytes() == whole


def test_an_archive_is_protected_from_outputs(tool, write):
    archive = write("models/a.zip", ARCHIVES["a.zip"])
    for arguments in (["models/a.zip"], ["models/a.zip/d.3mf"], ["models", "--archives"]):
        tool.usage("stats", *arguments, "-o", "models/a.zip")
    assert archive.read_bytes() == ARCHIVES["a.zip"]


def test_a_baseline_follows_the_members(tool, write):
    def failures(*arguments, status):
        lines = tool.run("check", *arguments, "--baseline", "golden.jsonl", status=status).stdout.splitlines()
        return [verdict["file"]["path"] for verdict in map(json.loads, lines) if not verdict["passed"]]

    write("models/z.obj", obj())
    write("models/a.zip", zip_of({"kept.obj": obj(), "changed.obj": obj(), "gone.obj": obj()}))
    tool.run("stats", "models", "--archives", "-o", "golden.jsonl")
    assert failures("models", "--archives", status=0) == []
    write("models/a.zip", zip_of({"kept.obj": obj(), "changed.obj": scaled_box(2)}))
    for arguments in (["models", "--archives"], ["models/a.zip"]):
        assert failures(*arguments, status=1) == ["models/a.zip/changed.obj", "models/a.zip/gone.obj"]
    assert failures("models", status=0) == []


@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_a_baseline_follows_the_members_of_a_pipe(tool, pack):
    both, one = pack({"a.obj": obj(), "b.obj": obj()}), pack({"a.obj": obj()})
    tool.run("stats", "-", "-o", "golden.jsonl", input=both)
    check = ["check", "-", "--baseline", "golden.jsonl"]
    assert len(tool.run(*check, input=both).stdout.splitlines()) == 2
    assert b"missing_mesh" in tool.run(*check, input=one, status=1).stdout
    tool.run(*check, "--update", input=one)
    tool.run(*check, input=one)


def test_no_member_of_a_damaged_compressed_tar_is_measured(tool, write):
    content = gzip.compress(tar_of({"a.obj": obj(), "b.obj": obj(), "notes": bytes(300_000)}), 0).replace(
        b"v 2", b"v 3", 1
    )
    write("a.tgz", content)
    for name, count in (("a.tgz", 3), ("a.tgz/a.obj", 1), ("-", 3)):
        records = tool.records(name, status=2, input=content)
        assert [record["error"]["code"] for record in records] == ["corrupt"] * count


def test_a_tar_is_read_to_its_very_end(tool, write):
    first, second = tar_of({"a.obj": obj()}), tar_of({"b.obj": obj()})
    assert paths(tool.records(write("a.tar", first + second).name)) == ["a.tar/a.obj", "a.tar/b.obj"]
    assert tool.records(write("a.tar", first[:1024]), status=2)[1]["error"]["code"] == "truncated"


def test_a_piped_tar_with_a_name_twice_resumes(tool, write):
    content = tar_of({"a.obj": obj()}) + tar_of({"a.obj": scaled_box(2)})
    whole = tool.run("stats", "-", input=content).stdout
    output = write("out.jsonl", whole.splitlines(keepends=True)[0])
    tool.run("stats", "-", "-o", output, "--resume", input=content)
    assert (output.read_bytes(), len(whole.splitlines())) == (whole, 2)


def test_backslashes_separate_folders_unless_they_are_half_a_letter(tool, write):
    content = zip_of({"a\\b.obj": obj(), "QQ.obj": obj()}).replace(b"QQ", "表".encode("shift-jis"))
    assert [path.count("/") for path in paths(tool.records("-", input=content))] == [2, 1]
