"""NumPy's files, without NumPy."""

import ast
import math
import struct
import zipfile
from pathlib import Path

CODES = {"f8": "d", "f4": "f", "f2": "e", "i4": "i", "i8": "q", "b1": "?"}


def npy(values, shape, kind="<f8", by_column=False):
    header = repr({"descr": kind, "fortran_order": by_column, "shape": shape}).encode() + b"\n"
    data = struct.pack(f"{kind[0]}{len(values)}{CODES.get(kind[1:], 'd')}", *values)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def parse(content):
    """The type, the shape and the values in a row."""
    end = 10 + struct.unpack_from("<H", content, 8)[0]
    header = ast.literal_eval(content[10:end].decode())
    kind, shape = header["descr"][1:], header["shape"]
    return kind, shape, list(struct.unpack(f"<{math.prod(shape)}{CODES[kind]}", content[end:]))


def load(path):
    if not str(path).endswith(".npz"):
        return parse(Path(path).read_bytes())
    with zipfile.ZipFile(path) as archive:
        return {name.removesuffix(".npy"): parse(archive.read(name)) for name in archive.namelist()}
