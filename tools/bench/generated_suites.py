"""The suites that run on generated meshes, each a method."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from bench import Bench
from slivers import sliver_pairs
from timing import Command, has_gpu, race, show


class GeneratedSuites(Bench):
    def cpu(self) -> None:
        mesh = self.torus(2_000_000)
        on_cpu = ("--device", "cpu")
        commands: list[Command] = [
            [self.programs / "tinyobj_area", mesh],
            self.stats(mesh, *on_cpu, "--only", "area"),
            self.stats(mesh, *on_cpu),
        ]
        baseline, area, full, large = race(
            [*commands, self.stats(self.torus(20_000_000), *on_cpu)], 5, self.two_cores
        )
        show("two cores, 2M: tinyobjloader's load and area", f"{baseline.seconds:.3f} s")
        show(
            "two cores, 2M: --only area",
            f"{area.seconds:.3f} s, {baseline.seconds / area.seconds:.1f}x",
            "12x",
        )
        show(
            "two cores, 2M: full report",
            f"{full.seconds:.3f} s, {baseline.seconds / full.seconds:.1f}x, {full.mebibytes:.0f} MiB",
            "8x, 300 MiB",
        )
        self.show_stages(self.stats(mesh, *on_cpu, "--threads", "2"))
        show(
            "ten times the triangles",
            f"{large.seconds / full.seconds:.1f}x the time, {large.mebibytes / full.mebibytes:.1f}x the memory",
            "12x, 10x",
        )
        for style in ("stl", "ply"):
            path = self.torus(2_000_000, style)
            [load] = race([self.stats(path, *on_cpu, "--only", "counts", "--no-weld")], 5, self.two_cores)
            show(
                f"two cores, 2M: load binary {style}",
                f"{load.seconds:.3f} s, {path.stat().st_size / load.seconds / 1e9:.1f} GB/s",
            )
        # Copies, as if installed: the system maps a file that a linker has just written in smaller pieces.
        empty_program, tool = (
            shutil.copy(each, self.folder) for each in (self.programs / "empty", self.tool)
        )
        empty, tiny = race([[empty_program], [tool, "stats", self.torus(12)]], 300)
        show(
            "a tiny file, auto",
            f"{1000 * tiny.seconds:.2f} ms, {tiny.seconds / empty.seconds:.1f}x an empty C program",
            "3x",
        )

    def against_peers(self) -> None:
        mesh, first, second = self.torus(2_000_000), self.torus(200_000), self.torus(210_000)
        binary, output = self.torus(2_000_000, "ply"), self.folder / "normals.ply"
        area, counts = ("--only", "area"), ("--only", "counts")
        pairs: list[tuple[str, Command, Command]] = [
            ("2M: full report; load in Python", self.stats(mesh), ["rapidobj", "load", mesh]),
            ("2M: full report; area, volume, watertight", self.stats(mesh), ["trimesh", "report", mesh]),
            ("2M: --only area; load and area", self.stats(mesh, *area), ["igl", "area", mesh]),
            ("2M binary PLY: --only counts; load", self.stats(binary, *counts), ["trimesh", "load", binary]),
            (
                "2M: normals to PLY",
                [self.tool, "normals", mesh, "-o", output],
                ["trimesh", "normals", mesh, output],
            ),
            (
                "200,000: diff; distances of vertices",
                [self.tool, "diff", first, second, "--max-distance", "1"],
                ["igl", "distance", first, second],
            ),
        ]

        targets = {
            "2M: normals to PLY": "25x",
            "200,000: diff; distances of vertices": "over 1x",
        }

        def compare(case: str, ours: Command, theirs: Command, target: str = "") -> None:
            own, other = race([[*ours, "--device", "cpu"], theirs], 5, self.two_cores)
            show(
                case,
                f"{own.seconds:.3f} s and {other.seconds:.3f} s, {other.seconds / own.seconds:.2f}x",
                target,
            )

        if self.rapidobj.exists():
            compare(
                "2M: full report; load in C++ (rapidobj)", self.stats(mesh), [self.rapidobj, mesh], "over 1x"
            )
            compare("2M: --only area; the same", self.stats(mesh, *area), [self.rapidobj, mesh])
        for case, ours, theirs in pairs:
            if self.has_peer(str(theirs[0])):
                compare(f"{case} ({theirs[0]})", ours, self.peer(*theirs), targets.get(case, ""))

    def cold(self) -> None:
        mesh = self.torus(50_000_000 if has_gpu(self.tool) else 20_000_000)

        def evict() -> None:
            with mesh.open("rb") as file:
                os.fsync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

        read: Command = [shutil.which("dd") or "dd", f"if={mesh}", "of=/dev/null", "bs=2M"]
        for name, prepare in (("page cache", lambda: None), ("cold disk", evict)):
            plain, full = race([read, self.stats(mesh)], 3, prepare=prepare)
            show(
                f"{name}, {mesh.stat().st_size / 1e9:.2f} GB: full report; dd",
                f"{full.seconds:.2f} s and {plain.seconds:.2f} s",
            )

    def linked(self, name: str, count: int, mesh: Path) -> Path:
        folder = self.folder / name
        folder.mkdir()
        for index in range(count):
            os.link(mesh, folder / f"{index:05}.obj")
        return folder

    def gpu(self) -> None:
        on_gpu = ("--device", "gpu")
        mesh = self.torus(50_000_000)
        area, full = race([self.stats(mesh, *on_gpu, "--only", "area"), self.stats(mesh, *on_gpu)], 9)
        run = json.loads(subprocess.check_output(self.stats(mesh, *on_gpu, "--timing")))["run"]
        show(
            f"{run['gpu_name']}, 50M: --only area",
            f"{area.seconds:.3f} s, {area.mebibytes:.0f} MiB",
            "0.40 s, 512 MiB",
        )
        show(
            "50M: full report",
            f"{full.seconds:.3f} s, {run['peak_gpu_bytes'] / 50e6:.0f} device bytes a triangle",
            "0.50 s, 160",
        )
        self.show_stages(self.stats(mesh, *on_gpu))
        for style in ("quads", "attributes", "digits", "shuffled", "stl", "ply"):
            scale = mesh.stat().st_size / self.torus(5_000_000, style).stat().st_size
            other = self.torus(round(5_000_000 * scale), style)
            plain, styled = race([self.stats(mesh, *on_gpu), self.stats(other, *on_gpu)], 3)
            ratio = styled.seconds / plain.seconds
            show(
                f"{style}, {other.stat().st_size / 1e9:.2f} GB: full report",
                f"{styled.seconds:.3f} s, {ratio:.2f}x the plain file's",
                "" if len(style) == 3 else "1.3x",
            )
            other.unlink()
        folder = self.linked("large", 100, self.torus(5_000_000))
        [many] = race([self.stats(folder)], 3)
        show(
            "100 files of 5M",
            f"{many.seconds:.2f} s, {100 * self.torus(5_000_000).stat().st_size / many.seconds / 1e9:.1f} GB/s",
            "10 GB/s",
        )
        [diff] = race(
            [
                [
                    self.tool,
                    "diff",
                    self.torus(10_000_000),
                    self.torus(10_100_000),
                    "--max-distance",
                    "1",
                    *on_gpu,
                ]
            ],
            3,
        )
        show("diff, 10M each", f"{diff.seconds:.3f} s", "1.5 s")
        subprocess.run([self.programs / "kernels"], check=True)
        for task in ("areas", "vertex normals") if self.has_peer("torch") else ():
            [torch] = race([self.peer("torch", task, "50000000")], 1)
            show(f"PyTorch: {task}", f"{1000 * torch.seconds:.2f} ms", "3x ours" if task != "areas" else "")

    def awkward(self) -> None:
        def text(name: str, count: int) -> str:
            steps = range(count)
            points = "".join(f"v {step} {step % 2} {step % 7}\n" for step in range(count + 2))
            if name == "hub":
                return points + "".join(f"f 1 {step + 2} {step + 3}\n" for step in steps)
            if name == "one edge":
                return points + "".join(f"f 1 2 {step + 3}\n" for step in steps)
            if name == "groups":
                return "".join(
                    f"g {step}\nv {step} 0 0\nv {step} 1 0\nv {step} 0 1\nf -3 -2 -1\n" for step in steps
                )
            strip = "".join(f"f {step + 1} {step + 2 + step % 2} {step + 3 - step % 2}\n" for step in steps)
            return ("v 1 2 3\n" * (count + 2) if name == "one position" else points) + strip

        for name in ("hub", "one edge", "one position", "strip", "groups"):
            paths = [self.folder / f"{count}.obj" for count in (100_000, 1_000_000)]
            for path in paths:
                path.write_text(text(name, int(path.stem)))
            for device in ["cpu", "gpu"][: 1 + has_gpu(self.tool)]:
                small, large = race(
                    [self.stats(path, "--device", device, "--by", "group") for path in paths], 1
                )
                show(
                    f"{name}, {device}: 100,000 and 1M triangles",
                    f"{small.seconds:.3f} s and {large.seconds:.3f} s, {large.mebibytes:.0f} MiB",
                    "near linear",
                )

    def slivers(self) -> None:
        def diff(a: Path, b: Path, device: str) -> Command:
            return [
                self.tool,
                "diff",
                a,
                b,
                "--max-distance",
                "0.1%" if a.stem == "a" else "10%",
                "--device",
                device,
            ]

        for name, texts in sliver_pairs().items():
            paths = [self.folder / "a.obj", self.folder / "b.obj"]
            for path, text in zip(paths, texts, strict=True):
                path.write_text(text)
            triangles = json.loads(subprocess.check_output(self.stats(paths[0])))["counts"]["triangles"]
            tori = self.torus(triangles), self.torus(triangles * 11 // 10)
            for device in ["cpu", "gpu"][: 1 + has_gpu(self.tool)]:
                own, torus = race([diff(paths[0], paths[1], device), diff(*tori, device)], 3)
                ratio = own.seconds / torus.seconds * 1.05  # The tori have that many more triangles.
                show(
                    f"diff, {device}: {name}", f"{own.seconds:.3f} s, {ratio:.1f}x a torus, by triangle", "5x"
                )

    def memory(self) -> None:
        for triangles, style, limit in (
            (200_000_000, "plain", "1G"),
            (20_000_000, "stl", "128M"),
            (50_000_000, "ply", "256M"),
        ):
            mesh = self.torus(triangles, style)
            commands = [
                self.stats(mesh, "--device", "cpu", *options) for options in ([], ["--memory", limit])
            ]
            whole, spilled = race(commands, 1)
            show(
                f"{triangles:,} triangles, {mesh.suffix}, --memory {limit}",
                f"{spilled.seconds:.1f} s in {spilled.mebibytes:.0f} MiB; {whole.seconds:.1f} s in "
                f"{whole.mebibytes:.0f} MiB: {spilled.seconds / whole.seconds:.1f}x",
                "5x",
            )
            mesh.unlink()

    def sizes(self) -> None:
        devices = ["auto", "cpu", "gpu"][: 2 + has_gpu(self.tool)]
        for millions in (0.001, 0.1, 2, 5, 10, 15, 20, 35, 50, 200)[: None if "gpu" in devices else -3]:
            triangles = round(1e6 * millions)
            mesh = self.torus(triangles)
            for options in ([], ["--only", "area"]):
                commands = [self.stats(mesh, "--device", each, *options) for each in devices]
                if self.rapidobj.exists() and not options:
                    commands.append([self.rapidobj, mesh])
                times = [each.seconds for each in race(commands, 7 if millions < 200 else 3)]
                show(
                    f"{triangles:,} {' '.join(options)}",
                    ", ".join(
                        f"{name} {each:.4f}"
                        for name, each in zip([*devices, "rapidobj"], times, strict=False)
                    ),
                    f"auto 1.15x, is {times[0] / min(times[1 : len(devices)]):.2f}x"
                    + ("; gpu 0.90 s" if millions == 200 and not options else ""),
                )
