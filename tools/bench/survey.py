"""The suite that finds the worst gaps: every command through each front end, and every format, beside `stats` of the
same triangles as a binary STL. The suites of the single features have the comparisons with other libraries."""

import shlex
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from front_ends import OPERATIONS, Operation
from timing import Command, records_of, show

MESHES_OF_A_FORMAT = 200
MESHES_FOR_COMMANDS = 40
WRITTEN = ("obj", "ply", "off", "glb", "3mf")


@dataclass(order=True)
class Gap:
    ratio: float
    case: str
    seconds: float


def seconds_of(command: Command) -> float:
    """The best of up to five runs, or of one that is slow. The status 1 is only a verdict."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        times.append(time.perf_counter() - start)
        if done.returncode > 1:
            sys.exit(f"{command} failed: {done.stderr[-1000:]!r}")
    return min(times)


def spread(paths: list[Path], count: int) -> list[Path]:
    return paths[:: max(1, len(paths) // count)][:count]


@dataclass
class Survey:
    tool: Path
    python: Path  # It has NumPy, and finds the package.
    library: Path  # libmeshgauge.so
    folder: Path
    gaps: list[Gap] = field(default_factory=list)

    def converted(self, meshes: list[Path], extension: str, name: str) -> Path:
        folder = self.folder / f"{name}-{extension}"
        folder.mkdir()
        for number, mesh in enumerate(meshes):
            target = folder / f"{number}.{extension}"
            subprocess.run([self.tool, "convert", mesh, "-o", target], capture_output=True, check=True)
        return folder

    def note(self, case: str, seconds: float, baseline: float) -> None:
        self.gaps.append(Gap(seconds / baseline, case, seconds))

    def command_for(self, operation: Operation, meshes: Path) -> Command:
        command: Command = [self.tool, *operation.words, meshes]
        if operation.words == ["diff"]:
            return [*command, meshes]
        if not operation.output:
            return command
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        if operation.takes_one_mesh:
            each = f'"$0" {shlex.join(operation.words)} "$mesh" -o "$2"'
            loop = f'for mesh in "$1"/*; do {each} || exit; done'
            return ["sh", "-c", loop, self.tool, meshes, self.folder / f"out.{operation.output}"]
        choice = [] if operation.output == "png" else ["--output-format", operation.output]
        return [*command, "-o", f"{self.folder}/out/", *choice]

    def through_library(self, front_end: str | Path, name: str, meshes: Path) -> float:
        script = Path(__file__).with_name("front_ends.py")
        command: Command = [
            self.python,
            "-B",
            script,
            front_end,
            name,
            self.folder,
            *sorted(meshes.iterdir()),
        ]
        return float(subprocess.check_output(command))

    def commands(self, size: str, meshes: list[Path]) -> None:
        plain = self.converted(meshes, "stl", size)
        baseline = seconds_of([self.tool, "stats", plain])
        for name, operation in OPERATIONS.items():
            self.note(f"{size}: {name}", seconds_of(self.command_for(operation, plain)), baseline)
            if operation.python:
                self.note(f"{size}: {name}, Python", self.through_library("python", name, plain), baseline)
            if operation.c_function:
                self.note(f"{size}: {name}, C", self.through_library(self.library, name, plain), baseline)
        for extension in WRITTEN:
            written = self.converted(meshes, extension, size)
            self.note(f"{size}: stats of {extension}", seconds_of([self.tool, "stats", written]), baseline)

    def real_formats(self, by_format: dict[str, list[Path]]) -> None:
        for name, all_meshes in by_format.items():
            meshes = spread(all_meshes, MESHES_OF_A_FORMAT)
            baseline = seconds_of([self.tool, "stats", self.converted(meshes, "stl", f"real-{name}")])
            self.note(
                f"{len(meshes)} real {name} files: stats", seconds_of([self.tool, "stats", *meshes]), baseline
            )

    def run(self, parts: Path, scan: Path | None) -> None:
        by_format = defaultdict(list)
        for record in records_of(self.tool, "stats", parts, "--only", "area"):
            if "error" not in record and record["area"]["total"] > 0:
                by_format[record["file"]["format"]].append(Path(record["file"]["path"]))
        self.real_formats(by_format)
        self.commands(
            "parts", spread([mesh for each in by_format.values() for mesh in each], MESHES_FOR_COMMANDS)
        )
        if scan:
            self.commands("scan", [scan])
        for gap in sorted(self.gaps, reverse=True):
            show(gap.case, f"{gap.seconds:.3f} s, {gap.ratio:.1f}x")
