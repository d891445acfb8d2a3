"""The suite for `intersections` and `solid`. A torus flatters a BVH, so it runs on meshes that the user names."""

import json
import math
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import PEERS, Command, has_gpu, race, show

ROUNDS = 5


@dataclass
class SolidSuite:
    tool: Path
    python: Path  # It has NumPy, and may have libigl.
    cgal: Path
    folder: Path

    def report(self, path: Path, sections: str, *options: str) -> dict[str, Any]:
        command: Command = [self.tool, "stats", path, "--only", sections, "--timing", *options]
        return dict(json.loads(subprocess.check_output(command)))

    def seconds(self, path: Path, section: str, *options: str) -> float:
        """Without loading, as for the other libraries. It includes all that the section builds."""
        run = self.report(path, section, "--weld", "--device", "cpu", *options)["run"]
        return float(run["milliseconds"][section]) / 1000

    def subdivided(self, path: Path, triangles: float) -> Path:
        times = round(math.log(triangles / self.report(path, "counts")["counts"]["triangles"], 4))
        output = self.folder / f"subdivided-{times}.obj"
        script = Path(__file__).with_name("subdivide.py")
        subprocess.run([self.python, script, self.tool, path, str(times), output], check=True)
        return output

    def beside_cgal(self, name: str, paths: list[Path]) -> None:
        if not self.cgal.exists():
            return show("CGAL", "skipped: it is not built")
        ours = theirs = triangles = 0.0
        for path in paths:
            report = self.report(path, "counts,intersections")
            if report["counts"]["faces"] != report["counts"]["triangles"]:
                continue  # CGAL takes triangles only.
            runs = [
                (
                    self.seconds(path, "intersections", "--threads", "1"),
                    subprocess.check_output([self.cgal, path]).split(),
                )
                for _ in range(ROUNDS)
            ]
            if int(runs[0][1][0]) != report["intersections"]["pairs"]:
                print(
                    f"  {path.name}: {report['intersections']['pairs']} pairs, and {int(runs[0][1][0])} by CGAL"
                )
            ours += statistics.median(own for own, _ in runs)
            theirs += statistics.median(float(other[1]) for _, other in runs)
            triangles += report["counts"]["triangles"]
        each = 1e6 / triangles
        result = f"{ours * each:.2f} and {theirs * each:.2f} us a triangle, {theirs / ours:.2f}x"
        return show(f"{name}, {triangles:,.0f} triangles: intersections; CGAL", result, "5x")

    def solid_beside_intersections(self, name: str, paths: list[Path]) -> None:
        totals = dict.fromkeys(("solid", "intersections"), 0.0)
        for path in paths:
            runs = [{section: self.seconds(path, section) for section in totals} for _ in range(ROUNDS)]
            for section in totals:
                totals[section] += statistics.median(run[section] for run in runs)
        solid, intersections = totals.values()
        show(
            f"{name}: solid; intersections",
            f"{solid:.3f} s and {intersections:.3f} s, {solid / intersections:.2f}x",
            "1.3x",
        )

    def beside_libigl(self, paths: list[Path]) -> None:
        ratios = []
        for path in paths:
            solid = self.report(path, "solid")["solid"]
            ours = statistics.median(self.seconds(path, "solid") for _ in range(ROUNDS))
            command: Command = [self.python, PEERS, "igl", "volume", path, str(solid["error"])]
            error, theirs = map(float, subprocess.check_output(command).split())
            ratios.append(theirs / ours)
            errors = f"{solid['error'] / solid['volume']:.3%} and {error / solid['volume']:.3%}"
            show(f"  {path.name}", f"{1000 * ours:.1f} ms and {1000 * theirs:.0f} ms, errors {errors}")
        result = f"median {statistics.median(ratios):.0f}x, least {min(ratios):.1f}x"
        show(f"{len(paths)} open parts: solid; libigl's fast winding number", result, "10x")

    def on_parts(self, folder: Path, has_libigl: bool) -> None:
        records = subprocess.check_output([self.tool, "stats", folder, "--only", "intersections,solid"])
        parts = {Path(record["file"]["path"]): record for record in map(json.loads, records.splitlines())}
        self.beside_cgal("parts", [*parts])
        sound = [
            path
            for path, part in parts.items()
            if not part["solid"]["mended"] and part["intersections"]["pairs"] == 0
        ]
        if sound:
            self.solid_beside_intersections(f"{len(sound)} sound parts", sound)
        with_holes = [
            path for path, part in parts.items() if not part["solid"]["closed"] and part["solid"]["volume"]
        ]
        if with_holes and has_libigl:
            self.beside_libigl(with_holes)

    def on_scan(self, path: Path) -> None:
        if not has_gpu(self.tool):
            mesh = self.subdivided(path, 1.5e6)
            self.beside_cgal("scan", [mesh])
            return self.solid_beside_intersections("scan", [mesh])
        mesh = self.subdivided(path, 22.6e6)
        command: Command = [self.tool, "stats", mesh, "--with", "intersections,solid", "--device", "gpu"]
        [whole] = race([command], ROUNDS)
        report = json.loads(subprocess.check_output([*command, "--timing"]))
        run, triangles = report["run"], report["counts"]["triangles"]
        result = f"{whole.seconds:.3f} s, {run['peak_gpu_bytes'] / triangles:.0f} device bytes a triangle"
        show(f"{run['gpu_name']}, {triangles / 1e6:.1f}M: --with intersections,solid", result, "1.0 s, 250")
        return print("  ms by stage:", {name: round(each) for name, each in run["milliseconds"].items()})
