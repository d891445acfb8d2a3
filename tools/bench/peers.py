"""peers.py LIBRARY TASK ARGUMENT...: does what a user of another library would, and prints the seconds it took."""

import ctypes
import importlib
import json
import math
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    kept = work()  # Freeing the result isn't timed.
    seconds = time.perf_counter() - start
    del kept
    return seconds


def trimesh_report(path: str) -> tuple[float, float, bool]:
    mesh = sys.modules["trimesh"].load(path)
    return mesh.area, mesh.volume, mesh.is_watertight


def welded(path: str) -> Any:
    mesh = importlib.import_module("trimesh").load(path, force="mesh", process=False)
    positions, numbers = importlib.import_module("numpy").unique(mesh.vertices, axis=0, return_inverse=True)
    return type(mesh)(positions, numbers[mesh.faces], process=False)


def mended_by_trimesh(trimesh: Any, path: str) -> Any:
    mesh = welded(path).process(validate=True)
    trimesh.repair.fill_holes(mesh)
    trimesh.repair.fix_normals(mesh, multibody=True)
    return mesh


def with_pymeshfix(pymeshfix: Any, _task: str, paths: list[str]) -> float:
    """It keeps every body, as the others do."""
    mesh = welded(paths[0])

    def work() -> object:
        arrays = pymeshfix.clean_from_arrays(
            mesh.vertices, mesh.faces.astype("i4"), remove_smallest_components=False
        )
        return type(mesh)(*arrays, process=False).export(paths[1])

    return seconds_for(work)


def with_manifold(manifold3d: Any, task: str, paths: list[str]) -> float:
    mesh = welded(paths[0])
    arrays = manifold3d.Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4"))
    if task == "unite":
        add = manifold3d.OpType.Add
        return seconds_for(
            lambda: manifold3d.Manifold.batch_boolean(manifold3d.Manifold(arrays).decompose(), add).to_mesh()
        )
    solid = manifold3d.Manifold(arrays)
    if solid.status() != manifold3d.Error.NoError:
        sys.exit(str(solid.status()))
    return 0


def on_all_cores(work: Callable[[str, str], None], folder: str, paths: list[str]) -> float:
    """work(path, output) gets the output without its extension."""
    jobs = [(path, f"{folder}/{number}") for number, path in enumerate(paths)]
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        return seconds_for(lambda: pool.starmap(work, jobs, chunksize=1))


def glb_by_assimp(path: str, output: str) -> None:
    assimp = ctypes.CDLL(f"{sys.prefix}/lib/libassimp.so")
    assimp.aiImportFile.restype = ctypes.c_void_p
    triangulate_and_embed_textures = 0x8 | 0x10000000
    scene = ctypes.c_void_p(assimp.aiImportFile(path.encode(), triangulate_and_embed_textures))
    if not scene or assimp.aiExportScene(scene, b"glb2", f"{output}.glb".encode(), 0) != 0:
        print(f"assimp failed on {path}")


def glb_by_trimesh(path: str, output: str) -> None:
    sys.modules["trimesh"].load(path, process=False).export(f"{output}.glb")


def colours_by_trimesh(path: str, output: str) -> None:
    trimesh, numpy = sys.modules["trimesh"], sys.modules["numpy"]
    mesh = trimesh.load(path, force="mesh", process=False)
    material = getattr(mesh.visual, "material", None)
    if hasattr(material, "to_simple"):
        mesh.visual.material = mesh.visual.material.to_simple()
    has_uvs = getattr(mesh.visual, "uv", None) is not None
    points, triangles, *colours = trimesh.sample.sample_surface(mesh, 100_000, sample_color=has_uvs)
    numpy.savez(output, points.astype("f4"), mesh.face_normals[triangles].astype("f4"), *colours)


def with_assimp(assimp: Any, task: str, paths: list[str]) -> float:
    """Without joining equal vertices, which would take longer."""
    if task == "glb":
        return on_all_cores(glb_by_assimp, paths[0], paths[1:])
    assimp.aiImportFile.restype = ctypes.c_void_p
    form = b"plyb" if paths[1].endswith(".ply") else b"objnomtl"

    def work() -> None:
        scene = ctypes.c_void_p(assimp.aiImportFile(paths[0].encode(), 0))
        if not scene or assimp.aiExportScene(scene, form, paths[1].encode(), 0) != 0:
            sys.exit("assimp failed")

    return seconds_for(work)


