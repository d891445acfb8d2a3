"""`diff --align` on real meshes in random poses, beside Open3D's global registration and ICP.

A pose is right if it takes the surface that both have in common to within 0.2% of the diagonal of its place, or of
another place where it fits as well. libigl judges that.
"""

import argparse
import statistics
import time
from pathlib import Path

import igl
import numpy as np
import open3d
import twins
from timing import records_of, show
from twins import Floats

TOLERANCE = 0.002
CASES = ("copy", "scaled", "simplified", "peg", "dent", "scan")


def align_with_open3d(fixed: Floats, moving: Floats) -> Floats:
    """As its tutorial does it, with a voxel of 2% of the diagonal. Both are points."""
    voxel = 0.02
    registration = open3d.pipelines.registration
    near = open3d.geometry.KDTreeSearchParamHybrid
    clouds = [open3d.geometry.PointCloud(open3d.utility.Vector3dVector(each)) for each in (moving, fixed)]
    coarse = [each.voxel_down_sample(voxel) for each in clouds]
    for each in (*coarse, clouds[1]):
        each.estimate_normals(near(2 * voxel, 30))
    features = [registration.compute_fpfh_feature(each, near(5 * voxel, 100)) for each in coarse]
    checks = [
        registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        registration.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    rough = registration.registration_ransac_based_on_feature_matching(
        *coarse, *features, True, 1.5 * voxel, checkers=checks
    )
    fine = registration.registration_icp(
        *clouds, voxel, rough.transformation, registration.TransformationEstimationPointToPlane()
    )
    return np.asarray(fine.transformation)


def is_right(common: Floats, error: Floats, mesh: Floats) -> bool:
    """`error` is the true pose followed by the one that was found."""
    points = twins.moved(common, error)
    if np.linalg.norm(points - common, axis=1).max() <= TOLERANCE:
        return True
    corners = mesh.reshape(-1, 3)
    squares = igl.point_mesh_squared_distance(points, corners, np.arange(len(corners)).reshape(-1, 3))[0]
    return bool(squares.max() <= TOLERANCE**2)


class Trial:
    def __init__(self, tool: Path, folder: Path, mesh: Floats, case: str, seed: int) -> None:
        self.tool, self.mesh, self.case = tool, mesh, case
        self.random = np.random.default_rng(seed)
        self.pose = twins.random_pose(self.random, case == "scaled")
        self.common = np.concatenate([twins.points_on(mesh, 20_000, self.random), mesh.mean(1)[:20_000]])
        self.model = twins.write_stl(folder / "model.stl", mesh)
        if case == "scan":
            heights = self.common[:20_000] @ twins.random_pose(self.random, False)[0, :3]
            self.common = self.common[:20_000][heights > np.quantile(heights, 0.6)]
            self.points = twins.moved(self.common + self.random.normal(0, 2e-4, self.common.shape), self.pose)
            self.other = folder / "scan.xyz"
            np.savetxt(self.other, self.points)
        else:
            changed = twins.moved(self.random.permutation(self.changed(folder)), self.pose)
            self.points = twins.points_on(changed, 20_000, self.random)
            self.other = twins.write_stl(folder / "other.stl", changed)

    def changed(self, folder: Path) -> Floats:
        if self.case == "simplified":
            records_of(
                self.tool, "simplify", self.model, "--max-distance", "0.1%", "-o", folder / "simple.stl"
            )
            return twins.read_stl(folder / "simple.stl")
        if self.case == "peg":
            return twins.with_peg(self.mesh, 0.08, 0.25, self.random)
        if self.case == "dent":
            return twins.with_dent(self.mesh, self.random)
        return twins.subdivided(self.mesh) if self.case == "scaled" else self.mesh

    def ours(self) -> tuple[bool, float]:
        is_scan = self.case == "scan"
        files = (self.other, self.model, "--one-way") if is_scan else (self.model, self.other)
        motion = "similar" if self.case == "scaled" else "rigid"
        [record] = records_of(self.tool, "diff", *files, "--align", motion, "--timing", "--device", "cpu")
        found = np.array(record["alignment"]["matrix"])
        error = (np.linalg.inv(found) if is_scan else found) @ self.pose
        return is_right(self.common, error, self.mesh), record["run"]["milliseconds"]["align"] / 1000

    def theirs(self) -> tuple[bool, float]:
        fixed = twins.points_on(self.mesh, 20_000, self.random)
        start = time.perf_counter()
        found = align_with_open3d(fixed, self.points)
        seconds = time.perf_counter() - start
        return is_right(self.common, found @ self.pose, self.mesh), seconds


def summary_of(results: list[tuple[bool, float]]) -> str:
    right, seconds = zip(*results, strict=True)
    return (
        f"{sum(right)} of {len(right)}, median {1000 * statistics.median(seconds):.1f} ms, "
        f"mean {1000 * statistics.mean(seconds):.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "parts", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--step", type=int, default=1, help="take every so many meshes")
    parser.add_argument("--peer-step", type=int, default=8, help="of those, for Open3D; 0 for none")
    options = parser.parse_args()
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    meshes = list(twins.distinct_meshes(options.tool, options.parts, options.folder, 50_000).items())
    for case in options.cases:
        ours, beside, theirs = [], [], []
        for number, (path, mesh) in enumerate(meshes[:: options.step]):
            trial = Trial(options.tool, options.folder, mesh, case, number * options.step)
            ours.append(trial.ours())
            if not ours[-1][0]:
                print(f"  wrong: {case} {number * options.step} {path}", flush=True)
            if options.peer_step and number % options.peer_step == 0 and case != "scaled":
                beside.append(ours[-1])
                theirs.append(trial.theirs())
        show(f"{case}: right", summary_of(ours), "99%")
        if theirs:
            ratio = sum(each[1] for each in theirs) / sum(each[1] for each in beside)
            show(f"{case}: Open3D", f"{summary_of(theirs)}; {ratio:.1f}x our time", "10x")


if __name__ == "__main__":
    main()
