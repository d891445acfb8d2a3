"""The Python package on the host. ./dev test-peers runs it."""

import copy
import gc
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import meshgauge
import numpy as np
import pytest
from PIL import Image
from shapes import CORNERS, TRIANGLES, boxes, obj, torus

TOOL = os.environ["MESHGAUGE_TOOL"]
BRACKET = "examples/bracket.obj"
POINTS = np.array([(1, 1.5, 2), (1, 1.5, 6.5), (-3, -4, 2), (2, 3, 4)])
DISTANCES = [-1, 2.5, 5, 0]


def printed(*arguments):
    done = subprocess.run([TOOL, *map(str, arguments)], capture_output=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def box():
    return meshgauge.Mesh(CORNERS, TRIANGLES)


def test_records_are_the_commands(tmp_path):
    mesh = meshgauge.load(Path(BRACKET), unit="mm")
    options = ["--unit", "mm", "--density", "1240"]
    assert [mesh.stats(with_=["hull"], density=1240, percentiles=True)] == printed(
        "stats", BRACKET, "--with", "hull", "--percentiles", *options
    )
    assert [mesh.inspect(for_="print", density=1240)] == printed(
        "inspect", BRACKET, "--for", "print", "--format", "json", *options
    )
    assert [meshgauge.diff(BRACKET, meshgauge.load("data/box.obj"), max_distance="1%")] == printed(
        "diff", BRACKET, "data/box.obj", "--max-distance", "1%"
    )
    assert meshgauge.__version__ in subprocess.check_output([TOOL, "--version"], text=True)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("sample -n 99 --seed 4", lambda mesh: mesh.sample(99, seed=4)),
        (
            "sample -n 99 --space near --sigma 2% --field sdf,inside,triangle --normalize box --dtype float32",
            lambda mesh: mesh.sample(
                np.int64(99),
                space="near",
                sigma="2%",
                fields=["sdf", "inside", "triangle"],
                normalize="box",
                dtype=np.float32,
            ),
        ),
        ("grid -n 7 --padding 0 --field closest", lambda mesh: mesh.grid(7, padding=0, fields="closest")),
    ],
)
def test_arrays_are_the_commands(tmp_path, line, call):
    printed(*line.split(), BRACKET, "-o", tmp_path / "out.npz")
    expected, arrays = np.load(tmp_path / "out.npz"), call(meshgauge.load(BRACKET))
    assert list(arrays) == list(expected)
    for name, array in arrays.items():
        np.testing.assert_array_equal(array, expected[name], strict=True)


@pytest.mark.parametrize("name", ["out.stl", "out.obj", "out.glb", "out.3mf"])
@pytest.mark.parametrize(
    "source", [BRACKET, "tests/cases/touching-boxes.obj", "tests/solids/touching-edge.obj"]
)
def test_a_repaired_mesh_is_saved_as_the_command_writes_it(tmp_path, source, name):
    (tmp_path / "theirs").mkdir()
    [record] = printed("repair", source, "-o", tmp_path / "theirs" / name)
    mended = meshgauge.load(source).repair()
    mended.save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes()
    assert mended.repairs["before"] == record["before"]
    assert mended.stats()["topology"]["watertight"]


def test_overlapping_bodies_are_united(write, tmp_path):
    united = meshgauge.load(write("a.obj", boxes((1, (0, 0, 0)), (1, (1, 1, 1))))).repair(unite=True)
    assert united.stats()["volume"]["enclosed"] == pytest.approx(42)
    united.save(tmp_path / "b.stl")
    assert meshgauge.load(tmp_path / "b.stl").stats()["volume"]["enclosed"] == pytest.approx(42)


def test_a_mesh_of_arrays_can_be_remeshed_weighed_and_saved(box, tmp_path):
    assert box.stats(only="solid", unit="m", density=10)["solid"]["mass"] == pytest.approx(240)
    assert box.inspect(for_="training")["passed"]
    assert box.repair(remesh=40).stats()["volume"]["enclosed"] == pytest.approx(24, rel=0.01)
    assert box.save(tmp_path / "box.ply", ascii=True) == []
    assert meshgauge.diff(box, tmp_path / "box.ply")["identical"]
    assert meshgauge.diff(meshgauge.Mesh(POINTS), box, one_way=True)["hausdorff"]["upper"] == pytest.approx(5)


