"""Signed distances against libigl, and the files against NumPy."""

import json

import igl
import numpy as np
import pytest
import trimesh


def bumpy_ball():
    ball = trimesh.creation.icosphere(4)
    x, y, z = ball.vertices.T
    return trimesh.Trimesh(ball.vertices * (1 + 0.3 * np.sin(5 * x) * np.cos(4 * y + z))[:, None], ball.faces)


@pytest.mark.parametrize(
    "mesh", [bumpy_ball(), trimesh.creation.annulus(0.4, 1, 3, sections=200)], ids=["scan", "cad"]
)
@pytest.mark.parametrize(
    "space", [["near"], ["box", "--padding", "20%"], ["inside"]], ids=lambda each: each[0]
)
def test_a_sound_mesh_has_libigls_distances(tool, tmp_path, mesh, space):
    (tmp_path / "mesh.off").write_text(trimesh.exchange.off.export_off(mesh, digits=20))
    tool.run(
        "sample",
        tmp_path / "mesh.off",
        "-n",
        "5000",
        "--space",
        *space,
        "--field",
        "sdf,winding,closest",
        "-o",
        tmp_path / "out.npz",
    )
    ours = np.load(tmp_path / "out.npz")
    points, vertices, faces = ours["points"], np.array(mesh.vertices), np.array(mesh.faces)
    squares, _, closest = igl.point_mesh_squared_distance(points, vertices, faces)
    winding = igl.winding_number(vertices, faces, points)
    np.testing.assert_allclose(ours["winding"], winding, atol=1e-9)
    np.testing.assert_allclose(ours["sdf"], np.sqrt(squares) * np.where(winding > 0.5, -1, 1), atol=1e-12)
    np.testing.assert_allclose(ours["closest"], closest, atol=1e-6)


def test_a_holed_mesh_has_libigls_winding_numbers(tool, tmp_path):
    mesh = bumpy_ball()
    mesh.update_faces(np.abs(mesh.triangles_center[:, 2] - 0.2) % 0.7 > 0.15)
    mesh.export(tmp_path / "mesh.obj", digits=17)
    tool.run(
        "grid", tmp_path / "mesh.obj", "-n", "16", "--field", "winding,inside", "-o", tmp_path / "out.npz"
    )
    ours = np.load(tmp_path / "out.npz")
    points = ours["origin"] + np.indices((16, 16, 16)).reshape(3, -1).T * ours["spacing"]
    winding = igl.winding_number(np.array(mesh.vertices), np.array(mesh.faces), np.ascontiguousarray(points))
    np.testing.assert_allclose(ours["winding"].ravel(), winding, atol=2e-3)
    # In the gaps, the fills of the holes decide.
    clear = np.abs(winding - 0.5) > 0.3
    np.testing.assert_array_equal(ours["inside"].ravel()[clear], winding[clear] > 0.5)


@pytest.mark.parametrize("limit", [0.003, 0.03])
@pytest.mark.parametrize(
    "mesh", [bumpy_ball(), trimesh.creation.annulus(0.4, 1, 3, sections=200)], ids=["scan", "cad"]
)
def test_libigl_finds_no_point_beyond_the_bound_of_simplify(tool, tmp_path, mesh, limit):
    mesh.export(tmp_path / "fine.obj", digits=17)
    done = tool.run(
        "simplify", tmp_path / "fine.obj", "--max-distance", str(limit), "-o", tmp_path / "coarse.stl"
    )
    coarse = trimesh.load(tmp_path / "coarse.stl")
    farthest = 0
    for one, other in ((mesh, coarse), (coarse, mesh)):
        points = np.vstack([one.vertices, trimesh.sample.sample_surface(one, 50_000, seed=1)[0]])
        squares = igl.point_mesh_squared_distance(points, np.array(other.vertices), np.array(other.faces))[0]
        farthest = max(farthest, np.sqrt(squares.max()))
    assert 0.8 * limit < farthest <= json.loads(done.stdout)["max_distance"] <= limit
    assert coarse.is_volume
