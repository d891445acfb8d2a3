import csv
import io
import json
import os
import pty
import resource
import signal
import subprocess
import time

import pytest
from shapes import obj, torus

ODD_NAMES = [
    "=1+1.obj",
    "'q.obj",
    'a "b", c.obj',
    "a-b.obj",
    "a/b.OBJ",
    "line\nbreak.obj",
    os.fsdecode(b"\xff.obj"),
    "\\xff.obj",
]


@pytest.fixture
def odd(write, tmp_path, monkeypatch):
    for name in ODD_NAMES:
        write(f"odd/{name}", obj())
    write("odd/a/bad.obj", "v 1\n")
    write("odd/notes.txt", "not a mesh")
    os.mkfifo(tmp_path / "odd/pipe.obj")
    (tmp_path / "odd/a/loop").symlink_to("..")
    (tmp_path / "odd/gone.obj").symlink_to("nowhere")
    monkeypatch.chdir(tmp_path)
    return sorted((f"odd/{name}" for name in [*ODD_NAMES, "a/bad.obj", "gone.obj"]), key=os.fsencode)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    shapes = [obj(*torus(size, size)) for size in (3, 20, 70)] + ["f 1 2\n"]
    for index in range(600):
        (folder / f"{index:03}.obj").write_text(shapes[index * 7 % 11 % 4])
    return folder


def path_of(record):
    file = record["file"]
    return os.fsdecode(bytes.fromhex(file["path_hex"])) if "path_hex" in file else file["path"]


def paths(tool, *arguments, **options):
    return [path_of(record) for record in tool.records(*arguments, **options)]


def test_a_folder_comes_in_byte_order_and_a_bad_file_costs_one_record(tool, odd):
    records = tool.records("odd", status=2)
    assert list(map(path_of, records)) == odd
    assert [path_of(record) for record in records if "error" in record] == ["odd/a/bad.obj", "odd/gone.obj"]


def test_lists_and_globs(tool, odd):
    assert (
        paths(tool, "--files-from", "-", "-0", input=b"\0".join(map(os.fsencode, odd[::-1])), status=2)
        == odd[::-1]
    )
    assert paths(tool, "--files-from", "-", input=b"\xef\xbb\xbfodd/a-b.obj\r\n\r\nodd/a/b.OBJ") == [
        "odd/a-b.obj",
        "odd/a/b.OBJ",
    ]
    assert paths(tool, "--include", "*.OBJ", "--include", "a-*", "odd") == ["odd/a-b.obj", "odd/a/b.OBJ"]
    assert paths(tool, "odd", "--exclude", "a", "--exclude", "odd/**/gone.obj") == [
        each for each in odd if "/a/" not in each and "gone" not in each
    ]


def test_shards_split_the_files_by_a_stable_hash(tool, odd):
    def shard_of(path):
        bits, mask = 0xCBF29CE484222325, 2**64 - 1
        for byte in os.fsencode(path):
            bits = (bits ^ byte) * 0x100000001B3 & mask
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = (bits ^ bits >> shift) * factor & mask
        return bits % 3

    for shard in range(3):
        expected = [path for path in odd if shard_of(path) == shard]
        status = 2 if any("bad" in path or "gone" in path for path in expected) else 0
        assert paths(tool, "odd", "--shard", f"{shard}/3", status=status) == expected


def test_the_bytes_are_the_same_at_any_thread_count(tool, many):
    assert (
        len({tool.run("stats", many, "--threads", threads, status=2).stdout for threads in ("1", "2", "17")})
        == 1
    )


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("topology.watertight==false", [1]),
        ("area.total >= 52", [0]),
        ("area.total<52", [1]),
        ("bounds.size[2]<=4", [0, 1]),
        ("volume.enclosed<1e9", [0]),
        ("volume.enclosed==null", [1]),
        ("volume.enclosed!=24", [1]),
        ("area.p50>0", [0, 1]),
        ("file.format==obj", [0, 1]),
        ("uv.area>=0", []),
    ],
)
def test_where_may_use_fields_that_are_not_printed(tool, rule, expected):
    files = ["tests/cases/clean-box.obj", "tests/cases/open-box.obj"]
    plain = tool.records(*files, "--only", "area")
    assert tool.records("--where", rule, *files, "--only", "area") == [plain[index] for index in expected]


