"""The suites that take real meshes. Each method gives one the inputs that suit this machine."""

import os
import subprocess
import sys
from pathlib import Path

from assets import AssetSuite
from bench import Bench
from collection import CollectionSuite
from distances import DistanceSuite
from formats import FormatSuite
from mending import RepairSuite
from pictures import PictureSuite
from simplifying import SimplifySuite
from solid import SolidSuite
from survey import Survey
from timing import PEERS, has_gpu
from uniting import UnionSuite
from workloads import WorkloadSuite


class RealSuites(Bench):
    def stand_in_parts(self) -> Path:
        """As collections of printed parts, robots and game assets have them: mostly STL, and smaller OBJ."""
        folder = self.folder / "parts"
        folder.mkdir()
        for number in range(50):
            style, least, most = ("attributes", 100, 1500) if number % 5 == 0 else ("stl", 300, 18_000)
            mesh = self.torus(round(least * (most / least) ** (number / 49)), style)
            os.link(mesh, folder / mesh.name)
        return folder

    def batch(self) -> None:
        suite = CollectionSuite(
            self.tool, self.peers, self.options.parts or self.stand_in_parts(), self.folder
        )
        suite.run(self.has_peer("trimesh"))

    def solid(self) -> None:
        if not self.options.parts and not self.options.scan:
            sys.exit("the solid suite needs --parts FOLDER, --scan MESH or both")
        suite = SolidSuite(self.tool, self.peers, self.options.cgal, self.folder)
        if self.options.parts:
            suite.on_parts(self.options.parts, self.has_peer("igl"))
        if self.options.scan:
            suite.on_scan(self.options.scan)

    def formats(self) -> None:
        on_gpu = has_gpu(self.tool)
        suite = FormatSuite(self.tool, self.peers, self.scan_of(22.6e6 if on_gpu else 5.6e6))
        if on_gpu:
            suite.on_gpu()
        else:
            suite.on_cpu(self.two_cores)

    def repair(self) -> None:
        if not self.options.parts and not self.options.scan:
            sys.exit("the repair suite needs --parts FOLDER, --scan MESH or both")
        suite = RepairSuite(self.tool, self.peers, self.folder)
        if self.options.parts and all(map(self.has_peer, ("manifold3d", "trimesh", "pymeshfix"))):
            suite.on_parts(self.options.parts)
        if self.options.parts:
            suite.beside_intersections(self.options.parts, self.two_cores)
        if not self.options.scan:
            return
        suite.on_scan(self.scan_of(5.7e6))
        if not has_gpu(self.tool):
            suite.conversion(self.torus(2_000_000), self.two_cores)
        suite.remeshing(self.scan_of(1.4e6), self.two_cores)

    def scan_of(self, triangles: float) -> Path:
        if not self.options.scan:
            sys.exit("this suite needs --scan MESH")
        return SolidSuite(self.tool, self.peers, self.options.cgal, self.folder).subdivided(
            self.options.scan, triangles
        )

    def distances(self) -> None:
        suite = DistanceSuite(self.tool, self.peers, self.folder)
        suite.importing()
        if not has_gpu(self.tool):
            for triangles in (1e5, 1.5e6):
                suite.beside_peers(self.scan_of(triangles), self.two_cores)
            return
        suite.on_gpu(self.scan_of(1.4e6))
        if self.options.parts:
            suite.on_parts(self.options.parts)

    def pictures(self) -> None:
        if not self.options.parts:
            sys.exit("the pictures suite needs --parts FOLDER")
        suite = PictureSuite(self.tool, self.peers, self.folder)
        if has_gpu(self.tool):
            return suite.thumbnails(self.options.parts)
        suite.beside_inspect(self.options.parts, self.two_cores)
        suite.beside_embree("the parts", suite.meshes_in(self.options.parts), self.two_cores[0])
        if self.options.scan:
            suite.beside_embree("the scan", [self.scan_of(1.4e6)], self.two_cores[0])

    def assets(self) -> None:
        if not self.options.parts:
            sys.exit("the assets suite needs --parts FOLDER")
        suite = AssetSuite(self.tool, self.peers, self.folder, self.options.parts)
        if has_gpu(self.tool):
            return suite.views()
        suite.beside_peers(self.two_cores)

    def simplify(self) -> None:
        if not self.options.parts and not self.options.scan:
            sys.exit("the simplify suite needs --parts FOLDER, --scan MESH or both")
        suite = SimplifySuite(self.tool, self.peers, self.folder)
        if has_gpu(self.tool):
            if self.options.parts:
                suite.many_parts(self.options.parts)
            if self.options.scan:
                suite.large_scan(self.scan_of(22.6e6))
            return
        if self.options.parts:
            suite.on_parts(self.options.parts)
        if self.options.scan:
            suite.beside_peers(self.scan_of(1.4e6), self.two_cores)

    def unite(self) -> None:
        if not self.options.parts and not self.options.scan:
            sys.exit("the unite suite needs --parts FOLDER, --scan MESH or both")
        suite = UnionSuite(self.tool, self.peers, self.options.cgal, self.folder)
        on_gpu = has_gpu(self.tool)
        if self.options.parts and not on_gpu:
            suite.on_parts(self.options.parts)
        if self.options.scan:
            suite.on_scan(self.scan_of(5.7e6 if on_gpu else 3.5e5), self.two_cores)

    def run_script(self, name: str) -> None:
        """One that needs NumPy throughout."""
        if not self.options.parts:
            sys.exit("this suite needs --parts FOLDER")
        subprocess.run(
            [self.peers, "-B", PEERS.with_name(name), self.tool, self.options.parts, self.folder], check=True
        )

    def align(self) -> None:
        self.run_script("aligning.py")

    def duplicates(self) -> None:
        self.run_script("deduplicating.py")

    def step(self) -> None:
        self.run_script("tessellating.py")

    def collision(self) -> None:
        self.run_script("decomposing.py")

    def verdicts(self) -> None:
        self.run_script("judging.py")

    def survey(self) -> None:
        if not self.options.parts:
            sys.exit("the survey needs --parts FOLDER, and takes --scan MESH")
        scan = self.scan_of(3.5e5) if self.options.scan else None
        Survey(self.tool, self.peers, self.options.library, self.folder).run(self.options.parts, scan)

    def workloads(self) -> None:
        if not self.options.parts or not has_gpu(self.tool):
            sys.exit("the workloads suite needs a GPU, --parts FOLDER and --scan MESH")
        suite = WorkloadSuite(self.tool, self.options.parts, self.folder)
        suite.formats()
        suite.mixed()
        suite.large(self.scan_of(5.7e6), self.scan_of(22.6e6))
        suite.tensor(self.options.scan)
