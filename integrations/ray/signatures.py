"""Turns the job's rows back into the records that `meshgauge duplicates --from` reads."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

FILE_FIELDS = ("path", "path_hex", "bytes", "unit")


def record_of(row: dict[str, Any]) -> dict[str, Any]:
    def listed(name: str) -> list[float]:
        return [value for column, value in row.items() if column.startswith(f"signature.{name}[")]

    radius = row["signature.radius"]
    signature = {"shape": listed("shape"), "radius": radius, "centroid": listed("centroid")}
    return {
        "schema": 1,
        "file": {name: row[f"file.{name}"] for name in FILE_FIELDS if row[f"file.{name}"] is not None},
        "signature": None if radius is None else signature,
    }


def write_signatures(batches: Iterable[pa.Table], path: Path) -> None:
    with path.open("x") as file:
        for batch in batches:
            wanted = [name for name in batch.column_names if name.startswith(("file.", "signature."))]
            file.writelines(json.dumps(record_of(row)) + "\n" for row in batch.select(wanted).to_pylist())
