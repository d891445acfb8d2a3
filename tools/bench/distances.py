"""The suite for signed distances and the Python package, on meshes that the user names."""

import json
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, race, show

IMPORT_SCRIPT = (
    "import numpy, time; start = time.perf_counter(); import meshgauge; print(time.perf_counter() - start)"
)


def stages_of(command: Command) -> str:
    run = json.loads(subprocess.check_output([*command, "--timing"]))["run"]
    kernels: dict[str, float] = {}
    for kernel in run["kernels"]:
        kernels[kernel["name"]] = kernels.get(kernel["name"], 0) + kernel["milliseconds"]
    stages, slowest = (
        {name: round(each) for name, each in times.items() if each >= 2}
        for times in (run["milliseconds"], kernels)
    )
    return f"  ms by stage on {run['device']}: {stages}" + (f"; by kernel: {slowest}" if slowest else "")


def copies_of(tool: Path, parts: Path, count: int, folder: Path, *options: str) -> Path:
    """A folder of so many files, from those of the parts that meet the options."""
    reports = subprocess.check_output([tool, "stats", parts, "--only", "counts", *options]).splitlines()
    meshes = [Path(json.loads(line)["file"]["path"]) for line in reports]
    copies = folder / f"parts-{count}"
    copies.mkdir()
    for number in range(count):
        mesh = meshes[number % len(meshes)]
        shutil.copyfile(mesh, copies / f"{number}-{mesh.name}")
    return copies


@dataclass
class DistanceSuite:
    tool: Path
    python: Path  # On a CPU, it has the other libraries.
    folder: Path

    def beside_peers(self, mesh: Path, cores: list[int]) -> None:
        """Our time is that of the whole process. Theirs leaves out reading and writing."""
        points = self.folder / "points.npy"
        for space in ("box", "near"):
            sample: Command = [self.tool, "sample", mesh, "-n", "1000000", "--space", space, "-o", points]
            triangles = json.loads(subprocess.check_output(sample))["counts"]["triangles"]
            own: Command = [
                self.tool,
                "query",
                mesh,
                points,
                "-o",
                self.folder / "sdf.npy",
                "--device",
                "cpu",
            ]
            peers: list[Command] = [
                [self.python, PEERS, name, "sdf", mesh, points] for name in ("open3d", "igl")
            ]
            ours, open3d, igl = (each.seconds for each in race([own, *peers], 1, cores))
            result = f"{ours:.2f} s; {open3d:.1f} s; {igl:.1f} s: {min(open3d, igl) / ours:.1f}x"
            show(f"1M in {space}, {triangles:,} triangles; Open3D; libigl", result, "3x")

    def on_gpu(self, mesh: Path) -> None:
        for line, target in (
            ("sample -n 10000000 --space near --field sdf --dtype float32", "1.0 s"),
            ("grid -n 512 --field sdf", "3 s"),
            ("grid -n 512 --field sdf --dtype float32", ""),
        ):
            command: Command = [self.tool, *line.split(), mesh, "-o", self.folder / "out.npy"]
            [timing] = race([command], 3)
            show(line, f"{timing.seconds:.2f} s, {timing.mebibytes:.0f} MiB", target)
            print(stages_of(command))

    def on_parts(self, parts: Path) -> None:
        copies = copies_of(self.tool, parts, 1000, self.folder, "--where", "solid.volume>0")
        output = self.folder / "samples"
        options = ["-n", "100000", "--space", "near", "--field", "sdf", "--dtype", "float32"]
        command: Command = [self.tool, "sample", copies, *options, "-o", output]
        [timing] = race([command], 3, prepare=lambda: shutil.rmtree(output, ignore_errors=True))
        show(
            "100,000 near distances for each of 1,000 parts",
            f"{timing.seconds:.2f} s, {timing.mebibytes:.0f} MiB",
            "5 s",
        )

    def importing(self) -> None:
        runs = [subprocess.run([self.python, "-c", IMPORT_SCRIPT], capture_output=True) for _ in range(9)]
        if runs[0].returncode != 0:
            sys.exit(runs[0].stderr.decode())
        show(
            "import meshgauge, after NumPy",
            f"{1000 * statistics.median(float(run.stdout) for run in runs):.1f} ms",
            "20 ms",
        )
