"""The suite for STEP: `tessellating.py TOOL PARTS SCRATCH`. It holds PARTS against their exact faces, and races cascadio."""

import argparse
import importlib
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import records_of, show

DEFAULT_SHARE = 2e-4  # Of the diagonal.


def exact(oracle: Path, path: str) -> list[float]:
    return [float(word) for word in subprocess.check_output([oracle, "exact", path]).split()]


def judge(options: argparse.Namespace) -> dict[str, float]:
    """Returns the diagonal of each file, in mm."""
    selection = ["--include", "*.[sS][tT][eE][pP]", "--include", "*.[sS][tT][pP]"]
    records = records_of(options.tool, "stats", options.parts, "--to", "mm", *selection)
    for record in records:
        if "error" in record:
            print("  unread:", record["file"]["path"], record["error"]["message"])
    records = [record for record in records if "error" not in record]
    with ThreadPoolExecutor(2) as pool:
        truths = list(pool.map(lambda record: exact(options.oracle, record["file"]["path"]), records))
    errors, valid, watertight = [], 0, 0
    for record, (area, volume, is_valid) in zip(records, truths, strict=True):
        is_closed = record["topology"]["watertight"]
        error = abs(record["area"]["total"] / area - 1)
        if is_closed and volume:
            error = max(error, abs(record["volume"]["signed"] / volume - 1))
        errors.append(error)
        valid += bool(is_valid)
        watertight += bool(is_valid) and is_closed
        if error > 0.005 or not is_closed:
            codes = [warning["code"] for warning in record["warnings"]]
            print(
                f"  {error:.2%} off, watertight {is_closed}, valid {bool(is_valid)}:",
                record["file"]["path"],
                codes,
            )
    near = sum(error <= 0.005 for error in errors)
    show(
        "volume and area within 0.5%",
        f"{near} of {len(errors)}; median {statistics.median(errors):.3%}",
        "all",
    )
    show("watertight, of valid solids", f"{watertight} of {valid}", "98%")
    return {record["file"]["path"]: record["bounds"]["diagonal"] for record in records}


def race(options: argparse.Namespace, diagonals: dict[str, float]) -> None:
    """cascadio gets the same tolerances, and meshes on both cores."""
    cascadio = importlib.import_module("cascadio")
    start = time.perf_counter()
    records_of(options.tool, "convert", *diagonals, "-o", f"{options.scratch}/", "--output-format", "glb")
    ours = time.perf_counter() - start
    start = time.perf_counter()
    for path, diagonal in diagonals.items():
        cascadio.step_to_glb(path, str(options.scratch / "peer.glb"), DEFAULT_SHARE * diagonal, 0.3)
    theirs = time.perf_counter() - start
    show(
        f"two cores, {len(diagonals)} files to GLB; cascadio",
        f"{ours:.1f} s and {theirs:.1f} s, {theirs / ours:.2f}x",
        "2x",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "parts", "scratch"):
        parser.add_argument(name, type=Path)
    parser.add_argument(
        "--oracle", type=Path, default=Path(__file__).parents[2] / "bazel-bin/tests/cad_oracle"
    )
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    race(options, judge(options))


if __name__ == "__main__":
    main()
