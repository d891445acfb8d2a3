"""subdivide.py TOOL MESH TIMES OUT.obj: makes a large mesh with a real shape, by Loop's scheme. It must be closed."""

import multiprocessing
import subprocess
import sys
import tempfile
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]  # noqa: UP040, since a GPU host may have Python 3.11.


def read(tool: str, path: str, field: str) -> Array:
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        command = [tool, "export", path, "--weld", "--field", field, "-o", file.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return np.array(np.load(file.name))


def sums(groups: Array, points: Array, count: int) -> Array:
    return np.stack([np.bincount(groups, column, count) for column in points.T], axis=1)


def subdivide(points: Array, triangles: Array) -> tuple[Array, Array]:
    count = len(points)
    start, end, opposite = (np.roll(triangles, -turn, axis=1).ravel() for turn in range(3))
    edges, edge_of = np.unique(np.minimum(start, end) * count + np.maximum(start, end), return_inverse=True)
    shares = (3 * (points[start] + points[end]) + 2 * points[opposite]) / 8
    on_edges = sums(edge_of, shares, len(edges)) / np.bincount(edge_of)[:, None]
    valence = np.maximum(np.bincount(start, minlength=count), 1)[:, None]
    moved = (5 * points + 3 * sums(start, points[end], count) / valence) / 8
    (a, b, c), (ab, bc, ca) = triangles.T, (count + edge_of.reshape(-1, 3)).T
    quarters = np.stack([a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca], axis=1).reshape(-1, 3)
    return np.concatenate([moved, on_edges]), quarters


def lines(rows: Array) -> str:
    line = "v %.6f %.6f %.6f\n" if rows.dtype.kind == "f" else "f %d %d %d\n"
    return (line * len(rows)) % tuple(rows.ravel().tolist())


def main(tool: str, path: str, times: str, output: str) -> None:
    points, triangles = (
        read(tool, path, "vertex.position"),
        read(tool, path, "triangle.indices").astype(np.int64),
    )
    for _ in range(int(times)):
        points, triangles = subdivide(points, triangles)
    with multiprocessing.Pool() as pool, open(output, "w") as file:
        file.writelines(pool.imap(lines, [*np.array_split(points, 128), *np.array_split(triangles + 1, 128)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
