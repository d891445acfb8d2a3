"""Runs meshgauge over a collection on a Ray cluster, and writes its records as Parquet.

Every node needs the tool, the meshes and the output folders at the same paths.
"""

import argparse
import json
import math
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import ray
from signatures import write_signatures
from tasks import NOTICES, column_types, measure_batch, write_shard

# For a cluster that has none yet, and so doesn't show how far it will grow.
GUESSED_WORKERS = 16


def find_paths(command: list[str], source: Path) -> list[bytes]:
    """The tool's own choice from a folder or a manifest. Bytes, because names needn't be UTF-8."""
    named = [str(source)] if source.is_dir() else ["--files-from", str(source)]
    listing = subprocess.run([*command, "--list", *named], stdout=subprocess.PIPE, check=False)
    if listing.returncode != 0:
        sys.exit(listing.returncode)
    files = (json.loads(line)["file"] for line in listing.stdout.splitlines())
    return [
        os.path.abspath(bytes.fromhex(file["path_hex"]) if "path_hex" in file else file["path"].encode())
        for file in files
    ]


def parse_arguments() -> tuple[argparse.ArgumentParser, argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other options, such as --only or -n, go to the command.",
        allow_abbrev=False,
    )
    parser.add_argument("source", type=Path, help="a folder, or a manifest with one path to a line")
    parser.add_argument("parquet", type=Path, help="a new or empty folder for the Parquet files")
    parser.add_argument(
        "--command", choices=["stats", "sample", "grid", "repair", "convert", "render"], default="stats"
    )
    parser.add_argument(
        "-o",
        "--output",
        dest="files",
        type=Path,
        help="for all but stats: the folder that gets a file for each mesh",
    )
    parser.add_argument(
        "--signatures",
        type=Path,
        metavar="FILE.jsonl",
        help="for stats: also write the signatures, for 'meshgauge duplicates --from'",
    )
    parser.add_argument("--tool", required=True, help="the meshgauge binary")
    parser.add_argument("--address", help="the cluster; by default a running one, or else a new local one")
    parser.add_argument("--gpus", action="store_true", help="one worker for each GPU, instead of CPU workers")
    parser.add_argument("--cores", type=int, default=1, help="for each worker (default: 1)")
    parser.add_argument(
        "--batch", type=int, help="files for each run of the tool (default: 256; with --gpus 16384)"
    )
    parser.add_argument(
        "--wait",
        type=float,
        default=900,
        help="seconds for a cluster to start its first worker (default: 900)",
    )
    options, passed_on = parser.parse_known_args()
    if options.wait < 0:
        parser.error("--wait must be at least 0")
    # It takes thousands of small files to repay the start of a GPU.
    options.batch = options.batch or (16384 if options.gpus else 256)
    if options.parquet.exists() and any(options.parquet.iterdir()):
        parser.error(f"{options.parquet} is not empty, and files would appear twice")
    if (options.files is None) != (options.command == "stats"):
        parser.error("-o FOLDER is for every --command but stats, and they need it")
    if options.signatures:
        if options.command != "stats":
            parser.error("--signatures is only for --command stats")
        if options.signatures.exists() or not options.signatures.absolute().parent.is_dir():
            parser.error(f"{options.signatures} must be a new file, in a folder that exists")
        passed_on += ["--with", "signature"]
    if dropping := [
        each for each in passed_on if each.startswith(("--where", "--shard", "--include", "--exclude"))
    ]:
        parser.error(
            f"{dropping[0]} would leave files without a row; filter the manifest or the Parquet instead"
        )
    return parser, options, passed_on


def connect(address: str | None) -> bool:
    """Whether the cluster was running already. One that starts for this job can't grow."""
    try:
        ray.init(address=address or "auto")
    except ConnectionError:
        if address:
            raise
        ray.init(address="local")
        return False
    return address != "local"


def count_workers(options: argparse.Namespace) -> int:
    """How many there is room for now. Ray leaves out a resource that no node has."""
    resources = ray.cluster_resources()
    by_cores = resources.get("CPU", 0) // max(options.cores, 1)
    return int(min(by_cores, resources.get("GPU", 0)) if options.gpus else by_cores)


