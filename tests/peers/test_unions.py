"""`repair --unite`, beside Manifold's unions."""

import json

import manifold3d
import numpy as np
import pytest
import trimesh
from test_distances import bumpy_ball

SHAPES = {
    "scan": bumpy_ball(),
    "tube": trimesh.creation.annulus(0.4, 1, 3, sections=60),
    "ring": trimesh.creation.torus(1, 0.3),
}


def manifold_of(mesh):
    solid = manifold3d.Manifold(manifold3d.Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4")))
    assert solid.status() == manifold3d.Error.NoError
    return solid


@pytest.mark.parametrize("shift", [(0.3, 0.2, 0.1), (0.25, 0, 0), (0, 0, 0.5), (1e-3, 0, 0)])
@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_and_its_shifted_copy_have_manifolds_volume(tool, tmp_path, name, shift):
    one = SHAPES[name]
    other = one.copy().apply_translation(shift)
    (one + other).export(tmp_path / "both.obj", digits=17)
    record = json.loads(
        tool.run("repair", tmp_path / "both.obj", "--unite", "-o", tmp_path / "one.stl").stdout
    )
    assert record["after"]["intersections"]["pairs"] == 0
    corners = trimesh.load(tmp_path / "one.stl", process=False).vertices
    positions, numbers = np.unique(corners, axis=0, return_inverse=True)
    ours = manifold_of(trimesh.Trimesh(positions, numbers.reshape(-1, 3), process=False))
    assert ours.volume() == pytest.approx((manifold_of(one) + manifold_of(other)).volume(), rel=1e-5)
