"""The suite for a GPU's host: collections of mixed real files, large single files, and the choice of a back end."""

import itertools
import json
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from survey import seconds_of, spread
from timing import Command, records_of, show

TENSOR_AREA = """
import sys, time, meshgauge, torch
loaded = meshgauge.load(sys.argv[1], device="cpu")
vertices = torch.tensor(loaded.vertices, dtype=torch.float32).cuda()
triangles = torch.tensor(loaded.triangles.astype("int64")).cuda()

def ours():
    return meshgauge.measure([(vertices, triangles)], only="area")[0]["area"]["total"]

def theirs():
    a, b, c = vertices[triangles].unbind(1)
    return torch.linalg.cross(b - a, c - a).norm(dim=1).sum().item() / 2

for work in (ours, theirs):
    work()
    start = time.perf_counter()
    for _ in range(1000):
        work()
    print(time.perf_counter() - start)

pairs = [(vertices.clone(), triangles.clone()) for _ in range(1000)]
for _ in range(2):
    start = time.perf_counter()
    meshgauge.measure(pairs, only="area")
print(time.perf_counter() - start)
"""


@dataclass
class WorkloadSuite:
    tool: Path
    parts: Path  # Real files of many formats.
    folder: Path

    def __post_init__(self) -> None:
        self.reports = [each for each in records_of(self.tool, "stats", self.parts) if "error" not in each]

    def meshes(self, *formats: str, most_triangles: float = 1e9) -> list[Path]:
        return [
            Path(each["file"]["path"])
            for each in self.reports
            if each["file"]["format"] in formats and 0 < each["counts"]["triangles"] <= most_triangles
        ]

    def copies(self, name: str, meshes: list[Path], count: int) -> Path:
        folder = self.folder / name
        folder.mkdir()
        for number, mesh in zip(range(count), itertools.cycle(meshes)):
            shutil.copyfile(mesh, folder / f"{number}{mesh.suffix}")
        return folder

    def converted(self, meshes: list[Path], extension: str) -> list[Path]:
        folder = self.folder / f"as-{extension}-{len(list(self.folder.iterdir()))}"
        command: Command = [self.tool, "convert", *meshes, "-o", f"{folder}/", "--output-format", extension]
        subprocess.run(command, capture_output=True, check=True)
        return sorted(folder.rglob(f"*.{extension}"))

    def seconds(self, *arguments: str | Path) -> float:
        return seconds_of([self.tool, *arguments])

    def formats(self) -> None:
        meshes = self.meshes("collada")
        count = 20 * len(meshes)
        plain = self.seconds("stats", self.copies("plain", self.converted(meshes, "stl"), count))
        for name, own, target in (("COLLADA", meshes, "2x"), ("3MF", self.converted(meshes, "3mf"), "1.2x")):
            seconds = self.seconds("stats", self.copies(name, own, count))
            show(f"{count:,} {name} files beside STL", f"{seconds:.2f} s, {seconds / plain:.1f}x", target)
        small = self.meshes("fbx", most_triangles=3000)
        for name, own in (("FBX", small), ("GLB", self.converted(small, "glb"))):
            self.choice(
                f"10,000 small {name} files", "stats", self.copies(name, own, 10_000), target="0.2 s; 1.2x"
            )

    def mixed(self) -> None:
        meshes = spread(self.meshes("stl", "obj", "collada", "fbx", "3mf"), 211)
        folder = self.copies("mixed", meshes, 2110)
        triangles = sum(each["counts"]["triangles"] for each in records_of(self.tool, "stats", folder))
        print(f"  2,110 mixed files have {triangles / 1e6:.1f}M triangles")
        self.choice("mixed files: stats", "stats", folder)
        self.choice(
            "mixed files: --percentiles --by component", "stats", folder, "--percentiles", "--by", "component"
        )
        self.choice("mixed files: --with all", "stats", folder, "--with", "all", target="8x the cores")
        self.choice("mixed files: inspect", "inspect", folder, target="1.2 s")
        self.choice("mixed files: repair", "repair", folder, "-o", f"{self.folder}/repaired/", target="2.5 s")
        archive = self.folder / "mixed.tar.gz"
        with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
            tar.add(folder, "mixed")
        whole = self.seconds("stats", archive)
        once = self.seconds(
            "stats", archive, "--list", "--memory", "64M"
        )  # With no room to hold its members.
        show(
            "mixed files as a .tar.gz; only listing it",
            f"{whole:.2f} s and {once:.2f} s, {whole / once:.2f}x",
            "1.2x",
        )

    def choice(self, case: str, *arguments: str | Path, target: str = "1.2x") -> None:
        auto, cpu, gpu = (self.seconds(*arguments, "--device", each) for each in ("auto", "cpu", "gpu"))
        show(case, f"auto {auto:.2f}, cpu {cpu:.2f}, gpu {gpu:.2f} s: {auto / min(cpu, gpu):.2f}x", target)

    def large(self, scan: Path, larger_scan: Path) -> None:
        model = self.folder / "scan.3mf"
        written = self.seconds("convert", scan, "-o", model)
        show(
            "the scan as a 3MF: read; written",
            f"{self.seconds('stats', model):.2f}; {written:.2f} s",
            "0.5; 0.8 s",
        )
        self.choice(
            "the scan: --percentiles --by component", "stats", scan, "--percentiles", "--by", "component"
        )
        command: Command = [self.tool, "stats", larger_scan, "--with", "solid,hull", "--timing"]
        stages = json.loads(subprocess.check_output(command))["run"]["milliseconds"]
        show(
            "the larger scan: the stages hull and solid",
            f"{(stages['hull'] + stages['solid']) / 1000:.2f} s",
            "0.3 s",
        )

    def tensor(self, mesh: Path) -> None:
        ours, theirs, listed = map(
            float, subprocess.check_output([sys.executable, "-c", TENSOR_AREA, mesh]).split()
        )
        show("Python: area of a small CUDA tensor; PyTorch", f"{ours:.2f} and {theirs:.2f} ms", "faster")
        show("the same in a list of 1,000", f"{listed:.3f} ms each")
