"""What all suites have: the programs, the options, and a folder for the meshes that they generate."""

import argparse
import json
import os
import statistics
import subprocess
from pathlib import Path

from timing import PEERS, Command, show


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.tool: Path = options.tool.absolute()
        self.programs: Path = options.programs.absolute()
        self.peers: Path = options.peers
        self.rapidobj: Path = options.rapidobj
        self.options = options
        self.folder = folder
        self.two_cores = sorted(os.sched_getaffinity(0))[:2]

    def torus(self, triangles: int, style: str = "plain") -> Path:
        path = self.folder / f"{style}-{triangles}.{style if style in ('stl', 'ply') else 'obj'}"
        if not path.exists():
            with path.open("wb") as file:
                subprocess.run([self.programs / "make_torus", str(triangles), style], stdout=file, check=True)
        return path

    def stats(self, path: Path, *options: str) -> Command:
        return [self.tool, "stats", path, *options]

    def peer(self, *arguments: str | Path) -> Command:
        return [self.peers, PEERS, *arguments]

    def has_peer(self, library: str) -> bool:
        probe = f"import importlib.util as util; exit(not util.find_spec({library!r}))"
        found = subprocess.run([self.peers, "-c", probe], cwd=PEERS.parent).returncode == 0
        if not found:
            show(library, "skipped: it is not installed")
        return found

    @staticmethod
    def show_stages(command: Command) -> None:
        runs = [
            json.loads(subprocess.check_output([*command, "--timing"]))["run"]["milliseconds"]
            for _ in range(5)
        ]
        print(
            "  ms by stage:", {name: round(statistics.median(run[name] for run in runs)) for name in runs[0]}
        )
