"""The suite for collections: a folder of small meshes, copied until there are many."""

import json
import math
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, has_gpu, race, show


@dataclass
class CollectionSuite:
    tool: Path
    python: Path  # It may have trimesh.
    parts: Path
    folder: Path

    def __post_init__(self) -> None:
        listing = subprocess.check_output([self.tool, "stats", self.parts, "--list"])
        self.meshes = [Path(json.loads(line)["file"]["path"]) for line in listing.splitlines()]
        self.bytes = sum(mesh.stat().st_size for mesh in self.meshes)

    def copies(self, gigabytes: float) -> list[Path]:
        """Real copies: through links, the processor's cache would hold them all."""

        def copy(number: int) -> Path:
            own = self.folder / f"copy-{number:05}"
            own.mkdir()
            for place, mesh in enumerate(self.meshes):
                shutil.copyfile(mesh, own / f"{place}-{mesh.name}")
            return own

        with ThreadPoolExecutor() as pool:
            folders = list(pool.map(copy, range(10 * math.ceil(1e8 * gigabytes / self.bytes))))
        os.sync()
        return folders

    def stats(self, paths: list[Path], device: str, *options: str) -> Command:
        return [self.tool, "stats", *paths, "--device", device, *options]

    def title(self, folders: list[Path]) -> str:
        return f"{len(folders) * len(self.meshes):,} files, {len(folders) * self.bytes / 1e9:.1f} GB"

    def show_profile(self, command: Command, kind: str) -> None:
        start = time.perf_counter()
        done = subprocess.run(
            command,
            env=os.environ | {"MESHGAUGE_PROFILE": kind},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        figures = json.loads(done.stderr.splitlines()[-1])
        seconds = sorted(figures.pop("seconds").items(), key=lambda item: -item[1])
        print(f"  in {time.perf_counter() - start:.2f} s:", figures)
        print("  seconds of all threads:", {name: round(each, 3) for name, each in seconds[:20]})

    def whole(self, folders: list[Path], on_gpu: bool) -> None:
        tenth = folders[: len(folders) // 10]
        auto, part = race([self.stats(folders, "auto"), self.stats(tenth, "auto")], 5)
        show(
            f"{self.title(folders)}: auto",
            f"{auto.seconds:.2f} s, {auto.mebibytes:.0f} MiB",
            "1.5 s for 20 GB" if on_gpu else "",
        )
        growth = (
            f"{auto.seconds / part.seconds:.1f}x the time, {auto.mebibytes / part.mebibytes:.2f}x the memory"
        )
        show("beside a tenth of them", growth, "11x, the same")
        if on_gpu:
            [cpu] = race([self.stats(folders, "cpu")], 1)
            show("the cores alone", f"{cpu.seconds:.2f} s, {cpu.mebibytes:.0f} MiB", "9 s on 16")
            self.show_profile(self.stats(folders, "auto"), "threads")
            self.show_profile(self.stats(tenth, "gpu", "--threads", "1"), "kernels")

    def choice(self, folders: list[Path]) -> None:
        files = [file for folder in folders for file in sorted(folder.iterdir())]
        for count in (10, 100, 1000, 3000, 5000, 7000, 10_000, 30_000):
            listed = self.folder / "list.txt"
            listed.write_text("".join(f"{file}\n" for file in files[:count]))
            commands = [
                self.stats([], device, "--files-from", str(listed)) for device in ("auto", "cpu", "gpu")
            ]
            auto, cpu, gpu = (each.seconds for each in race(commands, 9 if count < 1000 else 3))
            show(
                f"{count:,} files",
                f"auto {auto:.3f}, cpu {cpu:.3f}, gpu {gpu:.3f} s: {auto / min(cpu, gpu):.2f}x",
                "1.2x",
            )

    def every_section(self, folders: list[Path]) -> None:
        commands = [self.stats(folders, device, "--with", "all") for device in ("auto", "gpu", "cpu")]
        auto, gpu, cpu = (each.seconds for each in race(commands, 1))
        result = f"auto {auto:.1f}, gpu {gpu:.1f}, cpu {cpu:.1f} s: {cpu / auto:.1f}x"
        show(f"{self.title(folders)}, --with all", result, "8x")

    def beside_trimesh(self) -> None:
        cores = sorted(os.sched_getaffinity(0))[:2]
        theirs: Command = [self.python, PEERS, "trimesh", "report", *self.meshes]
        own, other = race([self.stats([self.parts], "cpu"), theirs], 9, cores)
        result = f"{own.seconds:.3f} s and {other.seconds:.3f} s, {other.seconds / own.seconds:.1f}x"
        show(f"two cores, {len(self.meshes)} files: full report; trimesh", result, "20x")

    def run(self, has_trimesh: bool) -> None:
        on_gpu = has_gpu(self.tool)
        folders = self.copies(20 if on_gpu else 1)
        self.whole(folders, on_gpu)
        if on_gpu:
            self.choice(folders)
            self.every_section(folders[: len(folders) // 10])
        if has_trimesh:
            self.beside_trimesh()