def with_trimesh(trimesh: Any, task: str, paths: list[str]) -> float:
    if task in ("glb", "colours"):
        return on_all_cores(glb_by_trimesh if task == "glb" else colours_by_trimesh, paths[0], paths[1:])
    if task == "load":
        return seconds_for(lambda: trimesh.load(paths[0], process=False))
    if task == "convert":
        return seconds_for(lambda: trimesh.load(paths[0], process=False).export(paths[1]))
    if task == "repair":
        return seconds_for(lambda: mended_by_trimesh(trimesh, paths[0]).export(paths[1]))
    if task == "normals":
        return seconds_for(lambda: trimesh.load(paths[0], process=False).export(paths[1], vertex_normal=True))
    with multiprocessing.Pool(min(len(paths), len(os.sched_getaffinity(0)))) as pool:
        return seconds_for(lambda: pool.map(trimesh_report, paths, chunksize=1))


def volume_by_winding(igl: Any, path: str, goal: float) -> float:
    """Takes more Sobol points, up to 2^18, until three standard errors are within `goal`, and prints those."""
    sobol = importlib.import_module("scipy.stats.qmc").Sobol
    mesh = importlib.import_module("trimesh").load(path, force="mesh")
    vertices, triangles = mesh.vertices.copy(), mesh.faces.copy()

    def estimate(power: int, seed: int) -> tuple[float, float]:
        points = mesh.bounds[0] + mesh.extents * sobol(3, seed=seed).random_base2(power)
        start = time.perf_counter()
        share = (abs(igl.fast_winding_number(vertices, triangles, points)) >= 0.5).mean()
        return share * mesh.extents.prod(), time.perf_counter() - start

    for power in range(10, 19):
        volumes, seconds = zip(*(estimate(power, seed) for seed in range(8)), strict=True)
        error = 3 * statistics.stdev(map(float, volumes))
        if 0 < error <= goal:
            break
    print(error)
    return float(statistics.median(seconds))


def remeshed_by_igl(igl: Any, path: str, cells: int) -> object:
    vertices, triangles = igl.read_triangle_mesh(path)
    box = importlib.import_module("numpy").stack([vertices.min(0), vertices.max(0)])
    points, sides = igl.voxel_grid(box, s=cells + 2, pad_count=1)
    distances = igl.signed_distance(
        points, vertices, triangles, igl.SIGNED_DISTANCE_TYPE_FAST_WINDING_NUMBER
    )[0]
    return igl.marching_cubes(distances, points, *map(int, sides.ravel()), 0)


def with_igl(igl: Any, task: str, paths: list[str]) -> float:
    if task == "remesh":
        return seconds_for(lambda: remeshed_by_igl(igl, paths[0], int(paths[1])))
    if task == "sdf":
        vertices, triangles = igl.read_triangle_mesh(paths[0])
        points = importlib.import_module("numpy").load(paths[1])
        # Its fastest way to a sign, which is right only on a sound mesh.
        return seconds_for(
            lambda: igl.signed_distance(points, vertices, triangles, igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL)
        )
    if task == "volume":
        return volume_by_winding(igl, paths[0], float(paths[1]))

    def work() -> object:
        meshes = [igl.read_triangle_mesh(path) for path in paths]
        if task == "area":
            return igl.doublearea(*meshes[0]).sum() / 2
        return [
            igl.point_mesh_squared_distance(one[0], *other)[0].max() for one, other in (meshes, meshes[::-1])
        ]

    return seconds_for(work)


def with_open3d(open3d: Any, _task: str, paths: list[str]) -> float:
    vertices, triangles = importlib.import_module("igl").read_triangle_mesh(paths[0])
    arrays = (
        vertices.astype("f4"),
        triangles.astype("u4"),
        importlib.import_module("numpy").load(paths[1]).astype("f4"),
    )
    vertices, triangles, points = map(open3d.core.Tensor, arrays)

    def work() -> object:
        scene = open3d.t.geometry.RaycastingScene()
        scene.add_triangles(vertices, triangles)
        return scene.compute_signed_distance(points)

    return seconds_for(work)


def with_embree(_embreex: Any, _task: str, arguments: list[str]) -> float:
    """The rays of a picture of 800x600, without its legend. The camera is that of its record."""
    numpy = importlib.import_module("numpy")
    mesh = importlib.import_module("trimesh").load(arguments[0], process=False)
    corner, right, down, toward = map(numpy.array, json.loads(arguments[1]).values())
    rows, columns = numpy.indices((577, 800)).reshape(2, -1, 1) + 0.5
    origins = (corner + columns * right + rows * down + toward * mesh.scale - mesh.bounds[0]).astype("f4")
    directions = numpy.tile(-toward, (len(origins), 1)).astype("f4")
    scene = importlib.import_module("embreex.rtcore_scene").EmbreeScene()
    importlib.import_module("embreex.mesh_construction").TriangleMesh(
        scene, (mesh.vertices - mesh.bounds[0]).astype("f4"), mesh.faces.astype("i4")
    )
    if not (scene.run(origins, directions) >= 0).any():  # It builds the tree too.
        sys.exit("no ray hit the mesh")
    return statistics.median(seconds_for(lambda: scene.run(origins, directions)) for _ in range(3))


