"""The Ray job on a real cluster of two nodes. Run it with ./dev test-ray, which gives it only loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys

import pyarrow.parquet
import pytest
from ray.cluster_utils import Cluster

TOOL = os.environ["MESHGAUGE_TOOL"]
NODE = {"num_cpus": 1, "object_store_memory": 200 << 20, "node_ip_address": "127.0.0.1"}


@contextlib.contextmanager
def cluster_with_head(cores):
    assert [name for _, name in socket.if_nameindex() if not name.startswith(("sit", "tunl", "ip6tnl"))] == [
        "lo"
    ]
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"
    cluster = Cluster(
        initialize_head=True, head_node_args={**NODE, "num_cpus": cores, "include_dashboard": False}
    )
    try:
        yield cluster
    finally:
        cluster.shutdown()


@pytest.fixture(scope="module")
def address():
    with cluster_with_head(1) as cluster:
        cluster.add_node(**NODE, num_gpus=1)  # Only declared.
        yield cluster.address


def run_job(address, *arguments):
    return subprocess.run(
        [sys.executable, "integrations/ray/measure.py", "--address", address, *arguments], timeout=400
    ).returncode


def test_the_job_waits_for_a_cluster_that_has_no_worker_yet(tmp_path):
    def start(rows, *options):
        job = [sys.executable, "integrations/ray/measure.py", "data", tmp_path / rows, "--tool", TOOL]
        return subprocess.Popen(
            [*job, "--address", cluster.address, *options], stderr=subprocess.PIPE, text=True
        )

    with cluster_with_head(0) as cluster:
        jobs = {
            "cpu": start("cpu", "--wait", "300", "--command", "sample", "-n", "5", "-o", tmp_path / "out"),
            "gpu": start("gpu", "--wait", "300", "--gpus"),
        }
        impatient = start("none", "--wait", "0")
        assert "give a longer --wait" in impatient.communicate(timeout=400)[1]
        assert impatient.returncode == 2
        for job in jobs.values():
            assert any("waiting up to" in line for line in job.stderr)
        cluster.add_node(**NODE, num_gpus=1)  # As an autoscaler would.
        for rows, job in jobs.items():
            said = job.communicate(timeout=400)[1]
            assert job.returncode == 0, said
            assert pyarrow.parquet.read_table(tmp_path / rows)["error.code"].to_pylist() == [None, None]


def test_every_file_appears_once_although_a_worker_is_killed(address, tmp_path):
    names = [f"{index}.obj" for index in range(120)] + ["line\nbreak.obj"]
    (tmp_path / "meshes").mkdir()
    for index, name in enumerate(names):
        (tmp_path / "meshes" / name).write_text(
            f"v 0 0 0\nv {index} 0 0\nv 0 2 0\nf 1 2 3\n" if index else "v x\n"
        )
    # On its fifth batch, this stand-in kills the Ray worker that started it.
    wrapper = tmp_path / "tool"
    wrapper.write_text(f"""#!/bin/sh
case "$*" in *" -0 "*)
  echo "$RAY_RAYLET_PID" >> {tmp_path}/nodes
  sleep 0.5
  [ "$(wc -l < {tmp_path}/nodes)" -ge 5 ] && mkdir {tmp_path}/killed 2>/dev/null && kill -KILL $PPID
esac
exec {TOOL} "$@"
""")
    wrapper.chmod(0o755)
    assert run_job(address, tmp_path / "meshes", tmp_path / "out", "--tool", wrapper, "--batch", "10") == 0
    assert (tmp_path / "killed").exists()
    assert len(set((tmp_path / "nodes").read_text().split())) == 2

    rows = pyarrow.parquet.read_table(tmp_path / "out").to_pylist()
    found = sorted(
        (os.path.basename(row["file.path"]), row["area.total"], row["error.message"]) for row in rows
    )
    assert found == sorted(
        (name, index or None, None if index else "'x' is not a number") for index, name in enumerate(names)
    )
    assert run_job(address, tmp_path / "meshes", tmp_path / "out", "--tool", TOOL) == 2


def test_gpu_workers_linked_folders_and_what_the_tool_says(address, tmp_path, capfd):
    (tmp_path / "meshes").mkdir()
    (tmp_path / "meshes/linked").symlink_to(os.path.abspath("data"))
    (tmp_path / "meshes/part.step").write_text("ISO-10303-21;")
    stand_in = tmp_path / "tool"
    stand_in.write_text(f"""#!/bin/sh
