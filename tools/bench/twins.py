"""Makes twins and revisions of real meshes. A mesh is an array of triangles, each with three corners."""

from pathlib import Path
from typing import Any

import numpy as np
from timing import records_of

Floats = Any  # An array of NumPy, which only an optional environment has.
STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_stl(path: Path) -> Floats:
    return np.fromfile(path, STL_TRIANGLE, offset=84)["corners"].astype(np.float64)


def write_stl(path: Path, mesh: Floats) -> Path:
    rows = np.zeros(len(mesh), STL_TRIANGLE)
    rows["corners"] = mesh
    path.write_bytes(bytes(80) + len(mesh).to_bytes(4, "little") + rows.tobytes())
    return path


def distinct_meshes(tool: Path, parts: Path, folder: Path, most_triangles: int) -> dict[str, Floats]:
    """One for each area, by its path. Each is centred, and has a diagonal of 1."""
    meshes = {}
    areas = set()
    for report in records_of(tool, "stats", parts, "--where", f"counts.triangles<={most_triangles}"):
        if "error" in report or report["area"]["total"] == 0 or f"{report['area']['total']:.4g}" in areas:
            continue
        areas.add(f"{report['area']['total']:.4g}")
        records_of(tool, "convert", report["file"]["path"], "-o", folder / "plain.stl", "--binary")
        mesh = read_stl(folder / "plain.stl")
        meshes[report["file"]["path"]] = (mesh - mesh.mean((0, 1))) / np.linalg.norm(
            np.ptp(mesh, axis=(0, 1))
        )
    return meshes


def random_pose(random: np.random.Generator, scales: bool) -> Floats:
    """A 4 x 4 matrix."""
    turn, upper = np.linalg.qr(random.normal(size=(3, 3)))
    turn *= np.sign(np.diag(upper))
    pose = np.eye(4)
    pose[:3, :3] = turn * np.linalg.det(turn)
    pose[:3, 3] = random.normal(size=3)
    pose[:3] *= np.exp(random.uniform(-3, 3)) if scales else 1
    return pose


def moved(points: Floats, pose: Floats) -> Floats:
    return points @ pose[:3, :3].T + pose[:3, 3]


def subdivided(mesh: Floats) -> Floats:
    a, b, c = mesh.transpose(1, 0, 2)
    ab, bc, ca = (a + b) / 2, (b + c) / 2, (c + a) / 2
    return np.concatenate(
        [np.stack(each, 1) for each in ((a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca))]
    )


def points_on(mesh: Floats, count: int, random: np.random.Generator) -> Floats:
    areas = np.linalg.norm(np.cross(mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0]), axis=1)
    chosen = mesh[random.choice(len(mesh), count, p=areas / areas.sum())]
    return np.asarray((chosen * random.dirichlet([1, 1, 1], count)[:, :, None]).sum(1))


def with_peg(mesh: Floats, width: float, length: float, random: np.random.Generator) -> Floats:
    """A pyramid that stands out by `length` from the mesh's outermost point in a random direction."""
    u, v, w = random_pose(random, False)[:3, :3].T
    corners = mesh.reshape(-1, 3)
    foot = corners[np.argmax(corners @ w)]
    a, b, c, d, tip = (
        foot + width * u,
        foot + width * v,
        foot - width * u,
        foot - width * v,
        foot + length * w,
    )
    return np.concatenate([mesh, [(a, b, tip), (b, c, tip), (c, d, tip), (d, a, tip)]])


def with_dent(mesh: Floats, random: np.random.Generator) -> Floats:
    """Moves the vertices around a random one by up to 5% of the diagonal."""
    centre = mesh[random.integers(len(mesh)), 0]
    nearness = np.clip(1 - np.linalg.norm(mesh - centre, axis=2, keepdims=True) / 0.15, 0, 1)
    return np.asarray(mesh + 0.05 * nearness * random_pose(random, False)[:3, 0])
