"""Pairs of nearly degenerate triangles, against rational arithmetic and another method: clipping."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from shapes import obj


def minus(a, b):
    return [x - y for x, y in zip(a, b, strict=True)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def normal(a, b, c):
    return cross(minus(b, a), minus(c, a))


def edges(triangle):
    return [(triangle[i - 1], triangle[i]) for i in range(3)]


def touches(start, end, triangle):
    """Whether anything is left of the segment within the five half-spaces that make the triangle."""
    up = normal(*triangle)
    inward = [(triangle[0], up), (triangle[0], [-x for x in up])]
    inward += [(a, cross(up, minus(b, a))) for a, b in edges(triangle)]
    low, high = 0, 1
    for origin, direction in inward:
        first, last = (dot(minus(point, origin), direction) for point in (start, end))
        if first < 0 and last < 0:
            return False
        if first < 0:
            low = max(low, first / (first - last))
        elif last < 0:
            high = min(high, first / (first - last))
    return low <= high


def are_a_pair(one, other):
    shared = [point for point in one if point in other]
    own, theirs = ([point for point in triangle if point not in shared] for triangle in (one, other))
    if not shared:
        return any(touches(*edge, b) for a, b in ((one, other), (other, one)) for edge in edges(a))
    if len(shared) == 1:
        return touches(*own, other) or touches(*theirs, one)
    if len(shared) == 3:
        return False
    first, second = normal(*shared, *own), normal(*shared, *theirs)
    return not any(cross(first, second)) and dot(first, second) > 0


def expected_for(points, faces):
    exact = [tuple(map(Fraction, point)) for point in points]
    triangles = [each for face in faces if any(normal(*(each := [exact[index] for index in face])))]
    pairs = [
        (i, j)
        for (i, one), (j, other) in itertools.combinations(enumerate(triangles), 2)
        if are_a_pair(one, other)
    ]
    return len(pairs), len({index for pair in pairs for index in pair})


DISTORTIONS = {
    "on a grid": lambda point, _: point,
    "in thirds and tenths": lambda point, _: [
        point[0] / 3 + point[1] / 10,
        point[1] / 3 + 0.1,
        point[2] / 3 - point[0] / 10,
    ],
    "off by a last place": lambda point, pick: [
        math.nextafter(x + 1, x + 1 + pick.choice((-1, 0, 0, 1))) for x in point
    ],
    "off by a subnormal": lambda point, pick: [x * 1e40 + pick.choice((-5e-324, 0, 5e-324)) for x in point],
    "in map coordinates": lambda point, _: [
        4e5 + (point[0] + point[2]) / 10,
        5e6 + point[1] / 10,
        point[2] / 7,
    ],
    "nearly flat": lambda point, _: [point[0], point[1], (point[0] + point[1]) / 3 + point[2] * 1e-16],
}


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_pairs_are_those_of_rational_arithmetic(tool, write, tmp_path, distortion):
    pick = random.Random(distortion)
    expected = []
    for number in range(25):
        points = [DISTORTIONS[distortion]([pick.randrange(3) for _ in range(3)], pick) for _ in range(10)]
        faces = [pick.sample(range(10), 3) for _ in range(7)]
        write(f"{number:02}.obj", obj(points, faces))
        expected.append(expected_for(points, faces))
    found = [record["intersections"] for record in tool.records(tmp_path, "--only", "intersections")]
    assert [(each["pairs"], each["triangles"]) for each in found] == expected
    assert len(set(expected)) > 8
