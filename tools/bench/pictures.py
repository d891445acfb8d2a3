"""The suite for `render`, on meshes that the user names."""

import json
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from distances import copies_of
from timing import PEERS, Command, race, show


@dataclass
class PictureSuite:
    tool: Path
    python: Path  # On a CPU, it has Embree.
    folder: Path

    def meshes_in(self, parts: Path) -> list[Path]:
        listing = subprocess.check_output([self.tool, "stats", parts, "--list"])
        return [Path(json.loads(line)["file"]["path"]) for line in listing.splitlines()]

    def render(self, mesh: Path) -> Command:
        return [self.tool, "render", mesh, "-o", self.folder / "picture.png", "--device", "cpu"]

    def beside_inspect(self, parts: Path, cores: list[int]) -> None:
        pairs = [
            race([self.render(mesh), [self.tool, "inspect", mesh]], 3, cores)
            for mesh in self.meshes_in(parts)
        ]
        ratios = [drawn.seconds / inspected.seconds for drawn, inspected in pairs]
        milliseconds = 1000 * statistics.median(drawn.seconds for drawn, _ in pairs)
        result = f"{milliseconds:.0f} ms; median {statistics.median(ratios):.1f}x, at most {max(ratios):.1f}x"
        show("800x600 of each part, beside its inspect", result, "3x")

    def beside_embree(self, name: str, meshes: list[Path], core: int) -> None:
        """The same rays, through the centre of each pixel. Neither time has the building of a tree."""
        ours = theirs = 0.0
        for mesh in meshes:
            command: Command = [*self.render(mesh), "--threads", "1", "--timing"]
            records = [json.loads(subprocess.check_output(command)) for _ in range(3)]
            ours += statistics.median(each["run"]["milliseconds"]["cast"] for each in records) / 1000
            copy = self.folder / "triangles.ply"
            subprocess.run(
                [self.tool, "convert", mesh, "--triangulate", "-o", copy],
                stdout=subprocess.DEVNULL,
                check=True,
            )
            theirs += race(
                [[self.python, PEERS, "embreex", "rays", copy, json.dumps(records[0]["camera"])]], 1, [core]
            )[0].seconds
        result = f"{1000 * ours / len(meshes):.1f} ms and {1000 * theirs / len(meshes):.1f} ms, {ours / theirs:.1f}x the time"
        show(f"primary rays of {name} on one core; Embree", result, "3x")

    def thumbnails(self, parts: Path) -> None:
        copies, output = copies_of(self.tool, parts, 10_000, self.folder), self.folder / "thumbnails"
        commands: list[Command] = [
            [self.tool, "render", copies, "--size", "256x256", "-o", output, "--device", device]
            for device in ("auto", "cpu")
        ]
        auto, cpu = race(commands, 2, prepare=lambda: shutil.rmtree(output, ignore_errors=True))
        show(
            "256x256 of 10,000 parts: auto; the cores",
            f"{auto.seconds:.1f} s and {cpu.seconds:.1f} s",
            "10 s",
        )
