"""Pairs of equal, or nearly equal, surfaces of long and thin triangles, as OBJ."""

import math
from collections.abc import Iterable, Sequence

Point = tuple[float, float, float]


def tilted_obj(points: Iterable[Point], faces: Iterable[Sequence[int]]) -> str:
    def tilt(x: float, y: float, z: float) -> str:
        y, z = 0.8 * y - 0.6 * z, 0.6 * y + 0.8 * z
        return f"v {0.28 * x - 0.96 * y} {0.96 * x + 0.28 * y} {z}\n"

    corners = ("f " + " ".join(str(index + 1) for index in face) + "\n" for face in faces)
    return "".join(tilt(*point) for point in points) + "".join(corners)


def ring(corners: int, phase: float = 0, z: float = 0) -> list[Point]:
    angles = (math.tau * (corner + phase) / corners for corner in range(corners))
    return [(math.cos(angle), math.sin(angle), z) for angle in angles]


def disc(corners: int, first: int) -> str:
    return tilted_obj(ring(corners), [[(first + corner) % corners for corner in range(corners)]])


def square(strips: int, along_x: bool) -> str:
    places = ((line / strips, end) for line in range(strips + 1) for end in (0.0, 1.0))
    points = [(b, a, 0.0) if along_x else (a, b, 0.0) for a, b in places]
    return tilted_obj(points, ((at, at + 2, at + 3, at + 1) for at in range(0, 2 * strips, 2)))


def cylinder(segments: int, phase: float) -> str:
    faces: list[Sequence[int]] = []
    for own in range(segments):
        after = (own + 1) % segments
        faces += [(own, after, segments + after, segments + own), (2 * segments, after, own)]
        faces.append((2 * segments + 1, segments + own, segments + after))
    return tilted_obj([*ring(segments, phase), *ring(segments, phase, 2), (0, 0, 0), (0, 0, 2)], faces)


def sliver_pairs() -> dict[str, tuple[str, str]]:
    return {
        "a disc of 720 corners": (disc(720, 0), disc(720, 240)),
        "a disc of 40,000 corners": (disc(40_000, 0), disc(40_000, 13_000)),
        "a square in 1,000 strips": (square(1000, False), square(1000, True)),
        "a square in 100,000 strips": (square(100_000, False), square(100_000, True)),
        "a cylinder of 40,000 triangles": (cylinder(10_000, 0), cylinder(10_000, 0.5)),
        "a cylinder of 400,000 triangles": (cylinder(100_000, 0), cylinder(100_000, 0.5)),
    }
