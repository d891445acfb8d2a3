"""Measures a collection on a Ray cluster and writes Parquet, with the columns of `meshgauge stats --format csv`.

Every node needs the tool, the meshes and the output folder at the same paths.
"""

import argparse
import io
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import ray

NOTICES = "notices"
ARROW_TYPES = {"integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_(), "string": pa.string()}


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


def column_types(schema: dict[str, Any], node: dict[str, Any], name: str = "") -> dict[str, Any]:
    """From the report's JSON Schema, so that every batch has the same types, even where all values are null."""
    if "$ref" in node:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]]
    kind = node["type"] if isinstance(node["type"], str) else node["type"][0]
    types = {name: ARROW_TYPES.get(kind, pa.string())}
    for key, member in node.get("properties", {}).items():
        types |= column_types(schema, member, f"{name}.{key}".lstrip("."))
    for index in range(node.get("maxItems", 0)):
        types |= column_types(schema, node["items"], f"{name}[{index}]")
    return types


def notices_of(stderr: bytes, rows: int) -> pa.Array:
    """What the tool said of the whole run, such as that it went on with the CPU. It travels in the first row."""
    lines = stderr.decode(errors="replace").splitlines()
    notices = "\n".join(line for line in lines if line.startswith("meshgauge: "))
    return pa.array([notices] + [""] * (rows - 1), pa.string())


def measure_batch(batch: pa.Table, command: list[str], types: dict[str, Any]) -> pa.Table:
    """Ray runs this again if it raises or its worker dies, and keeps one result."""
    paths = batch["path"].to_pylist()
    done = subprocess.run(
        [*command, "--files-from", "-", "-0", "--format", "csv"],
        input=b"\0".join(paths),
        capture_output=True,
        check=False,
    )
    # Status 2 is also what a bad file gives, and that has its row.
    if done.returncode in (0, 2) and done.stdout:
        table = pyarrow.csv.read_csv(
            io.BytesIO(done.stdout),
            parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
            convert_options=pyarrow.csv.ConvertOptions(
                column_types=types, null_values=[""], strings_can_be_null=True
            ),
        )
        if len(table) == len(paths):
            # The apostrophe that keeps a cell from being a spreadsheet formula has no use in Parquet.
            messages = pyarrow.compute.replace_substring_regex(
                table["error.message"], "^'", "", max_replacements=1
            )
            table = table.set_column(table.column_names.index("error.message"), "error.message", messages)
            return table.append_column(NOTICES, notices_of(done.stderr, len(table)))
    raise RuntimeError(f"meshgauge ended with status {done.returncode}: {done.stderr[-2000:]!r}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other options, such as --only, go to `meshgauge stats`.",
        allow_abbrev=False,
    )
    parser.add_argument("source", type=Path, help="a folder, or a manifest with one path to a line")
    parser.add_argument("output", type=Path, help="a new or empty folder for the Parquet files")
    parser.add_argument("--tool", required=True, help="the meshgauge binary")
    parser.add_argument("--address", help="the cluster; by default a running one, or else a new local one")
    parser.add_argument("--gpus", action="store_true", help="one worker for each GPU, instead of CPU workers")
    parser.add_argument("--cores", type=int, default=1, help="for each worker (default: 1)")
    parser.add_argument(
        "--batch", type=int, help="files for each run of the tool (default: 256; with --gpus 16384)"
    )
    options, passed_on = parser.parse_known_args()
    # It takes thousands of small files to repay the start of a GPU.
    options.batch = options.batch or (16384 if options.gpus else 256)
    if options.output.exists() and any(options.output.iterdir()):
        parser.error(f"{options.output} is not empty, and files would appear twice")
    if dropping := [
        each for each in passed_on if each.startswith(("--where", "--shard", "--include", "--exclude", "-o"))
    ]:
        parser.error(
            f"{dropping[0]} would leave files without a row; filter the manifest or the Parquet instead"
        )

    tool = os.path.abspath(options.tool)
    command = [
        tool,
        "stats",
        "--device",
        "auto" if options.gpus else "cpu",
        "--threads",
        str(options.cores),
        *passed_on,
    ]
    # A bad option should fail here, not after every task's retries.
    trial = subprocess.run(
        [*command, "--format", "csv", "--files-from", os.devnull], capture_output=True, text=True, check=False
    )
    if trial.returncode != 0:
        parser.error(trial.stderr)
    paths = find_paths(command, options.source.absolute())
    if not paths:
        parser.error(f"there are no mesh files in {options.source}")
    schema = json.loads(subprocess.check_output([tool, "schema"]))

    ray.init(address=options.address)
    if options.gpus and not ray.cluster_resources().get("GPU"):
        parser.error("--gpus was given, but the cluster has no GPU")
    batches = [
        pa.table({"path": pa.array(paths[at : at + options.batch], pa.binary())})
        for at in range(0, len(paths), options.batch)
    ]
    results = ray.data.from_arrow(batches).map_batches(
        measure_batch,
        fn_args=(command, column_types(schema, schema)),
        batch_format="pyarrow",
        batch_size=options.batch,  # Ray Data refuses to work on GPUs without one.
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
    results.drop_columns([NOTICES]).write_parquet(str(options.output.absolute()))
    for line, count in notices.items():
        print(f"{line} (in {count} of {len(batches)} batches)", file=sys.stderr)
    print(f"measured {len(paths)} files into {options.output}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
