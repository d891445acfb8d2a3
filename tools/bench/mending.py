"""The suite for `repair` and `convert`, on meshes that the user names."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, has_gpu, race, records_of, show


@dataclass
class RepairSuite:
    tool: Path
    python: Path  # On a CPU, it has the other libraries.
    folder: Path

    def peer(self, *arguments: str | Path) -> Command:
        return [self.python, PEERS, *arguments]

    def failure_of(self, result: Path, volume: float) -> str:
        """As it is read again from an STL."""
        if not result.exists():
            return "no result"
        if subprocess.run(self.peer("manifold3d", "accept", result), capture_output=True).returncode != 0:
            return "no manifold"
        [report] = records_of(self.tool, "stats", result, "--only", "solid")
        change = (report.get("solid", {}).get("volume") or 0) / volume - 1
        return "" if abs(change) <= 0.02 else f"volume {change:+.1%}"

    def on_parts(self, folder: Path) -> None:
        minor = {"far_from_origin", "unit", "overhangs", "opposed_normals"}
        flawed = [
            record
            for record in records_of(self.tool, "inspect", folder, "--format", "json")
            if {each["code"] for each in record["findings"]} - minor
        ]
        for program in ("meshgauge", "trimesh", "pymeshfix"):
            failures = {}
            for number, record in enumerate(flawed):
                source, result = Path(record["file"]["path"]), self.folder / f"{program}-{number}.stl"
                ours: Command = [self.tool, "repair", source, "-o", result]
                command = ours if program == "meshgauge" else self.peer(program, "repair", source, result)
                subprocess.run(command, capture_output=True)
                if failure := self.failure_of(result, record["solid"]["volume"]):
                    failures[source.name] = failure
            mended = len(flawed) - len(failures)
            show(
                f"{len(flawed)} flawed parts, mended by {program}",
                f"{mended}, {mended / len(flawed):.0%}",
                "95%",
            )
            print(" ", failures)

    def beside_intersections(self, folder: Path, cores: list[int]) -> None:
        jobs: dict[str, tuple[Command, str]] = {
            "intersections": (["stats", folder, "--only", "intersections"], ""),
            "solid": (["stats", folder, "--only", "solid"], "4x"),
            "inspect": (["inspect", folder], "6x"),
            "repair": (["repair", folder, "-o", self.folder / "repaired"], "8x"),
        }
        base, *others = race([[self.tool, *job, "--device", "cpu"] for job, _ in jobs.values()], 3, cores)
        for (name, (_, target)), timing in zip(list(jobs.items())[1:], others, strict=True):
            show(
                f"{name} of the parts, beside their intersections",
                f"{timing.seconds / base.seconds:.1f}x",
                target,
            )

    def on_scan(self, sound: Path) -> None:
        """The holed copy lacks the triangles in a few runs of the file, which are patches of a subdivided mesh."""
        lines = sound.read_bytes().splitlines(keepends=True)
        holed = self.folder / "holed.obj"
        holed.write_bytes(
            b"".join(
                line for at, line in enumerate(lines) if not line.startswith(b"f") or at % 100_000 >= 256
            )
        )
        for name, mesh, target in (("sound", sound, "0.7 s"), ("holed", holed, "1.5 s")):
            command: Command = [self.tool, "repair", mesh, "-o", self.folder / "repaired.ply"]
            [timing] = race([command], 3)
            show(
                f"repair of the scan, {name}", f"{timing.seconds:.2f} s", target if has_gpu(self.tool) else ""
            )

    def conversion(self, mesh: Path, cores: list[int]) -> None:
        ply, back = self.folder / "converted.ply", self.folder / "converted.obj"
        totals = dict.fromkeys(("meshgauge", "assimp", "trimesh"), 0.0)
        for source, output in ((mesh, ply), (ply, back)):
            theirs = self.folder / f"theirs{output.suffix}"
            commands: list[Command] = [[self.tool, "convert", source, "-o", output, "--device", "cpu"]]
            commands += [self.peer(library, "convert", source, theirs) for library in ("assimp", "trimesh")]
            timings = race(commands, 3, cores)
            show(f"  to {output.suffix}", ", ".join(f"{each.seconds:.3f} s" for each in timings))
            for name, timing in zip(totals, timings, strict=True):
                totals[name] += timing.seconds
        for library in ("assimp", "trimesh"):
            show(
                f"two cores, OBJ to PLY and back, beside {library}",
                f"{totals[library] / totals['meshgauge']:.1f}x",
                "10x",
            )

    def remeshing(self, mesh: Path, cores: list[int]) -> None:
        on_gpu = has_gpu(self.tool)
        cells = "512" if on_gpu else "256"
        arguments: Command = ["repair", mesh, "-o", self.folder / "remeshed.ply", "--remesh", cells]
        if on_gpu:
            auto, cpu = race([[self.tool, *arguments, "--device", device] for device in ("auto", "cpu")], 3)
            show("--remesh 512: auto; the cores", f"{auto.seconds:.2f} s and {cpu.seconds:.2f} s", "3 s")
        else:
            own, theirs = race([[self.tool, *arguments], self.peer("igl", "remesh", mesh, cells)], 1, cores)
            result = f"{own.seconds:.2f} s and {theirs.seconds:.1f} s, {theirs.seconds / own.seconds:.1f}x"
            show("two cores, --remesh 256; libigl", result, "10x")
        [record] = records_of(self.tool, *arguments, "--timing")
        counts = [record[side]["counts"]["triangles"] for side in ("before", "after")]
        stages = {name: round(each) for name, each in record["run"]["milliseconds"].items() if each >= 5}
        print(
            f"  {counts[0]:,} triangles to {counts[1]:,} on {record['run']['device']}; ms by stage:", stages
        )