case "$*" in *" -0 "*)
  echo "$CUDA_VISIBLE_DEVICES $*" >> {tmp_path}/calls
  echo "meshgauge: the GPU failed; going on with the CPU" >&2
esac
exec {TOOL} "$@"
""")
    stand_in.chmod(0o755)
    assert (
        run_job(address, tmp_path / "meshes", tmp_path / "out", "--tool", stand_in, "--gpus", "--batch", "1")
        == 0
    )
    calls = (tmp_path / "calls").read_text().splitlines()
    assert [call.startswith("0 stats --device auto") for call in calls] == [True, True]
    table = pyarrow.parquet.read_table(tmp_path / "out")
    assert sorted(table["counts.triangles"].to_pylist()) == [12, 576]
    assert table.column_names.index("file.scale") > table.column_names.index("fingerprint")
    said = capfd.readouterr().err
    assert "going on with the CPU (in 2 of 2 batches)" in said
    assert "1 STEP" in said


def test_a_manifest_with_options_for_the_tool(address, tmp_path):
    (tmp_path / "list").write_text("data/box.obj\r\nmissing.obj\r\n")
    assert run_job(address, tmp_path / "list", tmp_path / "out", "--tool", TOOL, "--only", "volume") == 0
    table = pyarrow.parquet.read_table(tmp_path / "out")
    assert (table["volume.enclosed"].to_pylist(), table["error.code"].to_pylist()) == (
        [24, None],
        [None, "unreadable"],
    )
    assert "area.total" not in table.column_names


@pytest.mark.parametrize(
    ("line", "extension", "by_manifest"),
    [
        ("sample -n 50 --space near --field sdf", "npz", False),
        ("grid -n 4", "npz", True),
        ("repair", "obj", False),
    ],
)
def test_a_command_that_writes_files_gives_what_it_does_alone(
    address, tmp_path, line, extension, by_manifest
):
    names = ["a/box", "a/deep/box", "b/box", "b/broken"]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(
            f"tests/cases/{'cut-short' if 'broken' in name else 'open-box'}.obj", tmp_path / f"in/{name}.obj"
        )
    (tmp_path / "list").write_text("".join(f"{tmp_path}/in/{name}.obj\n" for name in names))
    command, *options = line.split()
    source = tmp_path / ("list" if by_manifest else "in")
    assert (
        run_job(
            address,
            source,
            tmp_path / "rows",
            "--tool",
            TOOL,
            "--batch",
            "1",
            "--command",
            command,
            *options,
            "-o",
            tmp_path / "out",
        )
        == 0
    )
    subprocess.run([TOOL, command, tmp_path / "in", *options, "-o", tmp_path / "alone"], capture_output=True)

    rows = sorted(pyarrow.parquet.read_table(tmp_path / "rows").to_pylist(), key=lambda row: row["file.path"])
    assert [row["output.path"] for row in rows] == [
        *(f"{tmp_path}/out/{name}.{extension}" for name in names[:3]),
        None,
    ]
    assert rows[3]["error.code"] == json.loads(rows[3]["record"])["error"]["code"] != ""
    for name in names[:3]:
        assert (tmp_path / f"out/{name}.{extension}").read_bytes() == (
            tmp_path / f"alone/{name}.{extension}"
        ).read_bytes()


def test_a_cluster_of_its_own_is_not_waited_for(tmp_path, capfd):
    assert run_job("local", "data", tmp_path / "out", "--tool", TOOL, "--cores", "1000") == 2
    assert "waiting" not in capfd.readouterr().err


def test_the_signatures_of_a_job_give_the_duplicates(address, tmp_path):
    (tmp_path / "meshes").mkdir()
    for name, (x, y) in {"a": (1, 2), "b": (1, 5), "c": (6, 3)}.items():
        (tmp_path / f"meshes/{name}.obj").write_text(f"v 0 0 0\nv {x} 0 0\nv 0 {y} 0\nf 1 2 3\n")
    saved = tmp_path / "signatures.jsonl"
    assert (
        run_job(
            address,
            tmp_path / "meshes",
            tmp_path / "out",
            "--tool",
            TOOL,
            "--batch",
            "1",
            "--signatures",
            saved,
        )
        == 0
    )
    group = json.loads(subprocess.check_output([TOOL, "duplicates", "--from", saved]))
    assert [os.path.basename(file["path"]) for file in group["files"]] == ["a.obj", "c.obj"]