@pytest.mark.parametrize(
    ("rule", "hint"),
    [
        ("topology.watertite==true", "'topology.watertight'"),
        ("genus==1", "'topology.genus'"),
        ("area.total=1", "=="),
        ("area.total>big", "number"),
        ("topology.manifold==1", "true or false"),
        ("bounds.size>1", "members"),
        ("area.total<null", "numbers"),
        ("parts[0].area>0", "'parts', which rules can't use"),
    ],
)
def test_a_bad_rule_is_a_usage_error(tool, rule, hint):
    assert hint in tool.usage("stats", "data/box.obj", "--where", rule)


def test_csv_has_stable_columns_and_names_stay_text(tool, odd):
    text = tool.run("stats", *ODD_NAMES, "a/bad.obj", "--format", "csv", cwd="odd", status=2).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["file.path"] for row in rows[:6]] == ["'=1+1.obj", "''q.obj", *ODD_NAMES[2:6]]
    assert (rows[0]["bounds.size[1]"], rows[0]["topology.watertight"], rows[0]["uv.area"]) == (
        "3.0",
        "true",
        "",
    )
    assert (rows[-1]["error.code"], rows[-1]["error.line"], rows[-1]["area.total"]) == ("short_line", "1", "")
    assert (
        tool.run("stats", "odd/gone.obj", "--format", "csv", status=2).stdout.decode().splitlines()[0]
        == text.splitlines()[0]
    )


def test_a_table_has_one_aligned_line_for_each_file(tool, odd):
    header, *rows = tool.run("stats", "odd", "--format", "table", status=2).stdout.decode().splitlines()
    assert [row.index("odd/") for row in rows] == [header.index("file")] * len(odd)
    assert rows[0].split()[:6] == ["12", "5.3852", "52", "24", "yes", "yes"]


@pytest.mark.parametrize(
    "options", [[], ["--format", "csv"], ["--where", "counts.triangles<1000", "--only", "area"]]
)
def test_resume_from_any_cut_gives_the_bytes_of_an_unbroken_run(tool, odd, write, options):
    write("odd/big.obj", obj(*torus(30, 30)))
    whole = tool.run("stats", "odd", *options, status=2).stdout
    ends = [at + step for at, byte in enumerate(whole) if byte == 10 for step in (0, 1, 2)]
    for cut in [*range(0, len(whole), 1013), *ends]:
        output = write("out", whole[:cut] + (b"\0" * 9 if cut % 2 else b""))
        tool.run("stats", "odd", *options, "-o", output, "--resume", status=2)
        assert output.read_bytes() == whole, cut


def start_and_await_output(tool, many, output, **options):
    size = output.stat().st_size if output.exists() else 0
    process = subprocess.Popen(
        [tool.path, "stats", many, "--threads", "1", "-o", output, "--resume"], **options
    )
    while process.poll() is None and (not output.exists() or output.stat().st_size <= size):
        time.sleep(0.001)
    return process


