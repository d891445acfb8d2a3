"""A 2 x 3 x 4 box, and helpers to look into reports."""

import math
import random

import pytest

CORNERS = [(0, 0, 0), (2, 0, 0), (2, 3, 0), (0, 3, 0), (0, 0, 4), (2, 0, 4), (2, 3, 4), (0, 3, 4)]
QUADS = [(3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ((a, b, c), (a, c, d))]


def words(values):
    return " ".join(map(str, values))


def obj(corners=CORNERS, faces=QUADS):
    return "".join(f"v {words(corner)}\n" for corner in corners) + "".join(
        f"f {words(index + 1 for index in face)}\n" for face in faces
    )


def boxes(*places):
    """A box for each (scale, offset). A negative scale turns it inside out."""
    corners = [
        [scale * value + shift for value, shift in zip(corner, offset, strict=True)]
        for scale, offset in places
        for corner in CORNERS
    ]
    return obj(corners, [[8 * box + index for index in quad] for box in range(len(places)) for quad in QUADS])


def boxes_at(*offsets):
    return boxes(*((1, offset) for offset in offsets))


def scaled_box(scale):
    return boxes((scale, (0, 0, 0)))


def cracked_sides():
    """Each side is shrunk by a fiftieth, which leaves cracks that are too wide to be seams."""
    corners = []
    for quad in QUADS:
        middle = [sum(CORNERS[index][axis] for index in quad) / 4 for axis in range(3)]
        corners += [
            [m + 0.98 * (c - m) for c, m in zip(CORNERS[index], middle, strict=True)] for index in quad
        ]
    return corners


def torus(around, across):
    def point(ring, step):
        u, v = math.tau * ring / around, math.tau * step / across
        return ((1 + math.cos(v) / 4) * math.cos(u), (1 + math.cos(v) / 4) * math.sin(u), math.sin(v) / 4)

    def at(ring, step):
        return ring % around * across + step % across

    grid = [(ring, step) for ring in range(around) for step in range(across)]
    quads = [(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)) for i, j in grid]
    return [point(*place) for place in grid], quads


def posed(corners, seed, scale=1):
    """Turned about a random axis by Rodrigues's formula, scaled, and shifted."""
    chance = random.Random(seed)
    axis = [chance.gauss(0, 1) for _ in range(3)]
    x, y, z = axis = [value / math.hypot(*axis) for value in axis]
    angle = chance.uniform(0.5, 3)
    shift = [chance.uniform(-20, 20) for _ in range(3)]

    def place(point):
        a, b, c = point
        along = (x * a + y * b + z * c) * (1 - math.cos(angle))
        across = (y * c - z * b, z * a - x * c, x * b - y * a)
        return [
            scale * (point[i] * math.cos(angle) + across[i] * math.sin(angle) + axis[i] * along + shift[i])
            for i in range(3)
        ]

    return [place(corner) for corner in corners]


def field(report, name):
    for key in name.split("."):
        report = report[key]
    return report


def extent(report):
    return report["bounds"]["min"] + report["bounds"]["max"]


def part_areas(report):
    return {part["name"]: part["area"] for part in report["parts"]}


def assert_box(report, warnings=()):
    assert report["area"]["total"] == pytest.approx(52)
    assert report["volume"]["signed"] == pytest.approx(24)
    assert report["counts"]["triangles"] == 12
    assert report["topology"]["watertight"]
    assert [warning["code"] for warning in report["warnings"]] == list(warnings)
