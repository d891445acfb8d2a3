"""Small PNG files, written without the tool's own library."""

import struct
import zlib
from pathlib import Path

RED, GREEN, BLUE, GREY = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (128, 128, 128, 255)
QUARTERS = ((RED, GREEN), (BLUE, GREY))  # By row, from the top.


def png(side=32, quarters=QUARTERS, claimed_side=None):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    half = side // 2
    rows = b"".join((b"\0" + bytes(left) * half + bytes(right) * half) * half for left, right in quarters)
    header = struct.pack(">IIBBBBB", claimed_side or side, claimed_side or side, 8, 6, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def rows_of(path):
    """Each is a list of pixels. The tool filters none."""
    content, packed = Path(path).read_bytes(), b""
    width, height, bits, kind = struct.unpack_from(">IIBB", content, 16)
    assert (content[:4], bits) == (b"\x89PNG", 8)
    channels = {0: 1, 2: 3, 6: 4}[kind]
    at = 8
    while at < len(content):
        length, name = struct.unpack_from(">I4s", content, at)
        packed += content[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += 12 + length
    rows = list(struct.iter_unpack(f"B{channels * width}s", zlib.decompress(packed)))
    assert [filtering for filtering, _ in rows] == [0] * height
    return [list(struct.iter_unpack(f"{channels}B", row)) for _, row in rows]
