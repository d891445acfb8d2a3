"""normals, export, sample and the heatmap, read back by NumPy and trimesh, and held against libigl."""

import os
import re
import resource

import igl
import numpy as np
import pytest
import trimesh
from shapes import CORNERS, assert_box, obj, torus

BOX = "data/box.obj"


@pytest.fixture
def lumpy(write):
    corners, quads = torus(150, 70)
    positions = np.array(corners) + np.random.default_rng(1).uniform(0, 0.004, (len(corners), 3))
    triangles = np.array([each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))])
    return write("lumpy.obj", obj(positions.tolist(), triangles.tolist())), positions, triangles


def ply_element(path, name):
    return trimesh.load(path, process=False).metadata["_ply_raw"][name]["data"]


@pytest.mark.parametrize("weight", ["area", "angle", "uniform"])
def test_vertex_normals_agree_with_libigl_in_each_format(tool, lumpy, tmp_path, weight):
    path, positions, triangles = lumpy
    expected = igl.per_vertex_normals(
        positions, triangles, getattr(igl, f"PER_VERTEX_NORMALS_WEIGHTING_TYPE_{weight.upper()}")
    )
    for extension in ("npy", "csv", "ply", "obj"):
        tool.run("normals", path, "--weight", weight, "-o", tmp_path / f"n.{extension}")
    normals = np.load(tmp_path / "n.npy")
    assert np.abs(normals - expected).max() < 1e-12
    assert np.array_equal(np.loadtxt(tmp_path / "n.csv", delimiter=",", skiprows=1), normals)
    for extension in ("ply", "obj"):
        mesh = trimesh.load(tmp_path / f"n.{extension}", process=False)
        assert np.array_equal(mesh.vertices, positions)
        assert np.array_equal(mesh.faces, triangles)
        assert np.abs(mesh.vertex_normals - normals).max() < 1e-15


def test_exported_fields_agree_with_libigl_and_trimesh(tool, lumpy, tmp_path):
    path, positions, triangles = lumpy

    def export(*fields):
        tool.run("export", path, *(f"--field={each}" for each in fields), "-o", tmp_path / "f.npy")
        return np.load(tmp_path / "f.npy")

    mesh = trimesh.Trimesh(positions, triangles, process=False)
    assert export("triangle.indices").dtype == np.int32
    assert np.array_equal(export("triangle.indices"), triangles)
    assert np.allclose(
        export("triangle.normal", "triangle.area", "triangle.probability"),
        np.c_[mesh.face_normals, mesh.area_faces, mesh.area_faces / mesh.area],
        1e-10,
        1e-14,
    )
    longest = igl.edge_lengths(positions, triangles).max(axis=1)
    assert np.allclose(
        export("triangle.aspect_ratio"), longest / (2 * 3**0.5 * igl.inradius(positions, triangles)), 1e-9
    )
    areas = igl.massmatrix(positions, triangles, igl.MASSMATRIX_TYPE_BARYCENTRIC).diagonal()
    assert np.allclose(
        export("vertex.position", "vertex.area", "vertex.curvature"),
        np.c_[positions, areas, igl.gaussian_curvature(positions, triangles)],
        1e-10,
        1e-12,
    )


ORIGINAL = (
    "# kept\r\nmtllib a.mtl\r\nv 0.00 0 0 1 0.5 0\r\nv 2e0 0 0\r\nv 2 +3 0\r\nv 0 3 0\r\nvn 9 9 9 # old\r\nvt 0 0\r\n"
    "g a b\r\nusemtl red\r\nf 1/1/1  2/1/1 \\\r\n3/1 -1//1 # quad\r\nl 1 2/1\r\nv 0 0 1\r\nvn 1 1 1\r\ns 1\r\nf 1 -1 2"
)


def test_obj_to_obj_changes_only_the_normals_and_may_replace_its_input(tool, write):
    path = write("a.obj", ORIGINAL)
    path.chmod(0o640)
    tool.run("normals", path, "--per", "triangle", "-o", path)
    expected = (
        ORIGINAL.replace("vn 9 9 9 ", "")
        .replace("vn 1 1 1\r\n", "")
        .replace("f 1/1/1  2/1/1 \\\r\n3/1 -1//1", "vn 0 0 1\r\nvn 0 1 0\r\nf 1/1/1  2/1/1 \\\r\n3/1/1 -1//1")
        .replace("f 1 -1 2", "f 1//2 -1//2 2//2")
    )
    assert (path.read_bytes().decode(), path.stat().st_mode & 0o777) == (expected, 0o640)
    tool.run("normals", path, "-o", path)
    assert "3/1/3 -1//4 # quad" in path.read_text()
    assert path.read_text().endswith("f 1//1 -1//5 2//2")


