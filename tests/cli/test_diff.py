"""diff of point clouds, and of two folders."""

import json
import math
from pathlib import Path

import pytest
from arrays import npy
from shapes import CORNERS, QUADS, boxes, obj, scaled_box, words

pytestmark = pytest.mark.usefixtures("own_folder")
SCAN = [(1, 1, 4.25), (1, 2, 3.5), (0, 0, 0)]


@pytest.fixture
def diff(tool, write):
    write("box.obj", obj())

    def run(line, status):
        done = tool.run("diff", *line.split(), status=status)
        return [json.loads(each) for each in done.stdout.splitlines()], done.stderr.decode()

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("scan.obj", obj(SCAN, [])),
        ("scan.xyz", "\n".join(map(words, SCAN))),
        ("scan.npy", npy(sum(SCAN, ()), (3, 3))),
    ],
    ids=["obj", "xyz", "npy"],
)
def test_a_scan_is_held_against_its_model(diff, write, name, content):
    write(name, content)
    [record], _ = diff(f"{name} box.obj --one-way --max-distance 0.51 --heatmap heat.ply", 0)
    way = record["a_to_b"]
    assert [way["lower"], way["upper"], way["mean"], way["rms"]] == pytest.approx(
        [0.5, 0.5, 0.25, math.sqrt(0.3125 / 3)]
    )
    assert (way["at"], record["b_to_a"], record["chamfer"]) == ([1, 2, 3.5], None, None)
    assert b"element vertex 3\n" in Path("heat.ply").read_bytes()
    [record], said = diff(f"box.obj {name} --max-distance 0.51", 1)
    assert record["b_to_a"] == way
    assert "all within 0.5 of the surface" in said


def test_the_surface_is_farthest_from_its_corners_in_the_middle_of_a_face(diff, write):
    write("corners.obj", obj(CORNERS, []))
    [record], _ = diff("box.obj corners.obj", 1)
    assert record["hausdorff"]["lower"] <= 2.5 <= record["hausdorff"]["upper"] <= 2.501


def test_two_clouds_are_identical_only_with_the_same_points(diff, write):
    write("a.obj", obj(SCAN, []))
    write("b.obj", obj(SCAN[::-1], []))
    write("c.obj", obj([*SCAN[:2], (0, 0, -3)], []))
    assert diff("a.obj b.obj", 0)[0][0]["identical"]
    [record], _ = diff("a.obj c.obj", 1)
    assert (record["hausdorff"]["upper"], record["chamfer"]) == pytest.approx((3, 2))


def test_repeated_points_count_in_the_mean_and_are_searched_once(diff, write):
    """Searching each of them for each would take minutes, and end in the warning inexact_mean."""
    write("a.xyz", "0 0 0\n" * 99_999 + "5 0 0\n")
    write("b.xyz", "1 2 2\n" * 99_999 + "5 0 0\n")
    [record], _ = diff("a.xyz b.xyz --picture out.png --size 64", 1)
    assert (record["hausdorff"]["upper"], record["a_to_b"]["mean"]) == pytest.approx((3, 3 * 0.99999))
    assert record["warnings"] == []


def test_a_mesh_may_still_have_the_name_of_a_table(diff, write):
    write("box.txt", "# a box\n" + obj())
    assert diff("box.txt box.obj", 0)[0][0]["identical"]


@pytest.fixture
def folders(tool, write):
    for side in "ab":
        write(f"{side}/deep/same.obj", obj())
        write(f"{side}/only-{side}.obj", obj())
    write("a/grown.obj", obj())
    write("b/grown.obj", scaled_box(1.5))
    write("a/other-format.obj", boxes((1, (1, 0, 0))))
    tool.run("convert", "a/other-format.obj", "-o", "b/other-format.stl")


def test_two_folders_are_paired_by_name(diff, folders):
    records, said = diff("a b/ --max-distance 0.1", 1)
    assert [
        (each["a"] and each["a"]["path"], each["b"] and each["b"]["path"], each["passed"]) for each in records
    ] == [
        ("a/deep/same.obj", "b/deep/same.obj", True),
        ("a/grown.obj", "b/grown.obj", False),
        ("a/only-a.obj", None, False),
        ("a/other-format.obj", "b/other-format.stl", True),
        (None, "b/only-b.obj", False),
    ]
    assert "b/only-b.obj has no partner in a" in said
    [alone], _ = diff("a/grown.obj b/grown.obj --max-distance 0.1", 1)
    assert records[1] == {**alone, "file": {"path": "a/grown.obj"}}
    assert len(diff("a b --exclude only-* --exclude grown.obj", 0)[0]) == 2


def test_an_inside_out_copy_fails_unless_that_is_ignored(diff, write):
    write("a.obj", obj())
    write("b.obj", obj(faces=[quad[::-1] for quad in QUADS]))
    [record], said = diff("a.obj b.obj --max-distance 1%", 1)
    assert record["differences"] == ["orientation"]
    assert "the opposite way" in said
    assert diff("a.obj b.obj --max-distance 1% --ignore orientation", 0)[0][0]["differences"] == []


def test_a_broken_partner_is_named_and_a_run_can_be_resumed(diff, folders, write):
    write("b/deep/same.obj", "v x\n")
    _, said = diff("a b -o out.jsonl --resume", 2)
    assert said.startswith("b/deep/same.obj:1: ")
    whole = Path("out.jsonl").read_text()
    write("out.jsonl", whole[: whole.index("only-a")])
    assert "--resume" in diff("a b -o out.jsonl --resume --max-distance 9", 2)[1]
    diff("a b -o out.jsonl --resume", 2)
    assert Path("out.jsonl").read_text() == whole


def test_folders_without_meshes_are_no_pass(diff):
    Path("empty").mkdir()
    assert "no mesh files" in diff("empty empty", 2)[1]
    assert "no folder 'nowhere'" in diff("empty nowhere", 2)[1]


def test_a_cloud_on_the_surface_is_told_what_it_needs(diff, write):
    write("on.xyz", "0 0 0\n1 1 0\n")
    assert "only with --max-distance" in diff("on.xyz box.obj --one-way", 1)[1]
    write("off.xyz", "0 0 -1\n1 1 0\n")
    assert "--one-way" not in diff("off.xyz box.obj --one-way --max-distance 0.1", 1)[1]
