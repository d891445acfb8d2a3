"""The suite for verdicts: `judging.py TOOL PARTS SCRATCH --for USE`. PARTS are meshes that people use so."""

import argparse
import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from decomposing import read_obj, scaled_normals
from timing import records_of, show

Mesh = tuple[Any, Any]  # Vertices and triangles.


def top_fifth(mesh: Mesh) -> Any:
    """Whether each triangle is in the fifth of the area that lies farthest along a slant."""
    corners = mesh[0][mesh[1]]
    order = np.argsort(-corners.mean(axis=1) @ [0.3, 0.5, 0.8])
    areas = np.linalg.norm(scaled_normals(corners), axis=1)[order]
    return np.isin(np.arange(len(order)), order[np.cumsum(areas) - areas < areas.sum() / 5])


def joined(mesh: Mesh, vertices: Any, triangles: Any) -> Mesh:
    return np.vstack([mesh[0], vertices]), np.vstack([mesh[1], triangles + len(mesh[0])])


def with_flag(mesh: Mesh) -> Mesh:
    side = np.sqrt(np.linalg.norm(scaled_normals(mesh[0][mesh[1]]), axis=1).sum() / 8)
    return joined(
        mesh, mesh[0].max(axis=0) + side * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 1]]), np.array([[0, 1, 2]])
    )


# Each way to spoil a closed mesh, and the uses for which that matters.
SPOILERS: dict[str, tuple[Callable[[Mesh], Mesh], set[str]]] = {
    "inside out": (lambda mesh: (mesh[0], mesh[1][:, ::-1]), {"print", "simulation", "render"}),
    "a fifth flipped": (
        lambda mesh: (mesh[0], np.where(top_fifth(mesh)[:, None], mesh[1][:, ::-1], mesh[1])),
        {"print", "simulation", "render"},
    ),
    "a fifth cut off": (lambda mesh: (mesh[0], mesh[1][~top_fifth(mesh)]), {"print", "simulation"}),
    "a large sheet": (with_flag, {"print", "simulation"}),
    "doubled in place": (
        lambda mesh: joined(mesh, mesh[0] + 1e-3 * np.ptp(mesh[0], axis=0), mesh[1]),
        {"simulation"},
    ),
}


def spoil(options: argparse.Namespace, paths: list[str]) -> Path:
    folder: Path = options.scratch / f"spoiled-{options.use}"
    folder.mkdir()
    for number, path in enumerate(paths):
        records_of(
            options.tool, "convert", path, "-o", options.scratch / "whole.obj", "--triangulate", "--merge"
        )
        vertices, objects = read_obj(options.scratch / "whole.obj")
        for name, (spoiler, uses) in SPOILERS.items():
            if options.use in uses:
                corners, triangles = spoiler((vertices, np.concatenate(objects)))
                lines = [f"v {x} {y} {z}\n" for x, y, z in corners.tolist()] + [
                    f"f {a} {b} {c}\n" for a, b, c in (triangles + 1).tolist()
                ]
                (folder / f"{number} {name}.obj").write_text("".join(lines))
    return folder


def is_fit_after_advice(options: argparse.Namespace, record: dict[str, Any]) -> bool:
    words = shlex.split(record["findings"][0]["command"])
    subprocess.run([options.tool, *words[1:]], capture_output=True, check=False)
    output = Path(words[words.index("-o") + 1])
    [verdict] = records_of(options.tool, "check", output, "--for", options.use)
    before, [after] = record["solid"], records_of(options.tool, "stats", output, "--only", "solid")
    # A verdict that was won by changing the mass is worth nothing.
    if options.use == "simulation" and before["volume"] > 0 and before["sheet_area"] == 0:
        change = after["solid"]["volume"] / before["volume"] / (record["file"].get("unit") or 1) ** 3 - 1
        if abs(change) > 0.1 + 2 * before["doubt"]:
            print(f"  the volume changed by {change:.0%}:", shlex.join(words), flush=True)
    output.unlink(missing_ok=True)
    if not verdict["passed"]:
        print(
            "  still unfit:", shlex.join(words), [each["message"] for each in verdict["failures"]], flush=True
        )
    return bool(verdict["passed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "parts", "scratch"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--for", dest="use", default="print", choices=["print", "simulation", "render"])
    parser.add_argument("--spoiled", type=int, default=50, help="how many meshes are spoiled in each way")
    parser.add_argument("--shard", default="0/1")
    options = parser.parse_args()
    os.chdir(options.scratch)

    def inspect(*arguments: str | Path) -> list[dict[str, Any]]:
        records = records_of(options.tool, "inspect", *arguments, "--for", options.use, "--format", "json")
        return [record for record in records if "error" not in record]

    real = inspect(options.parts, "--shard", options.shard)
    unfit = [record for record in real if not record["passed"]]
    causes = Counter(record["findings"][0]["code"] for record in unfit)
    show(f"fit for {options.use}", f"{len(real) - len(unfit)} of {len(real)}; {dict(causes)}")
    closed = [
        each["file"]["path"]
        for each in real
        if each["passed"] and each["solid"]["closed"] and each["counts"]["triangles"] < 30_000
    ]
    spoiled = inspect(spoil(options, closed[:: max(len(closed) // options.spoiled, 1)]))
    missed = [Path(record["file"]["path"]).name for record in spoiled if record["passed"]]
    show("spoiled, but called fit", f"{len(missed)} of {len(spoiled)} {missed}", "none")
    for name, records in (
        ("real", unfit),
        ("spoiled", [record for record in spoiled if not record["passed"]]),
    ):
        mended = sum(is_fit_after_advice(options, record) for record in records)
        show(f"{name}: fit after the first command", f"{mended} of {len(records)}", "98%")


if __name__ == "__main__":
    main()
