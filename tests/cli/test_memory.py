"""`stats` of meshes that are larger than the memory that it may use."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, obj

MAKE_TORUS = str(Path(os.environ.get("MESHGAUGE_MAKE_TORUS", "tools/bench/make_torus")).absolute())
SMALL = ("--memory", "64M", "--threads", "2", "--device", "cpu")
needs_plain_memory = pytest.mark.skipif(
    "MESHGAUGE_SANITIZED" in os.environ, reason="a sanitizer takes its own"
)


@pytest.fixture(scope="module")
def torus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tori")

    def make(triangles, style):
        path = folder / f"{style}-{triangles}"
        if not path.exists():
            with path.open("wb") as file:
                subprocess.run([MAKE_TORUS, str(triangles), style], stdout=file, check=True)
        return path

    yield make
    for path in folder.iterdir():
        path.unlink()


@pytest.fixture
def spill_folder(tmp_path, monkeypatch):
    folder = tmp_path / "spill"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def peak_bytes(tool, *arguments):
    with subprocess.Popen([tool.path, "stats", *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss << 10


@pytest.mark.parametrize(
    ("triangles", "style"), [(1_000_000, "attributes"), (700_000, "stl"), (1_600_000, "ply")]
)
def test_a_spilled_report_has_the_same_bytes(tool, torus, spill_folder, triangles, style):
    mesh = torus(triangles, style)
    whole = tool.run("stats", mesh).stdout
    assert json.loads(whole)["topology"]["genus"] == 1
    assert tool.run("stats", mesh, *SMALL).stdout == whole
    assert not list(spill_folder.iterdir())


def test_duplicates_are_counted_across_buckets(tool, torus, spill_folder, tmp_path):
    once = torus(1_600_000, "plain")
    counts = tool.stats(once, "--only", "counts")["counts"]
    twice = tmp_path / "twice.obj"
    twice.write_bytes(2 * once.read_bytes())
    topology = tool.stats(twice, "--only", "topology", *SMALL)["topology"]
    assert (topology["duplicate_vertices"], topology["duplicate_triangles"]) == (
        counts["vertices"],
        counts["triangles"],
    )
    assert tool.stats(twice, "--only", "counts", "--weld", *SMALL)["counts"]["vertices"] == counts["vertices"]
    twice.unlink()


@needs_plain_memory
def test_it_takes_far_less_memory(tool, torus, spill_folder):
    mesh = torus(4_000_000, "stl")
    assert peak_bytes(tool, mesh, *SMALL) < peak_bytes(tool, mesh, "--device", "cpu") / 2


@needs_plain_memory
def test_it_finds_the_limit_by_itself(tool, torus, spill_folder):
    def limit_data():
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    arguments = ("stats", torus(4_000_000, "stl"), "--threads", "2")
    assert tool.run(*arguments, preexec_fn=limit_data).stdout == tool.run(*arguments).stdout


def test_a_kill_leaves_nothing_behind(tool, torus, spill_folder):
    def has_spilled(process):
        try:
            return any(
                str(spill_folder) in os.readlink(each) for each in Path(f"/proc/{process.pid}/fd").iterdir()
            )
        except FileNotFoundError:
            return False

    command = [tool.path, "stats", torus(700_000, "stl"), *SMALL]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not has_spilled(process):
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not list(spill_folder.iterdir())


def test_a_folder_without_room_is_named(tool, torus, spill_folder):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    error = tool.error(torus(700_000, "stl"), *SMALL, preexec_fn=limit_files)
    assert error["code"] == "out_of_memory"
    assert str(spill_folder) in error["message"]


def test_a_mesh_that_fits_needs_no_disk(tool, torus, spill_folder):
    spill_folder.rmdir()
    assert tool.stats(torus(700_000, "stl"), "--memory", "160M", "--device", "cpu")["topology"]["watertight"]


@pytest.mark.parametrize("words", [("stats", "--with", "solid"), ("inspect",), ("repair", "-o", "out.stl")])
def test_other_work_says_that_it_needs_the_memory(tool, torus, tmp_path, words):
    done = tool.run(*words, torus(700_000, "stl"), *SMALL, status=2, cwd=tmp_path)
    assert b"needs more than the 64 MiB" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_scattered_mesh_is_refused_by_name(tool, torus, spill_folder):
    assert "scattered" in tool.error(torus(2_400_000, "shuffled"), *SMALL)["message"]


@pytest.mark.parametrize("size", ["64M", "64m", "64MB", "0.5GiB", "1T", "67108864"])
def test_sizes_as_people_type_them(tool, size):
    assert tool.stats("-", "--memory", size, input=obj().encode())["area"]["total"] == 52


@pytest.mark.parametrize("size", ["256", "63M", "M", "-1G", "1X", "1GG", ""])
def test_a_bad_size_is_refused(tool, size):
    assert "at least 64M" in tool.usage("stats", "-", "--memory", size)


def test_uniting_keeps_to_the_limit(tool, write, tmp_path):
    """Each of 150 bars crosses 150 others, and the exact points of the cuts take the memory."""
    bars = [[(x * 150, 2 * bar + y / 3, z) for x, y, z in CORNERS] for bar in range(150)]
    bars += [[(2 * bar + x / 2, y * 100, z + 1) for x, y, z in CORNERS] for bar in range(150)]
    faces = [[8 * bar + index for index in quad] for bar in range(300) for quad in QUADS]
    path = write("a.obj", obj([corner for bar in bars for corner in bar], faces))
    done = tool.run("repair", path, "--unite", "-o", tmp_path / "b.obj", *SMALL, status=2, timeout=600)
    assert "64 MiB" in json.loads(done.stdout)["error"]["message"]
