"""Zips as other programs than Python write them: names, methods, and sizes over 4 GiB."""

import lzma
import os
import struct
import zipfile
import zlib

import pytest
from shapes import assert_box, obj
from writers import Model, zstd

pytestmark = pytest.mark.usefixtures("own_folder")
BOX = obj().encode()
MODEL = Model()
WRAP = 1 << 32


def member(name, content, method=0, packed=None, extra=b"", hole=0):
    """`hole` is a count of zeros after the content, which the checksum doesn't cover."""
    packed = content if packed is None else packed
    sizes = (len(packed) + hole) % WRAP, (len(content) + hole) % WRAP
    fields = struct.pack("<5H3I2H", 20, 0, method, 0, 33, zlib.crc32(content), *sizes, len(name), len(extra))
    return fields, name + extra, packed, hole


def write_zip(*members):
    """Without Zip64, so its numbers wrap around as those of macOS do."""
    directory = b""
    with open("a.zip", "wb") as out:
        for fields, name, packed, hole in members:
            directory += b"PK\1\2\x14\0" + fields + bytes(10) + struct.pack("<I", out.tell() % WRAP) + name
            out.write(b"PK\3\4" + fields + name + packed)
            out.seek(hole, os.SEEK_CUR)
        end = struct.pack("<4H2IH", 0, 0, len(members), len(members), len(directory), out.tell() % WRAP, 0)
        out.write(directory + b"PK\5\6" + end)
    return "a.zip"


def unicode_path(stored, name):
    body = struct.pack("<BI", 1, zlib.crc32(stored)) + name.encode()
    return struct.pack("<2H", 0x7075, len(body)) + body


def names(records):
    return [record["file"]["path"].removeprefix("a.zip/") for record in records]


def test_every_letter_of_code_page_437(tool):
    write_zip(member(bytes(range(128, 256)) + b".obj", BOX))
    assert names(tool.records("a.zip")) == zipfile.ZipFile("a.zip").namelist()


@pytest.mark.parametrize(
    ("stem", "encoding", "has_field"),
    [("größe", "cp437", False), ("größe", "utf-8", False), ("ящик", "cp866", True)],
)
def test_a_model_finds_its_buffer_whatever_the_names_are_stored_in(tool, stem, encoding, has_field):
    files = {f"{stem}/{stem}.gltf": MODEL.text(f"{stem}.bin"), f"{stem}/{stem}.bin": MODEL.data}
    write_zip(
        *(
            member(
                name.encode(encoding),
                content.encode() if isinstance(content, str) else content,
                extra=unicode_path(name.encode(encoding), name) if has_field else b"",
            )
            for name, content in files.items()
        )
    )
    report = tool.stats("a.zip")
    assert_box(report)
    assert names([report]) == [f"{stem}/{stem}.gltf"]
    assert tool.stats(report["file"]["path"]) == report


def test_a_unicode_path_of_another_name_is_ignored(tool):
    assert names(
        tool.records(write_zip(member(b"new.obj", BOX, extra=unicode_path(b"old.obj", "old.obj"))))
    ) == ["new.obj"]


@pytest.mark.parametrize("has_field", [False, True])
def test_a_mesh_may_name_a_side_file_in_the_code_page_of_the_zip(tool, has_field):
    files = {
        "模型/a.obj": ("mtllib 材质.mtl\nusemtl lamp\n" + obj()),
        "模型/材质.mtl": "newmtl lamp\nKe 1 1 1\n",
    }
    stored = {name: name.encode("gbk") for name in files}
    write_zip(
        *(
            member(
                stored[name], text.encode("gbk"), extra=unicode_path(stored[name], name) if has_field else b""
            )
            for name, text in files.items()
        )
    )
    [name] = names(tool.records("a.zip"))
    tool.run("sample", f"a.zip/{name}", "-n", "1", "--weight", "emission", "-o", "lights.csv")
    assert_box(tool.stats(b"a.zip/" + stored["模型/a.obj"]))


def lzma_member():
    alone = lzma.compress(BOX, lzma.FORMAT_ALONE)
    return b"\x09\x14\5\0" + alone[:5] + alone[13:]


@pytest.mark.parametrize(
    ("method", "packed"),
    [(14, lzma_member()), (20, zstd(BOX)), (93, zstd(BOX)), (95, lzma.compress(BOX))],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_methods_are_read_and_their_damage_is_named(tool, method, packed):
    assert_box(tool.stats(write_zip(member(b"a.obj", BOX, method, packed))))
    for damaged in (packed[:3], packed[:30], packed[:4] + b"\xff" * 30):
        assert tool.error(write_zip(member(b"a.obj", BOX, method, damaged)))["code"] in (
            "truncated",
            "corrupt",
        )


def test_deflate64_is_refused_by_name(tool):
    assert "Deflate64" in tool.error(write_zip(member(b"a.obj", BOX, 9)))["message"]


def test_offsets_that_wrap_at_4_gib(tool):
    holes = [3 << 30, 3 << 30, 2 * WRAP + 5, 0]
    members = []
    for number, hole in enumerate(holes):
        members += [member(b"%d.raw" % number, b"", hole=hole), member(b"%d.obj" % number, BOX)]
    records = tool.records(write_zip(*members))
    assert names(records) == [f"{number}.obj" for number in range(len(holes))]
    for report in records:
        assert_box(report)


def test_a_member_whose_size_wraps_is_not_taken_for_its_start(tool):
    write_zip(member(b"a.obj", BOX, hole=5 * WRAP))
    assert tool.error("a.zip")["code"] == "limit"


def test_a_wrapped_zip_that_cannot_be_read_says_why(tool):
    write_zip(member(b"a.raw", b"", hole=WRAP), member(b"a.obj", BOX))
    with open("a.zip", "r+b") as out:
        out.seek(WRAP + 35)
        out.write(b"??")
    assert "Zip64" in tool.error("a.zip")["message"]
