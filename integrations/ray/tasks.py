"""What a worker of the Ray job does. Ray runs a task again if it raises or its worker dies, and keeps one result."""

import io
import json
import subprocess
from typing import Any

import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import ray

NOTICES = "notices"
ARROW_TYPES = {"integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_(), "string": pa.string()}
# Of the commands that write files. `record` has all the rest, as JSON.
RECORD_TYPES = {
    "file.path": pa.string(),
    "output.path": pa.string(),
    "error.code": pa.string(),
    "error.message": pa.string(),
    "error.line": pa.int64(),
}


def column_types(node: dict[str, Any], name: str = "") -> dict[str, Any]:
    """From the report's JSON Schema, so that every batch has the same types, even where all values are null."""
    kind = node["type"] if isinstance(node["type"], str) else node["type"][0]
    types = {name: ARROW_TYPES.get(kind, pa.string())}
    for key, member in node.get("properties", {}).items():
        types |= column_types(member, f"{name}.{key}".lstrip("."))
    for index in range(node.get("maxItems", 0)):
        types |= column_types(node["items"], f"{name}[{index}]")
    return types


def notices_of(stderr: bytes, rows: int) -> pa.Array:
    """What the tool said of the whole run, such as that it went on with the CPU. It travels in the first row."""
    lines = stderr.decode(errors="replace").splitlines()
    notices = "\n".join(line for line in lines if line.startswith("meshgauge: "))
    return pa.array(([notices] + [""] * rows)[:rows], pa.string())


def measure_batch(batch: pa.Table, command: list[str], types: dict[str, Any]) -> pa.Table:
    """With the columns of `meshgauge stats --format csv`."""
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
    raise failure_of(done)


def write_shard(batch: pa.Table, command: list[str], inputs: list[Any]) -> pa.Table:
    """`inputs` holds a folder, or a reference to a list of paths."""
    [shard], [source] = batch["shard"].to_pylist(), inputs
    is_folder = isinstance(source, str)
    done = subprocess.run(
        [*command, "--shard", shard, *([source] if is_folder else ["--files-from", "-", "-0"])],
        input=b"" if is_folder else ray.get(source),
        capture_output=True,
        check=False,
    )
    lines = done.stdout.decode().split("\n")[:-1]
    # Status 1 is a mesh that stays open, and 2 a bad file. Both have their rows.
    if done.returncode not in (0, 1, 2) or (done.returncode != 0 and not lines):
        raise failure_of(done)
    records = [json.loads(line) for line in lines]
    columns = {}
    for name, kind in RECORD_TYPES.items():
        group, member = name.split(".")
        columns[name] = pa.array([record.get(group, {}).get(member) for record in records], kind)
    return pa.table(
        {**columns, "record": pa.array(lines, pa.string()), NOTICES: notices_of(done.stderr, len(lines))}
    )


def failure_of(done: subprocess.CompletedProcess[bytes]) -> RuntimeError:
    return RuntimeError(f"meshgauge ended with status {done.returncode}: {done.stderr[-2000:]!r}")
