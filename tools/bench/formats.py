"""The suite for readers: one real shape in each format, compressed, and through a pipe."""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, race, show

ROUNDS = 7


@dataclass
class FormatSuite:
    tool: Path
    python: Path  # It has NumPy, and for the CPU lib3mf.
    mesh: Path  # An OBJ.

    def encoded(self, *names: str) -> list[Path]:
        script = Path(__file__).with_name("reencode.py")
        subprocess.run(
            [self.python, "-B", script, self.tool, self.mesh, self.mesh.parent, *names], check=True
        )
        return [self.mesh.with_name(name) for name in names]

    def stats(self, path: Path | str, device: str, *options: str) -> Command:
        return [self.tool, "stats", path, "--device", device, *options]

    def on_gpu(self) -> None:
        paths = [self.mesh, *self.encoded("binary.glb", "text.off", "text.ply", "text.stl")]
        for path, timing in zip(
            paths, race([self.stats(path, "gpu") for path in paths], ROUNDS), strict=True
        ):
            report = json.loads(subprocess.check_output(self.stats(path, "gpu", "--timing")))
            run, millions = report["run"], report["counts"]["triangles"] / 1e6
            target = "" if path == self.mesh else "0.45 s"
            show(f"{run['gpu_name']}, {millions:.1f}M: {path.name}", f"{timing.seconds:.3f} s", target)
            print("  ms by stage:", {name: round(each) for name, each in run["milliseconds"].items()})
        self.streams()

    def by_the_byte(self, paths: list[Path], cores: list[int]) -> None:
        for name, options in (("full report", []), ("reading", ["--only", "counts", "--no-weld"])):
            timings = race([self.stats(path, "cpu", *options) for path in paths], ROUNDS, cores)
            rates = [each.seconds / path.stat().st_size for each, path in zip(timings, paths, strict=True)]
            for path, rate in zip(paths[1:], rates[1:], strict=True):
                show(
                    f"two cores, {name}: {path.name} beside {paths[0].name}",
                    f"{rate / rates[0]:.2f}x the time a byte",
                    "1.5x",
                )

    def beside_its_supply(self, case: str, supply: str, source: str, cores: list[int] | None) -> None:
        """`supply` is a shell command that only delivers the text. `source` is one with {} for the tool."""
        shell = shutil.which("sh") or "sh"
        ours = [
            source.format(shlex.join(map(str, self.stats("-", "auto", *options))))
            for options in (["--only", "counts"], [])
        ]
        alone, reading, full = race(
            [[shell, "-c", each] for each in (supply, *ours)], 5 if cores else 3, cores
        )
        ratios = (
            f"{reading.seconds / alone.seconds:.2f}x reading, {full.seconds / alone.seconds:.2f}x in full"
        )
        show(f"{case}, {alone.seconds:.3f} s", f"{ratios}, {reading.mebibytes:.0f} MiB", "1.2x")

    def streams(self, cores: list[int] | None = None) -> None:
        mesh = shlex.quote(str(self.mesh))
        self.beside_its_supply(
            "a pipe beside cat", f"cat {mesh} | cat >/dev/null", f"cat {mesh} | {{}}", cores
        )
        folders = os.pathsep.join([str(self.python.parent), *os.get_exec_path()])
        for name, extension in (("igzip", "gz"), ("zstd", "zst")):
            program = shutil.which(name, path=folders)
            if not program:
                show(name, "skipped: it is not installed")
                continue
            subprocess.run([program, "-q", "-f", "-k", "-3", self.mesh], check=True)
            packed = f"{mesh}.{extension}"
            self.beside_its_supply(
                f".{extension} beside {name} -t",
                f"{shlex.quote(program)} -q -t {packed}",
                f"{{}} <{packed}",
                cores,
            )

    def on_cpu(self, cores: list[int]) -> None:
        *texts, ply, glb, model = self.encoded(
            "text.off", "text.ply", "text.stl", "binary.ply", "binary.glb", "scan.3mf"
        )
        self.by_the_byte([self.mesh, *texts], cores)
        self.by_the_byte([ply, glb], cores)
        self.streams(cores)
        ours, theirs = race(
            [self.stats(model, "cpu"), [self.python, PEERS, "lib3mf", "load", model]], 3, cores
        )
        result = f"{ours.seconds:.3f} s and {theirs.seconds:.3f} s, {theirs.seconds / ours.seconds:.1f}x"
        show("two cores, 3MF: full report; load (lib3mf)", result, "3x")
