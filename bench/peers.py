"""peers.py TASK FILE...: does what a user of another library would, and prints the seconds that it took."""

import multiprocessing
import os
import sys
import time

import igl
import trimesh


def trimesh_report(path: str) -> tuple[float, float, bool]:
    mesh = trimesh.load(path)
    return mesh.area, mesh.volume, mesh.is_watertight


def run(task: str, paths: list[str]) -> object:
    if task == "trimesh-report":
        with multiprocessing.Pool(min(len(paths), len(os.sched_getaffinity(0)))) as pool:
            return pool.map(trimesh_report, paths, chunksize=1)
    if task == "trimesh-normals":
        return trimesh.load(paths[0], process=False).export(paths[1], vertex_normal=True)
    meshes = [igl.read_triangle_mesh(path) for path in paths]
    if task == "igl-area":
        return igl.doublearea(*meshes[0]).sum() / 2
    return [igl.point_mesh_squared_distance(one[0], *other)[0].max() for one, other in (meshes, meshes[::-1])]


if __name__ == "__main__":
    start = time.perf_counter()
    run(sys.argv[1], sys.argv[2:])
    print(time.perf_counter() - start)
