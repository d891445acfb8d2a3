"""Samples on sharp edges and on the outer surface, and surface voxels."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from arrays import load
from shapes import CORNERS, QUADS, boxes, obj, torus

pytestmark = pytest.mark.usefixtures("own_folder")


def sampled(run, line):
    run(f"sample {line} -o out.npz")
    arrays = {name: values for name, (_, _, values) in load("out.npz").items()}
    points, normals = (list(zip(*[iter(arrays[name])] * 3, strict=True)) for name in ("points", "normals"))
    return points, normals, arrays["pdf"]


@pytest.mark.parametrize("faces", [QUADS, QUADS + [quad[::-1] for quad in QUADS]], ids=["plain", "two-sided"])
def test_edge_samples_are_uniform_along_a_boxs_edges(run, write, faces):
    write("a.obj", obj(faces=faces))
    points, normals, pdf = sampled(run, "a.obj -n 9000 --space edges")
    along = [0, 0, 0]
    for point, normal in zip(points, normals, strict=True):
        sides = [(value == size) - (value == 0) for value, size in zip(point, (2, 3, 4), strict=True)]
        assert sides.count(0) == 1
        along[sides.index(0)] += 1
        assert faces != QUADS or normal == pytest.approx([side / math.sqrt(2) for side in sides])
    assert along == pytest.approx([2000, 3000, 4000], abs=200)
    assert pdf[0] == pytest.approx(1 / 36)


def test_the_angle_decides_what_is_sharp(run, write):
    write("ring.obj", obj(*torus(40, 13)))  # Across the tube it bends by about 28 degrees.
    assert "--angle" in run("sample ring.obj -n 9 --space edges -o a.npz", status=2)[0]["error"]["message"]
    assert len(sampled(run, "ring.obj -n 9 --space edges --angle 25")[0]) == 9


def depth_in(point, offset):
    return min(min(at - low, low + size - at) for at, low, size in zip(point, offset, (2, 3, 4), strict=True))


@pytest.mark.parametrize(("offset", "area"), [((1, 1, 1), 82), ((2, 0, 0), 80), ((1, 0, 0), 66)])
def test_outer_samples_are_uniform_on_the_union(run, write, offset, area):
    write("a.obj", boxes((1, (0, 0, 0)), (1, offset)))
    points, normals, pdf = sampled(run, "a.obj -n 8000 --outer")
    for point, normal in zip(points, normals, strict=True):
        ahead = [at + 1e-4 * step for at, step in zip(point, normal, strict=True)]
        assert max(depth_in(ahead, (0, 0, 0)), depth_in(ahead, offset)) < 0
    assert sum(point[0] == 0 for point in points) / 8000 == pytest.approx(12 / area, abs=0.015)
    assert pdf[0] == pytest.approx(1 / area, rel=0.02)
    assert sampled(run, "a.obj -n 50 --outer")[0] == points[:50]


def test_outer_samples_keep_a_sheet_outside_and_face_outward(run, write):
    sheet = [(1, 1, 2), (1, 2, 2), (1, 2, 6), (1, 1, 6)]
    write("a.obj", obj(CORNERS + sheet, [quad[::-1] for quad in QUADS] + [(8, 9, 10, 11)]))
    points, normals, _ = sampled(run, "a.obj -n 3000 --outer")
    assert 3.999 < min(z for x, _, z in points if x == 1) < 4.2
    assert {normal for point, normal in zip(points, normals, strict=True) if point[2] == 0} == {(0, 0, -1)}


def touches(triangle, low, high):
    """Clips it to the cell, in exact arithmetic."""
    polygon = [tuple(map(Fraction, corner)) for corner in triangle]
    for axis, (sign, limit) in itertools.product(range(3), ((1, low), (-1, high))):
        heights = [sign * (corner[axis] - Fraction(limit[axis])) for corner in polygon]
        clipped = []
        for at, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
            if height * heights[at - 1] < 0:
                share = height / (height - heights[at - 1])
                clipped.append(
                    tuple(a + (b - a) * share for a, b in zip(corner, polygon[at - 1], strict=True))
                )
            clipped += [corner] * (height >= 0)
        polygon = clipped
    return bool(polygon)


@pytest.mark.parametrize("seed", range(6))
def test_surface_voxels_are_exact_where_triangles_only_touch_a_cell(run, write, seed):
    chance = random.Random(seed)
    corners = [(0, 0, 0), (6, 6, 6), (6, 5, 6)] + [
        [chance.randint(0, 12) / 2 for _ in range(3)] for _ in range(6)
    ]
    write("a.obj", obj(corners, [(0, 1, 2), (3, 4, 5), (6, 7, 8)]))
    run("grid a.obj -n 6 --padding 0 --field surface -o a.npy")
    expected = [
        any(touches(corners[first : first + 3], cell, [each + 1 for each in cell]) for first in (0, 3, 6))
        for cell in itertools.product(range(6), repeat=3)
    ]
    assert load("a.npy") == ("b1", (6, 6, 6), expected)


def test_surface_voxels_of_a_box_are_its_shell_in_a_grid_of_several_pieces(run, write):
    write("a.obj", obj([(x / 2, y / 3, z / 4) for x, y, z in CORNERS]))
    run("grid a.obj -n 110 --padding 0 --field surface -o a.npy")
    assert sum(load("a.npy")[2]) == 110**3 - 108**3