def await_worker(parser: argparse.ArgumentParser, options: argparse.Namespace, may_grow: bool) -> None:
    """An autoscaler starts a node only for a task that waits."""
    lack = f"the cluster has no node with {'a GPU and ' if options.gpus else ''}--cores {options.cores}"
    if not may_grow:
        parser.error(lack)
    print(f"{lack} yet; waiting up to {options.wait:g} s for one", file=sys.stderr, flush=True)
    probe = ray.remote(num_cpus=options.cores, num_gpus=int(options.gpus))(lambda: None).remote()
    if not ray.wait([probe], timeout=options.wait)[0]:
        parser.error(f"{lack}; if one is still starting, give a longer --wait")


def shard_count(paths: list[bytes], batch: int, workers: int) -> int:
    """Each shard lists all files, so that they agree on the output's tree. So there are only a few to a worker."""
    return min(math.ceil(len(paths) / batch), 4 * (workers or GUESSED_WORKERS))


def main() -> int:
    parser, options, passed_on = parse_arguments()
    tool, source = os.path.abspath(options.tool), options.source.absolute()
    command = [
        tool,
        options.command,
        "--device",
        "auto" if options.gpus else "cpu",
        "--threads",
        str(options.cores),
        *passed_on,
    ]
    if options.files:
        command += ["-o", f"{options.files.absolute()}/"]
    elif source.is_dir() and not any(each.startswith("--asset-root") for each in passed_on):
        # A batch names only its files, whose side files may lie anywhere in the folder.
        command += ["--asset-root", str(source)]
    # A bad option should fail here, not after every task's retries.
    trial = subprocess.run(
        [*command, "--files-from", os.devnull, *([] if options.files else ["--format", "csv"])],
        capture_output=True,
        text=True,
        check=False,
    )
    if trial.returncode != 0:
        parser.error(trial.stderr)
    paths = find_paths(
        [tool, "stats", *(each for each in passed_on if each in ("--archives", "--strict"))], source
    )
    if not paths:
        parser.error(f"there are no mesh files in {options.source}")

    # The workers have no copy of this folder.
    ray.cloudpickle.register_pickle_by_value(sys.modules["tasks"])
    may_grow = connect(options.address)
    workers = count_workers(options)
    if workers == 0:
        await_worker(parser, options, may_grow)
    if options.files:
        shards = shard_count(paths, options.batch, workers)
        batches = [pa.table({"shard": [f"{number}/{shards}"]}) for number in range(shards)]
        inputs = str(source) if source.is_dir() else ray.put(b"\0".join(paths))
        work = {"fn": write_shard, "fn_args": (command, [inputs]), "batch_size": 1}
    else:
        schema = json.loads(subprocess.check_output([tool, "schema"]))
        starts = range(0, len(paths), options.batch)
        batches = [pa.table({"path": pa.array(paths[at : at + options.batch], pa.binary())}) for at in starts]
        work = {
            "fn": measure_batch,
            "fn_args": (command, column_types(schema)),
            "batch_size": options.batch,
        }
    results = ray.data.from_arrow(batches).map_batches(
        **work,
        batch_format="pyarrow",
        num_cpus=options.cores,
        num_gpus=int(options.gpus),
        max_retries=5,
        retry_exceptions=True,
    )
    # Nothing is written before every batch has its one result.
    results = results.materialize()
    notices = Counter(
        line
        for batch in results.select_columns([NOTICES]).iter_batches(batch_size=None, batch_format="pyarrow")
        for text in batch[NOTICES].to_pylist()
        for line in text.splitlines()
    )
    results.drop_columns([NOTICES]).write_parquet(str(options.parquet.absolute()))
    if options.signatures:
        write_signatures(results.iter_batches(batch_size=None, batch_format="pyarrow"), options.signatures)
    for line, count in notices.items():
        print(f"{line} (in {count} of {len(batches)} batches)", file=sys.stderr)
    print(f"the records of {len(paths)} files are in {options.parquet}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
