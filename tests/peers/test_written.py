"""What convert and repair write, read by trimesh, assimp, lib3mf and Manifold."""

import ctypes
import json
import re
import subprocess
import sys

import lib3mf
import manifold3d
import numpy as np
import pytest
import trimesh
from shapes import torus, words

FORMS = ["obj", "stl", "stl --ascii", "ply", "ply --ascii", "off", "glb", "3mf"]


@pytest.fixture
def dressed(write):
    """Two tori with colours, UVs, normals, names and materials, and their area by trimesh."""
    corners, quads = torus(24, 12)
    triangles = np.array([each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))])
    text, area = "mtllib dressed.mtl\n", 0
    for number, name in enumerate(['a <&> "b"', "é"]):
        mesh = trimesh.Trimesh(np.array(corners) * (1 + number) + 4 * number, triangles, process=False)
        area += mesh.area
        for position, normal in zip(mesh.vertices, mesh.vertex_normals, strict=True):
            text += (
                f"v {words(position)} {words(abs(normal))}\nvn {words(normal)}\nvt {words(position[:2])}\n"
            )
        text += f"o {name}\nusemtl m{number}\n"
        for triangle in triangles + 1 + number * len(corners):
            text += f"f {words(f'{index}/{index}/{index}' for index in triangle)}\n"
    write("dressed.mtl", "newmtl m0\nKd 1 0 0\nKe 2 2 2\nnewmtl m1\nKd 0 1 0\nd 0.5\n")
    return write("dressed.obj", text), area


def converted(tool, source, form):
    extension, *flags = form.split()
    path = source.with_name(f"out.{extension}")
    tool.run("convert", source, "-o", path, *flags)
    return path


def through_assimp(path):
    """As an STL, with its validation on."""
    assimp = ctypes.CDLL(f"{sys.prefix}/lib/libassimp.so")
    assimp.aiImportFile.restype = ctypes.c_void_p
    assimp.aiGetErrorString.restype = ctypes.c_char_p
    validate, triangulate = 0x400, 0x8
    scene = assimp.aiImportFile(bytes(path), validate | triangulate)
    assert scene, assimp.aiGetErrorString()
    output = path.with_name("assimp.stl")
    assert assimp.aiExportScene(ctypes.c_void_p(scene), b"stlb", bytes(output), 0) == 0
    return trimesh.load(output)


def strictly_read(path):
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert reader.GetWarningCount() == 0
    return model


@pytest.mark.parametrize("form", FORMS)
def test_trimesh_and_assimp_read_every_form(tool, dressed, form):
    source, area = dressed
    path = converted(tool, source, form)
    for mesh in (trimesh.load(path, force="mesh"), through_assimp(path)):
        assert (len(mesh.faces), mesh.area) == (2 * 576, pytest.approx(area, rel=1e-6))
        assert mesh.volume > 0


def test_trimesh_finds_the_attributes(tool, dressed):
    source, _ = dressed
    scene = trimesh.load(converted(tool, source, "glb"), process=False)
    assert sorted(scene.graph.nodes_geometry) == ['a <&> "b"', "é"]
    for mesh in scene.geometry.values():
        assert np.allclose(mesh.visual.uv, mesh.vertices[:, :2], atol=1e-6)
    # White, or it would tint the vertices. Only the second material's opacity stays.
    factors = [mesh.visual.material.baseColorFactor for mesh in scene.geometry.values()]
    assert [list(factor) for factor in factors if factor is not None] == [[255, 255, 255, 128]]
    rows = trimesh.load(converted(tool, source, "ply"), process=False).metadata["_ply_raw"]["vertex"]["data"]
    assert np.array_equal(rows["s"], rows["x"].astype(np.float32))
    assert np.allclose(rows["red"], 255 * abs(rows["nx"]), rtol=0, atol=0.501)


def test_trimesh_finds_the_colours_of_materials(tool, dressed):
    source, _ = dressed
    source.write_text(re.sub(r"(?m)^(v \S+ \S+ \S+) .*", r"\1", source.read_text()))
    scene = trimesh.load(converted(tool, source, "glb"), process=False)
    colours = [tuple(mesh.visual.material.baseColorFactor) for mesh in scene.geometry.values()]
    assert colours == [(255, 0, 0, 255), (0, 255, 0, 128)]


def test_lib3mf_reads_names_and_closed_meshes_in_strict_mode(tool, dressed):
    model = strictly_read(converted(tool, dressed[0], "3mf"))
    meshes, found = model.GetMeshObjects(), []
    while meshes.MoveNext():
        mesh = meshes.GetCurrentMeshObject()
        found.append((mesh.GetName(), mesh.GetTriangleCount(), mesh.IsManifoldAndOriented()))
    assert found == [('a <&> "b"', 576, True), ("é", 576, True)]


def test_lib3mf_reads_the_3mf_of_every_sample_file(tool, tmp_path):
    samples = ["tests/cases", "tests/data", "tests/solids", "--exclude", "*far*", "--exclude", "*huge*"]
    tool.run("convert", *samples, "-o", tmp_path, "--output-format", "3mf", status=2)
    paths = [*tmp_path.rglob("*.3mf")]
    assert len(paths) > 80
    for path in paths:
        assert strictly_read(path).GetBuildItems().Count() > 0, path


@pytest.mark.parametrize("options", [[], ["--remesh", "40", "--offset", "1%"]])
def test_manifold_accepts_what_is_called_closed(tool, tmp_path, options):
    command = [tool.path, "repair", "tests/solids", "-o", tmp_path, "--output-format", "stl", *options]
    records = map(json.loads, subprocess.run(command, capture_output=True).stdout.splitlines())
    closed = [each for each in records if "after" in each and each["after"]["topology"]["watertight"]]
    assert len(closed) > 30
    for record in closed:
        corners = trimesh.load(record["output"]["path"], process=False).vertices
        positions, numbers = np.unique(corners, axis=0, return_inverse=True)
        solid = manifold3d.Manifold(
            manifold3d.Mesh(positions.astype("f4"), numbers.reshape(-1, 3).astype("u4"))
        )
        assert solid.status() == manifold3d.Error.NoError, record["file"]
        assert solid.volume() == pytest.approx(record["after"]["volume"]["signed"], rel=1e-3), record["file"]
