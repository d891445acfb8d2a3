"""The suite for textured assets, on a folder that the user names."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, race, show


@dataclass
class AssetSuite:
    tool: Path
    python: Path  # On a CPU, it has trimesh and assimp.
    folder: Path
    assets: Path

    def textured(self) -> list[Path]:
        rules = ["--where", "asset.textures.count>0", "--where", "asset.textures.missing==0"]
        found = subprocess.run([self.tool, "stats", self.assets, *rules], capture_output=True, check=False)
        records = [json.loads(line) for line in found.stdout.splitlines()]
        return [Path(each["file"]["path"]) for each in records if "error" not in each][:100]

    def clear(self) -> None:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        (self.folder / "out").mkdir()

    def ours(self, command: str, paths: list[Path], *options: str) -> Command:
        return [self.tool, command, *paths, *options, "-o", self.folder / "out"]

    def views(self) -> None:
        paths = self.textured()
        command = self.ours("render", paths, "--views", "150", "--maps", "depth,normal,mask")
        [timing] = race([command], 1, prepare=self.clear)
        self.clear()
        show(
            f"150 views with maps, each of {len(paths)} assets",
            f"{timing.seconds / len(paths):.2f} s",
            "0.5 s",
        )

    def beside_peers(self, cores: list[int]) -> None:
        """The peers get a process for each core. trimesh reads no FBX."""
        paths = [path for path in self.textured() if path.suffix.lower() in (".glb", ".gltf", ".obj", ".dae")]
        sampling = self.ours("sample", paths, "-n", "100000", "--field", "color", "--dtype", "float32")
        converting = self.ours("convert", paths, "--output-format", "glb")
        for case, own, peer, task, target in (
            ("100,000 coloured samples", sampling, "trimesh", "colours", "10x"),
            ("convert to GLB", converting, "trimesh", "glb", "3x"),
            ("convert to GLB", converting, "assimp", "glb", "3x"),
        ):
            other: Command = [self.python, PEERS, peer, task, self.folder / "out", *paths]
            ours, theirs = race([own, other], 3, cores, self.clear)
            result = f"{ours.seconds:.3f} s and {theirs.seconds:.3f} s, {theirs.seconds / ours.seconds:.1f}x"
            show(f"{case}, {len(paths)} assets; {peer}", result, target)
