"""The suite for `repair --unite`, on meshes that the user names."""

import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from timing import PEERS, Command, has_gpu, race, records_of, show

CGAL_SECONDS = 5  # It is stopped after so long on one file, and counted as that.


@dataclass
class UnionSuite:
    tool: Path
    python: Path  # On a CPU, it has Manifold.
    cgal: Path
    folder: Path

    def cgal_seconds(self, mesh: Path) -> float:
        try:
            command: Command = [self.cgal, "--autorefine", mesh]
            return float(subprocess.check_output(command, timeout=CGAL_SECONDS).split()[1])
        except subprocess.TimeoutExpired:
            return CGAL_SECONDS

    def on_parts(self, folder: Path) -> None:
        """CGAL gets the mended mesh, so our time is that of uniting alone."""
        clean, ours, theirs = 0, [], []
        mended, united = self.folder / "mended.stl", self.folder / "united.stl"
        for report in records_of(self.tool, "stats", folder, "--where", "intersections.crossing_pairs>0"):
            if "error" in report:
                continue
            mesh = report["file"]["path"]
            [record] = records_of(
                self.tool, "repair", mesh, "--unite", "-o", united, "--threads", "1", "--timing"
            )
            after = record["after"]
            clean += after["topology"]["watertight"] and after["intersections"]["pairs"] == 0
            ours.append(record["run"]["milliseconds"]["unite"] / 1000)
            records_of(self.tool, "repair", mesh, "-o", mended)
            theirs.append(self.cgal_seconds(mended))
        if not ours:
            show("real parts", "skipped: none has crossing triangles")
            return
        show(f"closed and without intersections, of {len(ours)}", f"{clean}, {clean / len(ours):.1%}", "99%")
        median = statistics.median(other / own for own, other in zip(ours, theirs, strict=True))
        result = (
            f"{sum(ours):.1f} s and {sum(theirs):.1f} s, {sum(theirs) / sum(ours):.1f}x; median {median:.1f}x"
        )
        show("one core; CGAL's autorefinement", result, "10x")

    def with_shifted_copy(self, scan: Path) -> Path:
        [report] = records_of(self.tool, "stats", scan, "--only", "bounds")
        x, y, z = (share * report["bounds"]["diagonal"] for share in (0.03, 0.02, 0.01))
        records_of(self.tool, "convert", scan, "-o", self.folder / "scan.glb", "--unit", "m")
        whole = (self.folder / "scan.glb").read_bytes()
        end = 20 + int.from_bytes(whole[12:16], "little")
        scene = json.loads(whole[20:end])
        scene["nodes"] = [{"mesh": 0}, {"mesh": 0, "translation": [x, y, z]}]
        scene["scenes"] = [{"nodes": [0, 1]}]
        scene["buffers"][0]["uri"] = "scan.bin"
        (self.folder / "scan.bin").write_bytes(whole[end + 8 :])
        (self.folder / "both.gltf").write_text(json.dumps(scene))
        records_of(self.tool, "convert", self.folder / "both.gltf", "-o", self.folder / "both.ply")
        return self.folder / "both.ply"

    def on_scan(self, scan: Path, cores: list[int]) -> None:
        both = self.with_shifted_copy(scan)
        ours: Command = [self.tool, "repair", both, "--unite", "-o", self.folder / "united.ply"]
        if has_gpu(self.tool):
            auto, cpu = race([[*ours, "--device", device] for device in ("auto", "cpu")], 2)
            show(
                "the scan and its copy: auto; the cores",
                f"{auto.seconds:.2f} s and {cpu.seconds:.2f} s",
                "3 s",
            )
        else:
            own, other = race([ours, [self.python, PEERS, "manifold3d", "unite", both]], 3, cores)
            result = f"{own.seconds:.2f} s and {other.seconds:.2f} s, {other.seconds / own.seconds:.2f}x"
            show("two cores, the scan and its copy; Manifold", result, "2x")
        [record] = records_of(self.tool, *ours[1:], "--timing")
        stages = {name: round(each) for name, each in record["run"]["milliseconds"].items() if each >= 5}
        print(f"  {record['unite']['pairs']:,} pairs on {record['run']['device']}; ms by stage:", stages)
