"""The Python package with PyTorch's tensors, and on a GPU with CuPy's and JAX's too. It needs no conftest."""

import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import meshgauge
import numpy as np
import pytest
import torch

BRACKET = "examples/bracket.obj"
HAS_GPU = torch.cuda.is_available() or "MESHGAUGE_REQUIRE_GPU" in os.environ
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_gpu)]
FIELDS = ["sdf", "inside", "closest", "triangle"]


@pytest.fixture(scope="module")
def on_host():
    return meshgauge.load(BRACKET, device="cpu")


def assert_same(tensors, arrays, device):
    assert list(tensors) == list(arrays)
    for name, tensor in tensors.items():
        assert tensor.device.type == device
        np.testing.assert_array_equal(tensor.cpu().numpy(), arrays[name], strict=True)


@pytest.mark.parametrize("device", DEVICES)
def test_tensors_stay_on_their_device_and_give_numpys_numbers(on_host, device):
    vertices = torch.tensor(on_host.vertices, device=device, dtype=torch.float32, requires_grad=True)
    mesh = meshgauge.Mesh(vertices, torch.tensor(on_host.triangles, device=device, dtype=torch.int64))
    assert mesh.device == {"cpu": "cpu", "cuda": "gpu:0"}[device]
    options = {"space": "near", "fields": FIELDS, "normalize": "box"}
    assert_same(
        mesh.sample(5000, dtype=torch.float32, **options),
        on_host.sample(5000, dtype="float32", **options),
        device,
    )
    assert_same(mesh.grid(20), on_host.grid(20), device)
    points = 60 * torch.rand(3, 5000, device=device).half().T
    for asked in (mesh, on_host):
        assert_same(
            asked.query(points, fields=FIELDS), on_host.query(points.cpu().numpy(), fields=FIELDS), device
        )
    assert isinstance(mesh.query([(1, 2, 3)])["sdf"], np.ndarray)
    assert mesh.repair().vertices.device.type == device
    area = mesh.stats()["area"]["total"]
    with torch.no_grad():
        vertices *= 2
    assert mesh.stats()["area"]["total"] == 4 * area


def test_a_mesh_follows_tensors_into_shared_memory(on_host):
    vertices = torch.tensor(on_host.vertices)
    mesh = meshgauge.Mesh(vertices, torch.tensor(on_host.triangles))
    vertices.share_memory_()
    _in_the_freed_memory = [torch.zeros_like(vertices) for _ in range(1000)]
    assert mesh.stats()["fingerprint"] == on_host.stats()["fingerprint"]


@needs_gpu
def test_threads_that_end_leave_their_streams_to_later_ones():
    points = torch.zeros(4, 3, device="cuda")

    def free_after(count):
        for _ in range(count):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(meshgauge.Mesh, points).result()
        return torch.cuda.mem_get_info()[0]

    assert free_after(10) - free_after(200) < 4 << 20


@needs_gpu
def test_it_waits_for_the_tensors_own_stream(on_host):
    given = 60 * np.random.default_rng(0).random((100_000, 3))
    expected = on_host.query(given)
    ready = torch.tensor(given, device="cuda")
    on_host.query(ready)
    points = torch.zeros_like(ready)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        points.copy_(ready)
        assert_same(on_host.query(points), expected, "cuda")


@needs_gpu
@pytest.mark.parametrize("name", ["cupy", "jax.numpy"])
def test_other_libraries_arrays_stay_on_the_gpu(on_host, name):
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    library = pytest.importorskip(name)
    mesh = meshgauge.Mesh(library.asarray(on_host.vertices.astype("f4")), library.asarray(on_host.triangles))
    for name, array in mesh.grid(12, fields=FIELDS, dtype="float32").items():
        assert array.__dlpack_device__()[0] == 2
        np.testing.assert_allclose(
            array.tolist(), on_host.grid(12, fields=FIELDS, dtype="float32")[name], rtol=1e-7
        )


@needs_gpu
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_says_why_it_cannot_use_the_gpu(on_host):
    on_gpu = meshgauge.load(BRACKET, device="gpu")

    def in_a_worker(work):
        return next(
            iter(
                torch.utils.data.DataLoader(
                    [0], num_workers=1, collate_fn=lambda _: work(), multiprocessing_context="fork"
                )
            )
        )

    assert in_a_worker(on_host.stats) == on_gpu.stats()
    for work in (on_gpu.stats, lambda: meshgauge.load(BRACKET, device="gpu")):
        with pytest.raises(meshgauge.Error, match="'spawn'"):
            in_a_worker(work)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_example_feeds_a_data_loader_with_forked_workers(tmp_path):
    for name in (BRACKET, "data/torus.obj", "tests/solids/sheet.obj", "tests/cases/cut-short.obj"):
        shutil.copy(name, tmp_path)
    printed = subprocess.check_output([sys.executable, "examples/torch_dataset.py", tmp_path], text=True)
    assert printed == "points [2, 4096, 3], distances [2, 4096]\n"
    points, distances = runpy.run_path("examples/torch_dataset.py")["SignedDistances"](tmp_path)[1]
    assert distances.tolist() == pytest.approx(
        meshgauge.load("data/torus.obj").query(points, normalize="box")["sdf"].tolist(), abs=1e-6
    )


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("count", [1, 300])
def test_a_list_of_meshes_gets_the_report_of_each(on_host, device, count):
    vertices = torch.tensor(on_host.vertices, device=device, dtype=torch.float32)
    triangles = torch.tensor(on_host.triangles.astype("int64"), device=device)
    pairs = [(vertices * (number + 1), triangles[: 36 - number % 5]) for number in range(count)]
    expected = [meshgauge.Mesh(*(each.cpu().numpy() for each in pair)).stats(with_="solid") for pair in pairs]
    assert meshgauge.measure(pairs, with_="solid") == expected
    pairs[-1] = (vertices, triangles + 1000)
    with pytest.raises(meshgauge.Error, match=f"mesh {count - 1}: triangle 0") as raised:
        meshgauge.measure(pairs)
    assert raised.value.code == "bad_index"