def test_welded_normals_reach_every_copy_of_a_vertex(tool, write, tmp_path):
    path = write(
        "a.obj",
        obj([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 2), (3, 4, 5)]),
    )
    tool.run("normals", path, "--weld", "-o", path)
    normals = np.array(re.findall(r"vn (\S+) (\S+) (\S+)", path.read_text()), float)
    assert np.allclose(normals[[0, 1, 3, 5]], [0, 0.5**0.5, 0.5**0.5])
    tool.run("normals", "tests/cases/facet-colours.stl", "-o", tmp_path / "b.obj")
    assert_box(tool.stats(tmp_path / "b.obj"))


def test_defects_are_coloured_and_faces_map_back_to_polygons(tool, tmp_path):
    tool.run(
        "export",
        "tests/cases/open-box.obj",
        "--field",
        "triangle.defects",
        "--field",
        "triangle.face",
        "-o",
        tmp_path / "d.ply",
    )
    faces = ply_element(tmp_path / "d.ply", "face")
    assert faces["face"].tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert faces["defects"].tolist() == [0, 0] + [1, 0] * 4
    assert np.array_equal(faces["red"] == faces["blue"], faces["defects"] == 0)
    # Blender reads only these.
    vertices = ply_element(tmp_path / "d.ply", "vertex")
    marked = np.unique(trimesh.load(tmp_path / "d.ply", process=False).faces[faces["defects"] != 0])
    assert np.array_equal(np.flatnonzero(vertices["red"] != vertices["blue"]), marked)


def test_samples_of_a_light(tool, tmp_path):
    for extension in ("npy", "csv", "ply"):
        tool.run("sample", BOX, "-n", "500", "--weight", "emission", "-o", tmp_path / f"s.{extension}")
    samples = np.load(tmp_path / "s.npy")
    assert np.allclose(samples[:, [2, 3, 4, 5, 7]], [4, 0, 0, 1, 1 / 6])
    assert (tmp_path / "s.csv").read_text().startswith("x,y,z,nx,ny,nz,triangle,pdf\n")
    assert np.array_equal(trimesh.load(tmp_path / "s.ply").vertices, samples[:, :3])


def test_the_heatmap(tool, write, tmp_path):
    taller = write("a.obj", obj([(x, y, z * 1.25) for x, y, z in CORNERS]))
    tool.run("diff", taller, BOX, "--heatmap", tmp_path / "h.ply", status=1)
    vertices = ply_element(tmp_path / "h.ply", "vertex")
    assert vertices["distance"].tolist() == [0] * 4 + [1] * 4
    assert (vertices["red"] > vertices["blue"]).tolist() == [False] * 4 + [True] * 4


def test_a_failure_leaves_the_old_output_and_nothing_else(tool, write, tmp_path):
    output = write("out.npy", "old")
    assert (
        b"no emitter"
        in tool.run(
            "sample", "tests/cases/clean-box.obj", "-n", "1", "--weight", "emission", "-o", output, status=2
        ).stderr
    )
    full = tool.run(
        "sample",
        BOX,
        "-n",
        "9999",
        "-o",
        output,
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert b"cannot write" in full.stderr
    assert (os.listdir(tmp_path), output.read_text()) == (["out.npy"], "old")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["normals", "missing.obj", "-o", "no/folder/a.npy"], "cannot write"),
        (["sample", BOX, "-n", "1", "-o", "a.obj"], ".npy"),
        (["export", BOX, "--field", "curvture", "-o", "a.npy"], "'vertex.curvature'"),
        (["export", BOX, "--field", "vertex.area,triangle.area", "-o", "a.npy"], "all of"),
        (["sample", BOX, "-n", "-1", "-o", "a.npy"], "whole number"),
    ],
)
def test_usage_errors_come_before_the_work(tool, arguments, hint):
    assert hint in tool.usage(*arguments)
