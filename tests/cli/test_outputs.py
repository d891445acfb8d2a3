"""No command loses what a file held."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
from disk import FAILING_DISK, contents
from shapes import CORNERS, TRIANGLES, assert_box, obj
from writers import Model, faces, ply, stl, vertices

RULE = ["--expect", "area.total>0"]
NORMALS = ["float nx", "float ny", "float nz"]


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    model = Model()
    for name, content in {
        "mesh": obj(),
        "models/a.obj": "mtllib a.mtl\n" + obj(),
        "models/a.mtl": "newmtl paint\n",
        "models/b.gltf": model.text("b.bin"),
        "models/b.bin": model.data,
        "part.step": "ISO-10303-21;",
        "list": "mesh\n",
        "results": '{"schema":1,"file":{"path":"mesh"},"area":{"total":52}}\n',
    }.items():
        write(name, content)
    (tmp_path / "empty").mkdir()
    (tmp_path / "link").symlink_to("mesh")
    (tmp_path / "dangling").symlink_to("new")
    os.link(tmp_path / "models/b.bin", tmp_path / "blob")
    os.link(tmp_path / "models/a.obj", tmp_path / "twin")
    monkeypatch.chdir(tmp_path)


def refusal(tool, *arguments, **options):
    before = contents()
    message = tool.usage(*arguments, **options)
    assert contents() == before
    return message


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("stats modles -o results", "no mesh files were found at 'modles', so 'results' was left as it is"),
        ("stats *.obj *.stl -o results", "left as it is"),
        ("stats modles --shard 0/2 -o results", "left as it is"),
        ("stats modles --shard 1/2 -o results", "left as it is"),
        ("stats empty --shard 1/2 -o results", "left as it is"),
        ("check modles --expect area.total>0 -o results", "left as it is"),
        ("check empty --baseline results --update", "left as it is"),
        ("check empty --expect area.total>0 --shard 0/2", "nothing was checked"),
        ("stats --files-from list -o list", "also an input"),
        ("stats --files-from list -o link", "also an input"),
        ("stats mesh --shard 0/2 -o link", "also an input"),
        ("stats mesh --shard 1/2 -o link", "also an input"),
        ("stats models -o twin", "also an input"),
        ("stats . --include mesh -o mesh", "also an input"),
        ("stats mesh new -o new", "also an input"),
        ("stats models -o models/a.mtl", "needs"),
        ("stats models/b.gltf -o models/b.bin", "needs"),
        ("check models --expect area.total>0 --junit blob", "a file that 'models/b.gltf' needs"),
        ("check mesh --expect area.total>0 --junit new -o dangling", "is also the output"),
        ("stats mesh -o part.step", "extension"),
        ("check mesh --expect area.total>0 --junit link", "the JUnit file 'link' is also an input"),
        ("check --files-from list --expect area.total>0 --junit list", "also an input"),
        ("check mesh --expect area.total>0 --junit new -o ./new", "is also the output"),
        ("check mesh --baseline results --junit results", "also the baseline"),
        ("check mesh new --baseline new --update", "also an input"),
    ],
)
def test_a_slip_changes_no_file(tool, command, hint):
    assert hint in refusal(tool, *command.split())


@pytest.mark.parametrize(
    "command",
    [
        "stats - -o mesh",
        "stats --files-from - -o mesh",
        "check - --expect area.total>0 --junit mesh",
        "check models --baseline - -o mesh",
        "report - -o mesh",
    ],
)
def test_standard_input_is_an_input_too(tool, command):
    with open("mesh") as mesh:
        assert "is also" in refusal(tool, *command.split(), stdin=mesh)


def test_standard_output_is_an_output_too(tool):
    with open("results", "a") as results:
        done = subprocess.run(
            [tool.path, "check", "mesh", *RULE, "--junit", "results"], stdout=results, stderr=subprocess.PIPE
        )
    assert (done.returncode, b"also standard output" in done.stderr) == (2, True)


def test_what_loses_nothing_is_allowed(tool):
    tool.run("check", "mesh", *RULE, "-o", os.devnull, "--junit", os.devnull)
    tool.run("stats", "mesh", "gone", "-o", "results", status=2)
    assert len(Path("results").read_text().splitlines()) == 2
    tool.run("stats", "gone", "-o", "new", status=2)
    assert "unreadable" in Path("new").read_text()
    for _ in range(2):
        tool.run("stats", "models", "-o", "results.bin")
    for output_format in ("json", "csv", "table", "json"):
        tool.run(
            "stats",
            "models",
            "--include",
            "*.obj",
            "--include",
            "out",
            "--format",
            output_format,
            "-o",
            "models/out",
        )


def with_values(properties, values, corners=CORNERS):
    return ("vertex", vertices()[1] + properties, [(*corner, *values) for corner in corners])


@pytest.mark.parametrize(
    ("name", "content", "options", "loss"),
    [
        ("a.ply", ply("ascii", with_values(NORMALS, (0, 0, 1))), [], "normals of its points"),
        ("a.obj", obj(faces=[]) + "vn 0 0 1\n" * 8, [], "normals of its points"),
        (
            "a.ply",
            ply("ascii", with_values(NORMALS, (0, 0, 1)), faces(TRIANGLES[:2])),
            [],
            "normals of its points",
        ),
        (
            "a.ply",
            ply("ascii", with_values(["uchar red", "float s"], (9, 1)), faces(TRIANGLES)),
            [],
            "'red s'",
        ),
        (
            "a.ply",
            ply(
                "ascii",
                with_values(["float red", "float green", "float blue"], (0.1, 0, 1)),
                faces(TRIANGLES),
            ),
            [],
            "'red green blue'",
        ),
        ("a.ply", ply("ascii", vertices(), faces()), [], "polygons"),
        ("a.ply", ply("ascii", vertices(), faces([*TRIANGLES, (0, 1)])), [], "lines"),
        ("a.ply", ply("ascii", vertices(), faces(TRIANGLES), ("camera", ["float f"], [[1]])), [], "'camera'"),
        ("a.ply", ply("ascii", vertices(corners=CORNERS * 2), faces(TRIANGLES)), ["--weld"], "--weld"),
        ("a.ply", ply("binary_big_endian", vertices(), faces(TRIANGLES)) + b"more", [], "trailing_bytes"),
        ("a.obj", "g lid\n" + obj(), ["--reader", "tinyobjloader"], "UVs, groups"),
        ("a.obj", obj(faces=TRIANGLES[:2]) + "vn 0 0 1\n", [], "normals of its points"),
        (
            "a.ply",
            ply(
                "ascii",
                ("vertex", vertices()[1] + NORMALS, [(*each, 0, 0, each[2] // 4) for each in CORNERS]),
                faces(TRIANGLES[:2]),
            ),
            [],
            "normals of its points",
        ),
        ("a.obj", stl(), [], "its format, stl"),
        ("a.npy", obj(), [], "its format, obj"),
    ],
    ids=range(15),
)
def test_normals_never_replaces_its_input_with_less(tool, write, name, content, options, loss):
    write(name, content)
    assert loss in refusal(tool, "normals", name, *options, "-o", name)
    with open(name) as same:
        assert loss in refusal(tool, "normals", "-", *options, "-o", name, stdin=same)
    tool.run("normals", name, *options, "-o", "other-" + name)


def test_a_plain_ply_gains_normals_in_place_and_keeps_its_comments(tool, write):
    path = write("a.ply", ply("ascii", vertices(corners=[*CORNERS, (1, 1, 1)]), faces(TRIANGLES)))
    for weight in ("area", "angle"):
        tool.run("normals", path, "--weight", weight, "-o", path)
        assert_box(tool.stats(path))
        assert b"\ncomment end_header\n" in path.read_bytes()
    tool.run("export", path, "--field", "vertex.area", "-o", path)
    assert b"property double nx" in path.read_bytes()
    assert "'area'" in refusal(tool, "normals", path, "-o", path)
    tool.run("export", path, "--field", "vertex.area,vertex.normal", "-o", path)


@pytest.mark.parametrize("exists", [False, True])
def test_updates_side_by_side_keep_each_others_entries(tool, exists):
    names = [f"pipe-{index}" for index in range(6)]
    baseline = Path("results" if exists else "new")
    runs = []
    for name in names:
        os.mkfifo(name)
        command = [tool.path, "check", name, "--baseline", baseline, "--update"]
        # Once the pipe is open, that run has read the baseline.
        runs.append((subprocess.Popen(command, stdout=subprocess.DEVNULL), os.open(name, os.O_WRONLY)))
    for _, pipe in runs:
        os.write(pipe, obj().encode())
        os.close(pipe)
    assert [run.wait() for run, _ in runs] == [0] * len(names)
    entries = [json.loads(line)["file"]["path"] for line in baseline.read_text().splitlines()]
    assert sorted(entries) == ["mesh"] * exists + names


@pytest.mark.parametrize("call", ["fsync", "close"])
def test_a_failure_that_the_disk_reports_late(tool, write, call):
    failing = {**os.environ, "LD_PRELOAD": str(FAILING_DISK), "FAILING_CALL": call}
    assert b"quota" in tool.run("stats", "mesh", "-o", "new", env=failing, status=2).stderr
    assert b"quota" in tool.run("check", "mesh", *RULE, "-o", "new", env=failing, status=2).stderr
    write("old.npy", "old")
    before = contents()
    for command in ("normals mesh -o old.npy", "check models --baseline results --update"):
        assert b"quota" in tool.run(*command.split(), env=failing, status=2).stderr
    assert contents() == before


@pytest.mark.parametrize("extension", ["npy", "csv", "ply"])
def test_more_samples_than_the_disk_can_hold_are_refused_at_once(tool, extension):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    done = tool.run(
        "sample", "mesh", "-n", str(10**12), "-o", f"a.{extension}", status=2, preexec_fn=limit_file_size
    )
    assert b" TB, over the limit of the disk's free space" in done.stderr


def test_a_normal_that_goes_on_over_lines_is_replaced_whole(tool, write):
    corners = "v 0 0 \\\n0\nv 1 0 0\nv 0 1 0\n"
    path = write("a.obj", corners + "vn 1 \\\n  0 0 # old\nf 1//1 2//1 3//1\n")
    tool.run("normals", path, "--per", "triangle", "-o", path)
    assert path.read_text() == corners + "# old\nvn 0 0 1\nf 1//1 2//1 3//1\n"


@pytest.mark.parametrize(
    "line",
    [
        "inspect cut.stl cut.stl",
        "inspect cut.stl --format csv",
        "inspect cut.stl --unit mm --mass 1 --format urdf",
        "check cut.stl --for print --format table",
        "stats cut.stl --format csv --columns area.total",
        "convert cut.stl -o out.obj",
    ],
)
def test_an_output_without_warnings_leaves_a_loss_to_standard_error(tool, write, tmp_path, line):
    tool.run("convert", write("box.obj", obj()), "-o", tmp_path / "whole.stl", "--ascii")
    write("cut.stl", (tmp_path / "whole.stl").read_text().split("endsolid")[0])
    assert b"endsolid" in tool.run(*line.split(), cwd=tmp_path).stderr
