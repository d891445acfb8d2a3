"""The suite for `collision`: `decomposing.py TOOL PARTS SCRATCH`. It checks the guarantees by samples, and races CoACD."""

import argparse
import importlib
import os
import statistics
import time
from pathlib import Path
from typing import Any

import numpy as np
from timing import has_gpu, records_of, show

Hulls = list[Any]  # The corners of each one's triangles.


def read_obj(path: Path) -> tuple[Any, list[Any]]:
    """Its vertices, and the triangles of each object."""
    vertices: list[list[str]] = []
    objects: list[list[list[int]]] = [[]]
    for keyword, *words in filter(None, map(str.split, path.read_text().splitlines())):
        if keyword == "v":
            vertices.append(words[:3])
        elif keyword == "f":
            objects[-1].append([int(word.partition("/")[0]) - 1 for word in words])
        elif keyword == "o":
            objects.append([])
    return np.array(vertices, float), [np.array(faces) for faces in objects if faces]


def hulls_in(path: Path) -> Hulls:
    vertices, objects = read_obj(path)
    return [vertices[faces] for faces in objects]


def scaled_normals(hull: Any) -> Any:
    return np.cross(hull[:, 1] - hull[:, 0], hull[:, 2] - hull[:, 0])


def heights_over(hull: Any, points: Any) -> Any:
    normals = scaled_normals(hull)
    normals = normals[normals.any(axis=1)]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return (points @ normals.T - (hull.reshape(-1, 3) @ normals.T).max(axis=0)).max(axis=1)


class Link:
    def __init__(self, tool: Path, path: str, diagonal: float, scratch: Path) -> None:
        self.tool, self.path, self.diagonal, self.scratch = tool, path, diagonal, scratch

    def table(self, *arguments: str | Path) -> Any:
        records_of(self.tool, *arguments, "-o", self.scratch / "table.npz", "--dtype", "float64")
        return np.load(self.scratch / "table.npz")

    def stand_out(self, hulls: Hulls) -> float:
        """The farthest from the solid of random points on the parts and in them."""
        random = np.random.default_rng(0)
        points = []
        for hull in hulls:
            areas = np.linalg.norm(scaled_normals(hull), axis=1)
            chosen = hull[random.choice(len(areas), 4000, p=areas / areas.sum())]
            on_faces = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], 4000), chosen)
            share = random.random((2000, 1))
            points += [
                hull[:, 0],
                on_faces,
                share * on_faces[:2000] + (1 - share) * on_faces[2000:],
            ]
        np.save(self.scratch / "points.npy", np.concatenate(points))
        found = self.table(
            "query", self.path, self.scratch / "points.npy", "--field", "distance", "--field", "sdf"
        )
        return float(np.minimum(found["distance"], found["sdf"]).max())

    def left_out(self, hulls: Hulls) -> float:
        """How far the farthest sample of the surface and the solid lies outside the parts."""
        points = np.concatenate(
            [
                self.table("sample", self.path, "-n", "5000", "--space", space)["points"]
                for space in ("surface", "inside")
            ]
        )
        return float(np.min([heights_over(hull, points) for hull in hulls], axis=0).max())

    def ours(self, *options: str) -> tuple[dict[str, Any], float]:
        start = time.perf_counter()
        [record] = records_of(self.tool, "collision", self.path, "-o", self.scratch / "parts.obj", *options)
        return record, time.perf_counter() - start

    def coacd(self) -> tuple[Hulls, float]:
        coacd = importlib.import_module("coacd")
        coacd.set_log_level("off")
        records_of(
            self.tool, "convert", self.path, "-o", self.scratch / "link.obj", "--triangulate", "--merge"
        )
        vertices, objects = read_obj(self.scratch / "link.obj")
        start = time.perf_counter()
        parts = coacd.run_coacd(coacd.Mesh(vertices, np.concatenate(objects)))
        return [corners[faces] for corners, faces in parts], time.perf_counter() - start


def check(links: list[Link]) -> None:
    sound, reached, parts, seconds = 0, 0, [], []
    for link in links:
        record, took = link.ours()
        if "error" in record:
            print("  failed:", link.path, record["error"]["message"])
            continue
        hulls = hulls_in(link.scratch / "parts.obj")
        found, outside = link.stand_out(hulls), link.left_out(hulls)
        if found <= record["max_distance"] and outside <= 1e-6 * link.diagonal:
            sound += 1
        else:
            print(
                f"  wrong: {link.path}: {found:.4g} over {record['max_distance']:.4g}, or {outside / link.diagonal:.3g} left out"
            )
        reached += record["max_distance"] <= 0.02 * link.diagonal * (1 + 1e-9)
        parts.append(record["parts"])
        seconds.append(took)
    show("hold the solid, within their bound", f"{sound} of {len(links)}", "all")
    show(
        "within 2%, with at most 32 parts",
        f"{reached} of {len(links)}; {statistics.mean(parts):.1f} parts on average",
    )
    show(
        "seconds a link",
        f"median {statistics.median(seconds):.2f}, mean {statistics.mean(seconds):.2f}, most {max(seconds):.1f}",
    )


def race(links: list[Link]) -> None:
    """Our bound is how far CoACD's parts, at its defaults, are found to stand out. Its limit on vertices is 256."""
    rows = []
    for link in links:
        hulls, theirs = link.coacd()
        distance = link.stand_out(hulls)
        record, ours = link.ours(
            "--max-distance", str(distance), "--max-parts", "1024", "--max-vertices", "256", "--device", "cpu"
        )
        rows.append((record["parts"], len(hulls), ours, theirs))
        print(
            f"  {distance / link.diagonal:.3%} {record['parts']} and {len(hulls)} parts, {ours:.2f} and {theirs:.1f} s: {link.path}",
            flush=True,
        )
    own_parts, peer_parts, own_seconds, peer_seconds = np.mean(rows, axis=0)
    show(f"parts of {len(rows)} links; CoACD", f"{own_parts:.1f} and {peer_parts:.1f}", "no more")
    show(
        "seconds a link; CoACD",
        f"{own_seconds:.2f} and {peer_seconds:.1f}, {peer_seconds / own_seconds:.0f}x",
        "30x",
    )


def time_folder(tool: Path, links: list[Link], scratch: Path) -> None:
    for device in ("auto", "cpu", "gpu"):
        start = time.perf_counter()
        records_of(
            tool,
            "collision",
            *(link.path for link in links),
            "-o",
            f"{scratch}/{device}/",
            "--device",
            device,
        )
        show(
            f"seconds a link, all in one run: {device}",
            f"{(time.perf_counter() - start) / len(links):.3f}",
            "0.1",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "parts", "scratch"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--count", type=int, default=200, help="of meshes, from all over PARTS")
    parser.add_argument("--peer-count", type=int, default=50, help="of those, for CoACD")
    options = parser.parse_args()
    records = records_of(
        options.tool, "stats", options.parts, "--only", "bounds", "--where", "solid.volume>0"
    )
    links = [
        Link(options.tool, each["file"]["path"], each["bounds"]["diagonal"], options.scratch)
        for each in records
        if "error" not in each
    ]

    def some(count: int) -> list[Link]:
        return [links[place * len(links) // count] for place in range(count)] if count < len(links) else links

    if options.count and has_gpu(options.tool):
        time_folder(options.tool, some(options.count), options.scratch)
    if options.count:
        check(some(options.count))
    if options.peer_count:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        race(some(options.peer_count))


if __name__ == "__main__":
    main()