def test_resume_after_kills_ctrl_c_and_a_full_disk(tool, many, tmp_path):
    output = tmp_path / "out.jsonl"
    for _ in range(3):
        process = start_and_await_output(tool, many, output)
        process.kill()
        assert process.wait() == -signal.SIGKILL

    process = start_and_await_output(
        tool,
        many,
        output,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.send_signal(signal.SIGINT)
    assert b"--resume" in process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    assert output.read_bytes().endswith(b"}\n")

    room = output.stat().st_size + 5000
    full = tool.run(
        "stats",
        many,
        "-o",
        output,
        "--resume",
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (b"cannot write" in full.stderr, output.stat().st_size) == (True, room)

    tool.run("stats", many, "-o", output, "--resume", status=2)
    assert output.read_bytes() == tool.run("stats", many, status=2).stdout
    assert sorted(os.listdir(tmp_path)) == [".out.jsonl.meshgauge-resume", "out.jsonl"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([], ["--only", "area"]),
        (["--only", "area"], []),
        ([], ["--percentiles"]),
        (["--by", "group"], ["--by", "object"]),
        ([], ["--weld"]),
        (["--reader", "tinyobjloader"], []),
        ([], ["--format", "csv"]),
        (["--format", "csv"], []),
        (["--format", "csv"], ["--format", "csv", "--weld"]),
        ([], ["--strict"]),
        (["--strict"], []),
        ([], ["--exclude", "clean*"]),
        ([], ["--where", "area.total<50"]),
        (["--where", "area.total<50"], []),
        (["--where", "area.total<50"], ["--where", "area.total<60"]),
        ([], ["--input-format", "off"]),
    ],
)
def test_resume_refuses_other_options_and_changes_nothing(tool, write, first, second):
    files = [f"tests/cases/{name}.obj" for name in ("clean-box", "open-box", "missing-mtl")]
    output = write("out", "")
    tool.run("stats", *files, *first, "-o", output, "--resume", status=2 if "--strict" in first else 0)
    before = output.read_bytes()
    assert "cannot resume" in tool.usage("stats", *files, *second, "-o", output, "--resume")
    assert output.read_bytes() == before


def test_the_output_never_replaces_a_mesh_or_a_foreign_file(tool, write):
    mesh, notes = write("mesh", obj()), write("notes", "my notes")
    assert "also an input" in tool.usage("stats", mesh, "-o", mesh)
    assert "extension" in tool.usage("stats", mesh, "-o", write("b.obj", obj()))
    assert "cannot resume" in tool.usage("stats", mesh, "-o", notes, "--resume")
    assert "left as it is" in tool.usage("stats", mesh, "--exclude", "*", "-o", notes)
    assert "extension" in tool.usage("report", notes, "-o", write("b.obj", obj()))
    assert "also the input" in tool.usage(
        "sample", write("b.ply", obj()), "-n", "1", "-o", mesh.with_name("b.ply")
    )
    assert (mesh.read_text(), notes.read_text()) == (obj(), "my notes")


@pytest.mark.parametrize("name", ["out.jsonl", "out.CSV"])
def test_resume_measures_again_from_where_the_gpu_failed(tool, tmp_path, name):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    output = tmp_path / name
    tool.run("stats", "data/box.obj", "-o", output)
    tool.run("stats", "data", "-o", output, "--resume", "--device", "gpu", env=hidden, status=2)
    before = output.read_bytes()
    assert b"no_device" in before
    assert "cannot resume" in tool.usage(
        "stats", "data/box.obj", "tests/cases/open-box.obj", "-o", output, "--resume"
    )
    assert output.read_bytes() == before
    tool.run("stats", "data", "-o", output, "--resume")
    assert (
        output.read_bytes()
        == tool.run("stats", "data", "--format", "csv" if "CSV" in name else "json").stdout
    )


def test_report_writes_to_standard_output(tool):
    assert (
        b"data/torus.obj" in tool.run("report", "-", "-o", "-", input=tool.run("stats", "data").stdout).stdout
    )


def test_an_empty_selection_says_so(tool, many):
    assert b"no mesh files" in tool.run("stats", many, "--exclude", "*").stderr


def test_head_ends_it_quietly(tool, many):
    process = subprocess.Popen(
        [tool.path, "stats", *[many / "000.obj"] * 500], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    assert json.loads(process.stdout.readline())["schema"] == 1
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


def test_progress_and_a_summary_appear_only_on_a_terminal_or_when_asked(tool, many):
    files = [many / "000.obj"] * 2
    assert tool.run("stats", *files).stderr == b""
    assert b" files  " in tool.run("stats", *files, "--progress", "always").stderr
    ours, theirs = pty.openpty()
    subprocess.run([tool.path, "stats", *files], stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"2 files" in os.read(ours, 1 << 16)
