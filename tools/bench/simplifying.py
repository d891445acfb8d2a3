"""The suite for `simplify`, on meshes that the user names."""

import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from distances import copies_of
from timing import PEERS, Command, race, records_of, show

LIBRARIES = ("meshoptimizer", "pymeshlab")


@dataclass
class SimplifySuite:
    tool: Path
    python: Path  # On a CPU, it has the other libraries.
    folder: Path

    def output_of(self, program: str) -> Path:
        return self.folder / f"{program}.ply"

    def ours(self, mesh: Path, *options: str) -> Command:
        return [self.tool, "simplify", mesh, "-o", self.output_of("meshgauge"), *options]

    def theirs(self, library: str, mesh: Path, triangles: int) -> Command:
        return [self.python, PEERS, library, "simplify", mesh, self.output_of(library), str(triangles)]

    def distance(self, mesh: Path, program: str) -> float:
        [record] = records_of(self.tool, "diff", mesh, self.output_of(program), "--accuracy", "0.001%")
        return float(record["hausdorff"]["upper"])

    def on_parts(self, folder: Path) -> None:
        kept, ratios = [], []
        for report in records_of(self.tool, "stats", folder, "--where", "topology.watertight==true"):
            mesh = Path(report["file"]["path"])
            [record] = records_of(self.tool, *self.ours(mesh, "--max-distance", "0.2%")[1:])
            kept.append(record["after"]["triangles"] / record["before"]["triangles"])
            [record] = records_of(self.tool, *self.ours(mesh, "--triangles", "25%")[1:])
            race([self.theirs(library, mesh, record["after"]["triangles"]) for library in LIBRARIES], 1)
            # A box has no triangle to spare, so no program moves it.
            if best := min(self.distance(mesh, library) for library in LIBRARIES):
                ratios.append(self.distance(mesh, "meshgauge") / best)
        if not ratios:
            show("real parts", "skipped: none is watertight with triangles to spare")
            return
        show(f"kept at 0.2%, median of {len(kept)} watertight parts", f"{statistics.median(kept):.1%}", "22%")
        show("distance at 25%, beside the better peer's, median", f"{statistics.median(ratios):.2f}x", "0.5x")

    def beside_peers(self, scan: Path, cores: list[int]) -> None:
        [report] = records_of(self.tool, "stats", scan, "--only", "counts,bounds")
        triangles = report["counts"]["triangles"] // 100
        commands = [self.ours(scan, "--triangles", str(triangles), "--device", "cpu")]
        own, *others = race(commands + [self.theirs(each, scan, triangles) for each in LIBRARIES], 3, cores)
        for library, other, target in zip(LIBRARIES, others, ("1x", "15x"), strict=True):
            result = f"{own.seconds:.2f} s and {other.seconds:.2f} s, {other.seconds / own.seconds:.2f}x"
            show(f"two cores, the scan to 1%; {library}", result, target)
        for program in ("meshgauge", *LIBRARIES):
            share = self.distance(scan, program) / report["bounds"]["surface"]["diagonal"]
            show(f"  Hausdorff distance, {program}", f"{share:.3%} of the diagonal")

    def large_scan(self, scan: Path) -> None:
        commands = [self.ours(scan, "--triangles", "1%", "--device", device) for device in ("auto", "cpu")]
        auto, cpu = race(commands, 2)
        show("the scan to 1%: auto; the cores", f"{auto.seconds:.2f} s and {cpu.seconds:.2f} s", "1.5 s")

    def many_parts(self, parts: Path) -> None:
        copies, output = copies_of(self.tool, parts, 10_000, self.folder), self.folder / "simplified"
        commands: list[Command] = [
            [self.tool, "simplify", copies, "--max-distance", "0.2%", "-o", output, "--device", device]
            for device in ("auto", "cpu")
        ]
        auto, cpu = race(commands, 1, prepare=lambda: shutil.rmtree(output, ignore_errors=True))
        show("10,000 parts at 0.2%: auto; the cores", f"{auto.seconds:.1f} s and {cpu.seconds:.1f} s", "8 s")