class Foreign:
    """An array of some other library."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize(
    "change",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        Foreign,
        lambda rows: rows.astype(rows.dtype.newbyteorder()),
        lambda rows: rows.astype(f"{rows.dtype.kind}2"),
        lambda rows: rows.astype(f"{rows.dtype.kind}4"),
        lambda rows: np.hstack([rows, rows])[:, 3:],
        lambda rows: rows[::-1].copy()[::-1],
        lambda rows: np.frombuffer(b"?" + rows.tobytes(), rows.dtype, offset=1).reshape(-1, 3),
    ],
)
def test_any_layout_gives_the_same(change):
    mesh = meshgauge.Mesh(change(np.array(CORNERS, float)), change(np.array(TRIANGLES)))
    assert mesh.query(change(POINTS))["sdf"].tolist() == DISTANCES


def test_a_mesh_follows_its_arrays_unless_it_copied_them():
    vertices, triangles = np.array(CORNERS, float), np.array(TRIANGLES, np.int32)
    shared, copied = meshgauge.Mesh(vertices, triangles), meshgauge.Mesh(vertices, triangles, copy=True)
    assert shared.vertices is vertices
    assert shared._surface.on()[0]["vertices"][0] == vertices.ctypes.data
    assert shared.query(POINTS)["sdf"][1] == 2.5
    vertices *= 1.5
    assert (shared.query(POINTS)["sdf"][1], copied.query(POINTS)["sdf"][1]) == (0.5, 2.5)
    triangles[3, 1] = 8
    with pytest.raises(meshgauge.Error, match="triangle 3"):
        shared.stats()


def test_a_files_arrays_are_views_that_outlive_it():
    mesh = meshgauge.load("tests/cases/clean-box.obj")
    vertices, triangles = mesh.vertices, mesh.triangles
    assert np.shares_memory(vertices, mesh.vertices)
    assert not vertices.flags.writeable
    del mesh
    gc.collect()
    assert (
        meshgauge.Mesh(vertices, triangles).stats()["area"]
        == printed("stats", "tests/cases/clean-box.obj")[0]["area"]
    )


@pytest.mark.parametrize(
    ("call", "code", "message"),
    [
        (lambda box: box.query(POINTS.T), "usage", r"points must have the shape \(N, 3\), not \(3, 4\)"),
        (lambda box: box.query(POINTS.astype(complex)), "usage", "not complex128"),
        (lambda box: box.query([[1, 2, 3], [1, 2]]), "usage", "no array of numbers"),
        (lambda box: box.query(np.ma.masked_greater(POINTS, 6)), "usage", "masked"),
        (lambda box: box.query([[0, 0, 0], [0, np.nan, 0]]), "bad_number", "point 1 is NaN"),
        (lambda box: box.sample(-1), "usage", "-1"),
        (lambda box: box.sample(1, sigma=1), "usage", "^sigma applies only to space near"),
        (lambda box: box.sample(1, fields=["sfd"]), "usage", "did you mean 'sdf'"),
        (lambda box: box.grid((4, 4, 8)), "usage", "n: .* 3"),
        (lambda box: box.sample(1, space="near", sigma=[1, 2]), "usage", "sigma"),
        (lambda box: box.grid(2, dtype=int), "usage", "int64"),
        (lambda box: box.stats(min_wal=1), "usage", "did you mean 'min_wall'"),
        (lambda box: box.save("out.step"), "usage", "must end in"),
        (lambda box: meshgauge.Mesh(CORNERS, POINTS), "usage", "triangles must hold integers"),
        (lambda box: meshgauge.Mesh(CORNERS, [(0, 1, -1)]), "bad_index", "triangle 0"),
        (lambda box: meshgauge.Mesh(CORNERS, [(0, 1, 2)]).grid(2), "empty", "encloses nothing"),
        (lambda box: meshgauge.load("--help"), "unreadable", "^--help: "),
        (lambda box: meshgauge.stats("data", with_="sold"), "usage", "sold"),
    ],
)
def test_failures_have_a_code_and_a_cause(box, call, code, message):
    with pytest.raises(meshgauge.Error, match=message) as caught:
        call(box)
    assert caught.value.code == code


def test_an_error_names_its_line_and_can_be_pickled(write):
    path = write(os.fsdecode(b"caf\xe9.obj"), "v 0 0 0\nv x 0 0\n")
    with pytest.raises(meshgauge.Error, match="obj:2: 'x' is not a number") as caught:
        meshgauge.load(path)
    assert vars(pickle.loads(pickle.dumps(caught.value))) == vars(caught.value)
    assert caught.value.line == 2


def test_saving_over_its_own_file_loses_nothing(write):
    path = write("lines.obj", obj() + "l 1 2\n")
    with pytest.raises(meshgauge.Error, match="would lose"):
        meshgauge.load(path).save(path)
    assert path.read_text().endswith("l 1 2\n")


@pytest.mark.parametrize(
    ("text", "change", "loss"),
    [
        (obj(), lambda path: meshgauge.load(path).repair(remesh=8), "its triangles"),
        (obj(), lambda path: meshgauge.load(path, reader="tinyobjloader"), "native reader"),
        (obj() + "curv 0 1 1 2\n", lambda path: meshgauge.load(path).repair(), "free_form"),
    ],
)
def test_saving_refuses_to_replace_what_the_command_does(write, text, change, loss):
    path = write("box.obj", text)
    with pytest.raises(meshgauge.Error, match=f"would lose .*{loss}"):
        change(path).save(path)
    assert path.read_text() == text


def test_a_text_file_stays_one_and_remeshing_tells_what_it_drops(box, write, tmp_path):
    path = tmp_path / "box.stl"
    box.save(path, ascii=True)
    meshgauge.load(path).save(path)
    assert b"facet normal" in path.read_bytes()
    meshgauge.load(path).save(path, ascii=False)
    assert path.stat().st_size == 84 + 50 * 12
    named = meshgauge.load(write("named.obj", "g lid\n" + obj()))
    assert [each["code"] for each in named.repair(remesh=8).save(tmp_path / "out.obj")] == ["dropped"]


def test_copies_keep_the_number_of_threads():
    mesh = meshgauge.Mesh(CORNERS, TRIANGLES, threads=1)
    for another in (copy.copy(mesh), copy.deepcopy(mesh), pickle.loads(pickle.dumps(mesh))):
        assert another.__reduce__()[0].keywords == {"threads": 1}


def test_a_collection_streams_in_order_and_can_be_left(write):
    assert list(meshgauge.stats(["tests/cases", Path("missing.obj")])) == printed(
        "stats", "tests/cases", "missing.obj"
    )
    assert [each["file"]["path"] for each in meshgauge.stats("data", where="counts.triangles>12")] == [
        "data/torus.obj"
    ]
    assert list(meshgauge.stats([])) == []
    threads = len(os.listdir("/proc/self/task"))
    reports = meshgauge.stats(["data/torus.obj"] * 50_000, with_="all")
    assert "solid" in next(reports)
    reports.close()
    assert len(os.listdir("/proc/self/task")) == threads
    with pytest.warns(meshgauge.MeshWarning, match="1 Blender"):
        meshgauge.stats(write("parts/a.blend", "BLENDER").parent)


def test_the_gil_is_released_and_ctrl_c_stops_long_work():
    vertices, quads = torus(200, 100)
    mesh = meshgauge.Mesh(vertices, [each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))])
    expected = mesh.query(POINTS)["sdf"]
    # This thread can't run while the GIL is held, and the grid would take many minutes.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        mesh.grid(1000, fields="inside")
    np.testing.assert_array_equal(mesh.query(POINTS)["sdf"], expected)


def test_threads_take_turns_on_one_mesh():
    mesh, results = meshgauge.load(BRACKET), []
    threads = [
        threading.Thread(target=lambda: results.append(mesh.grid(20)["sdf"].tobytes())) for _ in range(4)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert results == [meshgauge.load(BRACKET).grid(20)["sdf"].tobytes()] * 4


def test_a_pickle_gives_the_same_mesh(box):
    for mesh in (box, meshgauge.load(BRACKET, unit="mm", to="m"), meshgauge.load(BRACKET).repair()):
        assert pickle.loads(pickle.dumps(mesh)).stats() | {"file": None} == mesh.stats() | {"file": None}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_uses_its_parents_mesh_and_is_told_about_the_gpu():
    mesh = meshgauge.load(BRACKET)
    expected = mesh.grid(30)["sdf"].tobytes()
    answers = multiprocessing.get_context("fork").SimpleQueue()

    def work():
        answers.put(mesh.grid(30)["sdf"].tobytes() == expected)
        try:
            answers.put(meshgauge.load(BRACKET, device="gpu:99"))
        except meshgauge.Error as error:
            answers.put(str(error))

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    assert (child.exitcode, answers.get()) == (0, True)
    assert "'spawn'" in answers.get()


def test_it_imports_nothing_but_numpy_and_the_standard_library():
    script = "import sys, numpy; old = set(sys.modules); import meshgauge; print(*set(sys.modules) - old)"
    added = {
        name.partition(".")[0]
        for name in subprocess.check_output([sys.executable, "-c", script], text=True).split()
    }
    assert added - sys.stdlib_module_names == {"meshgauge"}


def test_simplifying_is_the_commands(tmp_path):
    printed("simplify", "data/torus.obj", "--triangles", "40%", "-o", tmp_path / "theirs.obj")
    small = meshgauge.load("data/torus.obj").simplify(triangles="40%")
    assert small.simplification["after"]["triangles"] == 230
    assert meshgauge.diff(small, tmp_path / "theirs.obj")["identical"]
    with pytest.warns(meshgauge.MeshWarning, match="still has"):
        small.simplify(triangles=4)


def test_views_are_the_commands(tmp_path):
    printed("render", BRACKET, "--views", "3", "--size", "40x24", "--maps", "depth,mask", "-o", tmp_path)
    views = meshgauge.load(BRACKET).views(3, size=(40, 24), maps=["depth", "mask"])
    assert views["transforms"] == json.loads((tmp_path / "transforms.json").read_text())
    np.testing.assert_array_equal(
        views["color"][2], np.asarray(Image.open(tmp_path / "002.png")), strict=True
    )
    np.testing.assert_array_equal(views["depth"][1], np.load(tmp_path / "001_depth.npy"), strict=True)
    np.testing.assert_array_equal(views["mask"] > 0, views["depth"] > 0)
    assert meshgauge.load(BRACKET).render(size=(40, 24), background="transparent").shape == (24, 40, 4)


def test_a_picture_is_the_commands(tmp_path):
    printed(
        "render",
        BRACKET,
        "--show",
        "defects",
        "--size",
        "320x240",
        "--up",
        "z",
        "-o",
        tmp_path / "theirs.png",
    )
    pixels = meshgauge.load(BRACKET).render(tmp_path / "own.png", show="defects", size=(320, 240), up="z")
    assert (tmp_path / "own.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()
    np.testing.assert_array_equal(pixels, np.asarray(Image.open(tmp_path / "theirs.png")), strict=True)


BUSY_THREAD = """
import os, threading, time, meshgauge
mesh = meshgauge.load("data/torus.obj")
def work():
    while True:
        mesh.grid(24)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""


