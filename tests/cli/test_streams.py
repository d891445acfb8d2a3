"""Long texts from pipes and decoders, which are read as they come."""

import bz2
import gzip
import lzma
import random
import struct
import zlib

import pytest
from scene_writers import zip_of
from shapes import assert_box, obj, torus, words
from writers import faces, ply, vertices, zstd

CORNERS, QUADS = torus(300, 200)


def facets():
    loops = ("".join(f"vertex {words(CORNERS[index])}\n" for index in quad[:3]) for quad in QUADS[:30_000])
    return (
        "solid\n"
        + "".join(f"facet normal 0 0 1\nouter loop\n{each}endloop\nendfacet\n" for each in loops)
        + "endsolid\n"
    )


TEXTS = {
    "obj": obj(CORNERS, QUADS).encode(),
    "ply": ply("ascii", vertices("float64", CORNERS), faces(QUADS)),
    "off": "\n".join(
        [
            f"OFF\n{len(CORNERS)} {len(QUADS)} 0",
            *map(words, CORNERS),
            *(words([4, *quad]) for quad in QUADS),
            "",
        ]
    ).encode(),
    "stl": facets().encode(),
}
PACKERS = {"pipe": bytes, "gzip": lambda text: gzip.compress(text, 1), "zstd": zstd}


def without_file(report):
    return {**report, "file": None}


def with_late_line(text, line):
    place = text.index(b"\n", len(text) - 2000) + 1
    return text[:place] + line + text[place:]


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("line", [b"", b"# a remark\n", b"f 1 2 0,5\n"])
def test_a_stream_gives_the_record_of_the_file(tool, write, name, packer, line):
    text = with_late_line(TEXTS[name], line)
    assert len(text) > 4 << 20
    status = 2 if line.startswith(b"f") else 0
    expected = without_file(tool.stats(write("a." + name, text), status=status))
    for threads in ("1", "3"):
        assert (
            without_file(tool.stats("-", "--threads", threads, input=PACKERS[packer](text), status=status))
            == expected
        )


@pytest.mark.parametrize("flags", range(0, 32, 2))
def test_each_optional_field_of_a_gzip_header(tool, flags):
    packed = gzip.compress(obj().encode())
    fields = {4: b"\6\0BC\2\0ab", 8: b"box.obj\0", 16: b"A comment\0"}
    header = (
        packed[:3] + bytes([flags]) + packed[4:10] + b"".join(fields[bit] for bit in fields if flags & bit)
    )
    header += struct.pack("<H", zlib.crc32(header) & 0xFFFF) if flags & 2 else b""
    assert gzip.decompress(header + packed[10:]) == obj().encode()
    assert_box(tool.stats("-", input=header + packed[10:]))


@pytest.mark.parametrize("pack", [lzma.compress, bz2.compress])
def test_xz_and_bzip2(tool, pack):
    text = obj().encode()
    assert without_file(tool.stats("-", input=pack(text[:50]) + pack(text[50:]))) == without_file(
        tool.stats("-", input=text)
    )
    assert tool.error("-", input=pack(text)[:-9])["code"] == "truncated"


@pytest.mark.parametrize("packer", ["gzip", "zstd"])
def test_damage_at_the_end_is_still_noticed(tool, packer):
    packed = PACKERS[packer](TEXTS["obj"])
    assert tool.error("-", input=packed[:-3])["code"] == "truncated"
    assert tool.error("-", input=packed[:-1] + bytes([packed[-1] ^ 1]))["code"] == "corrupt"


@pytest.mark.parametrize("packer", PACKERS)
def test_the_text_is_not_held(tool, packer):
    text = (b"#" * 1023 + b"\n") * 600_000 + TEXTS["obj"]
    report = tool.stats("-", "--threads", "2", input=PACKERS[packer](text), memory=500 << 20)
    assert report["topology"]["genus"] == 1


@pytest.mark.parametrize(
    ("pack", "line"),
    [
        (zstd, b"v 0 0 0\n"),
        (zstd, b"what is\n"),
        (gzip.compress, b"v 0 0 0\n"),
        (lambda text: lzma.compress(text, preset=0), b"\1" * 8),
        (bz2.compress, b"\1" * 8),
    ],
)
def test_what_expands_too_far_is_refused_before_it_fills_the_memory(tool, write, pack, line):
    path = write("a.obj", pack(line * (1 << 20)) * 256)
    assert tool.error(path, "--threads", "2", memory=500 << 20, timeout=60)["code"] == "limit"


def test_layers_of_compression_share_one_limit(tool, write):
    # The zeros make the inner layer large enough for its content.
    inner = zstd(b"v 0 0 0\n" * (1 << 20)) * 256 + bytes(20 << 20)
    for name, content in (("a.obj.gz", gzip.compress(inner)), ("a.zip", zip_of({"a.obj.zst": inner}))):
        assert tool.error(write(name, content), "--threads", "2", memory=500 << 20)["code"] == "limit"


def test_more_than_a_gibibyte_is_read_if_the_whole_file_is_large_enough(tool, write):
    comment = b"#" * 1023 + b"\n"
    noise = b"".join(
        b"#" + random.Random(seed).randbytes(1000).hex().encode() + b"\n" for seed in range(7000)
    )
    path = write("a.obj.zst", zstd(comment * 8192) * 130 + zstd(noise + obj().encode()))
    assert_box(tool.stats(path, "--threads", "2", memory=500 << 20))
