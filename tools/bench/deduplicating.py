"""`duplicates` on twins and revisions of real meshes, and on collections that are large or all alike."""

import argparse
import json
import time
from collections.abc import Iterable
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import twins
from timing import has_gpu, records_of, show
from twins import Floats


def groups_in(tool: Path, *arguments: str | Path) -> tuple[list[set[str]], float]:
    start = time.perf_counter()
    records = records_of(tool, "duplicates", *arguments)
    seconds = time.perf_counter() - start
    return [{Path(file["path"]).stem for file in each["files"]} for each in records], seconds


def twins_and_revisions(tool: Path, meshes: dict[str, Floats], folder: Path) -> None:
    """Two real meshes may be duplicates themselves, so a twin counts if it is in one group with its original."""
    folder.mkdir()
    random = np.random.default_rng(0)
    for number, mesh in enumerate(meshes.values()):
        original = twins.write_stl(folder / f"{number}-a.stl", mesh)
        records_of(
            tool,
            "convert",
            original,
            "--rotate",
            "20,50,110",
            "--unit",
            "mm",
            "-o",
            folder / f"{number}-exported.glb",
        )
        records_of(
            tool, "simplify", original, "--max-distance", "0.1%", "-o", folder / f"{number}-simplified.obj"
        )
        for kind, changed in (
            ("turned", mesh),
            ("subdivided", twins.subdivided(mesh)),
            ("edited", twins.with_peg(mesh, 0.004, 0.012, random)),
        ):
            posed = twins.moved(random.permutation(changed), twins.random_pose(random, True))
            twins.write_stl(folder / f"{number}-{kind}.stl", posed)
    groups, seconds = groups_in(tool, folder)
    group_of = {name: group for group in groups for name in group}
    for kind in ("exported", "turned", "subdivided", "simplified", "edited"):
        is_found = [f"{number}-{kind}" in group_of.get(f"{number}-a", ()) for number in range(len(meshes))]
        for number, (path, found) in enumerate(zip(meshes, is_found, strict=True)):
            if found == (kind == "edited"):
                print(f"  wrong: {kind} {number} {path}")
        show(
            f"{kind}, taken for twins",
            f"{sum(is_found)} of {len(meshes)}",
            "none" if kind == "edited" else "99%",
        )
    show(f"all {6 * len(meshes)} files", f"{seconds:.1f} s")


def write_variants(mesh: Floats, numbers: Iterable[int], folder: Path) -> None:
    """Each is stretched in its own way, but for each tenth, which is a twin of the one before."""
    for number in numbers:
        is_twin = number % 10 == 9
        stretch = np.exp(np.random.default_rng(number - is_twin).normal(0, 0.3, (3, 3))) - 1 + np.eye(3)
        random = np.random.default_rng([number, 1])
        posed = twins.moved(random.permutation(mesh @ stretch), twins.random_pose(random, True))
        twins.write_stl(folder / f"{number:06}.stl", posed)


def many_files(tool: Path, meshes: list[Floats], count: int, folder: Path) -> None:
    folder.mkdir()
    with Pool() as pool:
        starts = range(0, count, 10)
        pool.starmap(
            write_variants,
            [(meshes[at // 10 % len(meshes)], range(at, at + 10), folder) for at in starts],
            50,
        )
    gigabytes = sum(file.stat().st_size for file in folder.iterdir()) / 1e9
    for device in ("auto", "cpu")[: 1 + has_gpu(tool)]:
        groups, seconds = groups_in(tool, folder, "--device", device)
        found = sum(
            f"{int(name) - 1:06}" in group for group in groups for name in group if name.endswith("9")
        )
        show(
            f"{count:,} files, {gigabytes:.1f} GB, {device}",
            f"{seconds:.1f} s, {found:,} of {count // 10:,} twins",
            "15 s for 100,000",
        )


def screw(length: float, head: float, sides: int) -> Floats:
    profile = np.array([(0, 0), (1, 0), (1, length), (head, length), (head, length + 1), (0, length + 1)])
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    radius, height = profile.T
    grid = np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height), 2)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.concatenate([np.stack((a, b, c), 2)[:, 1:], np.stack((a, c, d), 2)[:, :-1]], 1).reshape(
        -1, 3, 3
    )


def alike_files(tool: Path, folder: Path) -> None:
    random = np.random.default_rng(0)
    cube = screw(2**0.5 - 1, 1, 4)
    for kind in ("cubes", "screws"):
        (folder / kind).mkdir()
        for first, end in ((0, 2500), (2500, 10_000)):
            for number in range(first, end):
                mesh = cube if kind == "cubes" else screw(random.uniform(4, 20), random.uniform(1.4, 2.2), 24)
                posed = twins.moved(random.permutation(mesh), twins.random_pose(random, True))
                twins.write_stl(folder / kind / f"{number}.stl", posed)
            groups, seconds = groups_in(tool, folder / kind)
            show(
                f"{end:,} {kind}",
                f"{seconds:.1f} s, {sum(map(len, groups)):,} in {len(groups):,} groups",
                "near linear",
            )


def joining(tool: Path, meshes: list[Floats], folder: Path) -> None:
    """Signatures around those of real meshes. No two are near enough for a proof, so this is the join alone."""
    folder.mkdir()
    for number, mesh in enumerate(meshes):
        twins.write_stl(folder / f"{number}.stl", mesh)
    real = records_of(tool, "stats", folder, "--only", "signature")
    random = np.random.default_rng(0)
    for count in (100_000, 1_000_000):
        with (folder / "all.jsonl").open("w") as file:
            for number in range(count):
                record = real[number % len(real)]
                shape = np.abs(record["signature"]["shape"] + random.normal(0, 0.05, 12)).tolist()
                own = {"file": {"path": f"{number}.stl"}, "signature": record["signature"] | {"shape": shape}}
                file.write(json.dumps(own) + "\n")
        _, seconds = groups_in(tool, "--from", folder / "all.jsonl", "--max-distance", "0.2%")
        show(f"joining {count:,} signatures", f"{seconds:.1f} s", "an hour for 10M")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "parts", "folder"):
        parser.add_argument(name, type=Path)
    cases = ("twins", "many", "alike", "joining")
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    options = parser.parse_args()
    tool, folder = options.tool, options.folder
    meshes = twins.distinct_meshes(tool, options.parts, folder, 20_000)
    if "twins" in options.cases:
        twins_and_revisions(tool, meshes, folder / "twins")
    if "many" in options.cases:
        many_files(tool, list(meshes.values()), 100_000 if has_gpu(tool) else 5000, folder / "many")
    if "alike" in options.cases:
        alike_files(tool, folder)
    if "joining" in options.cases:
        joining(tool, list(meshes.values()), folder / "joined")


if __name__ == "__main__":
    main()