def with_meshoptimizer(library: Any, _task: str, arguments: list[str]) -> float:
    """Down to a count of triangles. The time leaves out reading and writing."""
    numpy = importlib.import_module("numpy")
    mesh = welded(arguments[0])
    positions, indices = mesh.vertices.astype("f4"), mesh.faces.astype("u4")
    kept = numpy.empty_like(indices)
    size, pointer = ctypes.c_size_t, ctypes.c_void_p
    simplify = library.meshopt_simplify
    simplify.restype = size
    simplify.argtypes = [
        pointer,
        pointer,
        size,
        pointer,
        size,
        size,
        size,
        ctypes.c_float,
        ctypes.c_uint,
        pointer,
    ]
    arrays = kept.ctypes, indices.ctypes, indices.size, positions.ctypes, len(positions), positions.strides[0]
    start = time.perf_counter()
    count = simplify(*arrays, 3 * int(arguments[2]), 1, 0, None) // 3
    seconds = time.perf_counter() - start
    type(mesh)(positions, kept[:count]).export(arguments[1])
    return seconds


def with_pymeshlab(pymeshlab: Any, _task: str, arguments: list[str]) -> float:
    """As for meshoptimizer."""
    mesh = welded(arguments[0])
    meshes = pymeshlab.MeshSet()
    meshes.add_mesh(pymeshlab.Mesh(mesh.vertices, mesh.faces))
    seconds = seconds_for(
        lambda: meshes.meshing_decimation_quadric_edge_collapse(targetfacenum=int(arguments[2]))
    )
    result = meshes.current_mesh()
    type(mesh)(result.vertex_matrix(), result.face_matrix()).export(arguments[1])
    return seconds


def with_rapidobj(rapidobj: Any, _task: str, paths: list[str]) -> float:
    def work() -> object:
        result = rapidobj.parse_obj(paths[0])
        if not result.ok:
            sys.exit(result.error_message)
        return result

    return seconds_for(work)


def with_lib3mf(lib3mf: Any, _task: str, paths: list[str]) -> float:
    model = lib3mf.get_wrapper().CreateModel()
    return seconds_for(lambda: model.QueryReader("3mf").ReadFromFile(paths[0]))


def with_torch(torch: Any, task: str, arguments: list[str]) -> float:
    """On a torus like that of tools/bench/torus.h, which is already on the GPU."""
    side = math.isqrt(int(arguments[0]) // 2)
    numbers = torch.arange(side * side, device="cuda")
    u, v = (math.tau / side * each.double() for each in (numbers // side, numbers % side))
    points = torch.stack([(1 + v.cos() / 4) * u.cos(), (1 + v.cos() / 4) * u.sin(), v.sin() / 4], 1)
    grid = numbers.view(side, side)
    a, b, c, d = (grid.roll(shift, (0, 1)) for shift in ((0, 0), (-1, 0), (-1, -1), (0, -1)))
    triangles = torch.stack([a, b, c, a, c, d], 2).view(-1, 3)
    if task == "areas":
        points = points.float()

    def work() -> object:
        corners = points[triangles]
        normals = torch.linalg.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        if task == "areas":
            result = normals.norm(dim=1) / 2
        else:
            sums = torch.zeros_like(points)
            for column in triangles.unbind(1):
                sums.index_add_(0, column, normals)
            result = torch.nn.functional.normalize(sums)
        torch.cuda.synchronize()
        return result

    return statistics.median(seconds_for(work) for _ in range(21))


if __name__ == "__main__":
    name = sys.argv[1]
    runners = {
        "trimesh": with_trimesh,
        "assimp": with_assimp,
        "embreex": with_embree,
        "igl": with_igl,
        "open3d": with_open3d,
        "manifold3d": with_manifold,
        "pymeshfix": with_pymeshfix,
        "meshoptimizer": with_meshoptimizer,
        "pymeshlab": with_pymeshlab,
        "lib3mf": with_lib3mf,
        "rapidobj": with_rapidobj,
        "torch": with_torch,
    }
    is_in_c = name in ("assimp", "meshoptimizer")
    library = ctypes.CDLL(f"{sys.prefix}/lib/lib{name}.so") if is_in_c else importlib.import_module(name)
    print(runners[name](library, sys.argv[2], sys.argv[3:]))