def test_python_can_end_while_a_daemon_thread_is_in_a_call():
    assert subprocess.run([sys.executable, "-c", BUSY_THREAD], timeout=60).returncode == 0


def test_a_fork_waits_for_another_threads_call():
    fork = (
        "if os.fork() == 0: import signal; signal.alarm(30); os._exit(len(mesh.sample(7)['points']))\n"
        "print(os.waitstatus_to_exitcode(os.wait()[1]))"
    )
    assert subprocess.check_output([sys.executable, "-c", BUSY_THREAD + fork], timeout=60) == b"7\n"


def test_a_copy_does_not_read_the_file_again(tmp_path):
    path = tmp_path / "mesh.obj"
    path.write_text(obj())
    mesh = meshgauge.load(path)
    path.unlink()
    assert copy.deepcopy(mesh).stats()["area"]["total"] == 52


def test_arrays_serve_as_numbers_and_as_clouds(box):
    assert (box.sample(np.array(2), seed=np.array(3))["points"] == box.sample(2, seed=3)["points"]).all()
    assert meshgauge.diff([[0, 0, -2]], box, one_way=True)["hausdorff"]["lower"] == pytest.approx(2)


def test_a_moved_copy_is_aligned_and_found_as_a_duplicate(tmp_path):
    (tmp_path / "a.obj").write_text(obj())
    (tmp_path / "b.obj").write_text(boxes((2, (5, 0, 0))))
    record = meshgauge.diff(tmp_path / "a.obj", tmp_path / "b.obj", align="similar")
    assert (record["passed"], record["alignment"]["scale"]) == (True, pytest.approx(0.5))
    assert meshgauge.duplicates(tmp_path) == printed("duplicates", tmp_path) != []
    (tmp_path / "c.obj").write_text("v x\n")
    with pytest.warns(meshgauge.MeshWarning, match="c.obj"):
        assert meshgauge.duplicates(tmp_path, align="rigid") == []
