"""Outputs that belong together replace the old ones together, or not at all."""

import json
import resource
import subprocess
import time
from pathlib import Path

import pytest
from robots import link, mesh, robot, shape
from shapes import CORNERS, QUADS, boxes_at, obj, torus

pytestmark = pytest.mark.usefixtures("own_folder")


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def contents():
    return {path: path.read_bytes() for path in Path("out").iterdir()}


def small_then_large(scale):
    """Two components, of which only the first fits in 2,000 bytes."""
    corners, quads = torus(30, 20)
    box = [(scale * x + 5, y, z) for x, y, z in CORNERS]
    return obj(box + corners, QUADS + [[8 + index for index in quad] for quad in quads])


@pytest.mark.parametrize(
    "line", ["convert in.obj -o out/a.stl --split component", "robot in.urdf -o out/a.urdf --collision box"]
)
def test_a_full_disk_leaves_the_old_set(tool, write, line):
    def write_inputs(scale):
        write("in.obj", small_then_large(scale))
        write("box.obj", obj([(scale * x, y, z) for x, y, z in CORNERS]))
        write("in.urdf", robot(link("base", shape(mesh("box.obj")), shape(mesh("in.obj")))))

    Path("out").mkdir()
    write_inputs(1)
    tool.run(*line.split())
    before = contents()
    write_inputs(2)
    tool.run(*line.split(), status=2, preexec_fn=limited(resource.RLIMIT_FSIZE, 2000))
    assert contents() == before
    tool.run(*line.split())
    assert all(
        content != before[path]
        for path, content in contents().items()
        if path.suffix == ".stl" and len(content) < 2000
    )


def test_more_parts_than_files_may_be_open(tool, write):
    write("in.obj", boxes_at(*((5 * number, 0, 0) for number in range(100))))
    Path("out").mkdir()
    tool.run(
        "convert",
        "in.obj",
        "-o",
        "out/a.stl",
        "--split",
        "component",
        preexec_fn=limited(resource.RLIMIT_NOFILE, 32),
    )
    assert [len(content) for content in contents().values()] == 100 * [84 + 12 * 50]


def test_a_full_disk_leaves_the_old_groups_of_duplicates(tool, write):
    for number in range(6):
        write(f"in/{number}.obj", obj())
    old = write("out/groups.jsonl", "{}\n")
    tool.run("duplicates", "in", "-o", old, status=2, preexec_fn=limited(resource.RLIMIT_FSIZE, 100))
    assert contents() == {Path("out/groups.jsonl"): b"{}\n"}


def test_parts_of_an_earlier_run_are_pointed_out(tool, write):
    def warnings_for(*offsets):
        write("in.obj", boxes_at(*offsets))
        record = json.loads(tool.run("collision", "in.obj", "-o", "a.stl", "--split").stdout)
        return [each["code"] for each in record["warnings"]]

    assert "stale_parts" not in warnings_for((0, 0, 0), (9, 0, 0))
    assert "stale_parts" in warnings_for((0, 0, 0))


@pytest.mark.parametrize("awaited", [".meshgauge-*", "a-*"])
def test_a_stopped_run_leaves_a_whole_set_or_none(tool, write, awaited):
    """With so few descriptors, the parts get temporary names."""
    write("in.obj", boxes_at(*((3 * number, 0, 0) for number in range(600))))
    Path("out").mkdir()
    command = [tool.path, "convert", "in.obj", "-o", "out/a.stl", "--split", "component"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=limited(resource.RLIMIT_NOFILE, 64)
    ) as process:
        while process.poll() is None and not any(Path("out").glob(awaited)):
            time.sleep(0.001)
        process.terminate()
    names = [path.name for path in Path("out").iterdir()]
    assert len(names) in (0, 600)
    assert not [name for name in names if name.startswith(".")]
