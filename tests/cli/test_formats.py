"""STL, PLY, OFF, encodings and compression."""

import gzip
import os
import struct
import threading

import pytest
from scene_writers import tar_of, zip_of
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, obj, words
from writers import ENCODINGS, ORDERS, PLY_TYPES, faces, off, ply, stl, text_stl, vertices, zstd


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("kind", PLY_TYPES)
def test_ply_of_any_types(tool, encoding, kind):
    corners = CORNERS if kind.startswith("u") else [(x - 5, y, z) for x, y, z in CORNERS]
    for polygons in (QUADS, QUADS[:1] + TRIANGLES[2:]):
        report = tool.stats(
            "-", input=ply(encoding, vertices(kind, corners), faces(polygons, f"{kind} {kind}"))
        )
        assert_box(report)
        assert (report["bounds"]["min"], report["counts"]["faces"]) == (list(corners[0]), len(polygons))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_attributes_and_elements_in_any_order(tool, encoding):
    rich = (
        "vertex",
        [
            "float s",
            "float z",
            "uchar red",
            "float y",
            "float x",
            "float t",
            "float nx",
            "float ny",
            "float nz",
        ],
        [(x, z, 9, y, x, y, 0, 0, 2) for x, y, z in CORNERS],
    )
    others = [
        ("edge", ["int vertex1", "int vertex2"], [(0, 1)]),
        ("camera", ["list uchar float view"], [[(1, 2)]]),
    ]
    for extra in ([], others):
        report = tool.stats("-", input=ply(encoding, *extra, faces(), rich))
        assert_box(report)
        assert (report["uv"]["area"], report["counts"]["lines"]) == (12, len(extra) // 2)
        assert report["normals"]["stored"] == {"invalid": 0, "not_unit": 8, "opposed_corners": 6}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_ply_corner_texcoords_and_strips(tool, encoding):
    mapped = (
        "face",
        ["list uchar int vertex_indices", "list uchar float texcoord"],
        [(quad, (0, 0, 1, 0, 1, 1, 0, 1)) for quad in QUADS],
    )
    assert tool.stats("-", input=ply(encoding, vertices(), mapped))["uv"]["area"] == 6
    strips = [index for a, b, c, d in QUADS for index in (a, b, d, c, -1)]
    assert_box(
        tool.stats(
            "-", input=ply(encoding, vertices(), ("tristrips", ["list int int vertex_indices"], [[strips]]))
        )
    )


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_damaged_ply(tool, encoding):
    whole = ply(encoding, vertices(), faces())
    assert tool.error("-", input=whole[:-20])["code"] == "truncated"
    error = tool.error("-", input=ply(encoding, vertices(), faces([*QUADS, (0, 1, 2, 8)])))
    assert (error["code"], error["line"]) == ("bad_index", 25 if encoding == "ascii" else None)
    assert (
        "NaN"
        in tool.error("-", input=ply(encoding, vertices(corners=[*CORNERS, (0, float("nan"), 0)]), faces()))[
            "message"
        ]
    )
    assert tool.error("-", input=ply(encoding, vertices(), faces([(0, 1, -1)])))["code"] == "bad_index"
    miscounted = whole.replace(b"face 6", b"face 5")
    if encoding == "ascii":
        assert tool.error("-", input=miscounted)["line"] == 24
    else:
        assert tool.stats("-", input=miscounted)["warnings"][0]["code"] == "trailing_bytes"


@pytest.mark.parametrize("encoding", ORDERS)
def test_binary_points_after_extra_line_ends_are_not_measured_shifted(tool, encoding):
    whole = ply(encoding, vertices(corners=CORNERS[::-1]))
    assert tool.stats("-", input=whole + b"\r\n")["warnings"] == []
    for ending in (b"\n\n", b"\r\r\n", b"\n\r\n"):
        shifted = whole.replace(b"z\nend_header\n", b"z\nend_header" + ending)
        for tail in (b"", b"\n"):
            assert "shifted" in tool.error("-", input=shifted + tail)["message"]


def test_faces_show_that_data_which_starts_like_a_line_end_is_not_shifted(tool):
    assert struct.pack("<f", 0.01).startswith(b"\n")
    corners = [(x + 0.01, y, z) for x, y, z in CORNERS]
    assert_box(tool.stats("-", input=ply("binary_little_endian", vertices(corners=corners), faces()) + b"\0"))


def test_ply_drops_no_list_without_a_word(tool):
    _, indices, rows = faces()
    assert_box(tool.stats("-", input=ply("ascii", vertices(), ("polygons", indices, rows))))
    for name in ("range_grid", "triangles"):
        extra = ply("ascii", vertices(), (name, indices, rows), faces())
        assert_box(tool.stats("-", input=extra), ["ignored_element"])
    short = ("face", [*indices, "list uchar float texcoord"], [(quad, (0, 1)) for quad in QUADS])
    assert_box(tool.stats("-", input=ply("ascii", vertices(), short)), ["bad_texcoord"])


@pytest.mark.parametrize(
    "header", [b"ply\n", b"solid facet", b"\xff\xfeb\0", b"<html>", b"\x1f\x8b", b"# v 1 2 3", b"\0" * 80]
)
def test_the_header_of_a_binary_stl_may_say_anything(tool, header):
    for padding in (b"", b"\0\0"):
        assert_box(tool.stats("-", input=stl(header=header) + padding))


def test_binary_stl_of_the_wrong_length(tool, write):
    assert_box(tool.stats(write("a.stl", stl(header=b"solid x") + b"\0" * 100)))
    assert_box(tool.stats(write("a.stl", stl() + b"end of file")), ["trailing_bytes"])
    assert_box(tool.stats(write("a.stl", stl(count=0))), ["wrong_count"])
    assert "holds 12" in tool.error(write("a.stl", stl(count=11)))["message"]
    assert tool.error(write("a.stl", stl(header=b"solid x")[:-1]))["code"] == "truncated"
    assert tool.error(write("a.stl", stl(count=0)[:84]))["code"] == "empty"
    assert (
        "triangle 2 is infinite"
        in tool.error(write("a.stl", stl(corners=[*CORNERS[:4], (float("inf"), 0, 0), *CORNERS[5:]])))[
            "message"
        ]
    )


def test_text_stl(tool):
    text = text_stl()
    for variant in (
        text.upper(),
        text.replace("\n", "\r"),
        text.replace("\n", " "),
        text.upper().replace("\n", " ", 1).replace("FACET NORMAL", "FACET  NORMAL"),
        text.replace("my box", "Facet Normal test"),
        text.replace("endloop", "end loop"),
        text + "\0\0",
    ):
        assert_box(tool.stats("-", input=variant.encode()))
    assert tool.stats("-", input=2 * text.replace("\n", " ").encode())["counts"]["triangles"] == 24
    joined = text.rstrip() + " my solid" + text.replace("my box", "other") + "solid empty\nendsolid solid\n"
    report = tool.stats("-", "--by", "object", input=joined.encode())
    assert ([part["name"] for part in report["parts"]], report["warnings"]) == (["my box", "other"], [])
    assert_box(tool.stats("-", input=text.removesuffix("endsolid\n").encode()), ["missing_endsolid"])
    assert tool.error("-", input=text[: text.rindex("endloop")].encode())["code"] == "truncated"
    assert tool.error("-", input=text.replace("vertex 2 3 0", "vertex 2 3", 1).encode())["line"] == 5


def test_off_variants(tool, write):
    assert_box(tool.stats(write("a.off", off("8 6 0"))))
    assert_box(tool.stats("-", input=off("# note\nnOFF\n3\n8 6").encode()))
    assert_box(tool.stats("-", input=(off("OFF\n8\n6\n2") + "0 1\n1 2\n").encode()))
    assert tool.error("-", input=(off("OFF 8 6 12") + "3 0").encode())["line"] == 16
    assert_box(tool.stats("-", input=off("4OFF 8 6 0", lambda p: words([2 * x for x in (*p, 1)])).encode()))
    rich = tool.stats(
        "-", input=off("STCNOFF\n8 6 0", lambda p: words([*p, 0, 0, 1, 9, 9, 9, 1, *p[:2]])).encode()
    )
    assert (rich["uv"]["area"], rich["counts"]["normals"]) == (12, 8)
    binary = b"OFF BINARY\n" + struct.pack(">3i24f", 8, 6, 0, *(x for corner in CORNERS for x in corner))
    assert_box(
        tool.stats("-", input=binary + b"".join(struct.pack(">6i3f", 4, *quad, 3, 1, 1, 1) for quad in QUADS))
    )


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("OFF 8 7 0", "truncated"),
        ("OFF 8 5 0", "corrupt"),
        ("OFF 9 5 0", "corrupt"),
        ("OFF 7 6 0", "bad_index"),
        ("nOFF 2 8 6 0", "unsupported"),
    ],
)
def test_damaged_off(tool, header, code):
    content = off(header) if code != "bad_index" else off().replace("4 3 2 1 0", "4 3 2 1 8")
    assert tool.error("-", input=content.encode())["code"] == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_text_in_any_unicode_encoding(tool, encoding):
    report = tool.stats("-", "--by", "group", input=("# a name\ng é\U0001f600\n" + obj()).encode(encoding))
    assert report["parts"][0]["name"] == "é\U0001f600"
    for text in (text_stl(), off(), ply("ascii", vertices(), faces()).decode()):
        assert_box(tool.stats("-", input=text.encode(encoding)))


@pytest.mark.parametrize("extra", [0, 4])
def test_utf32_is_no_binary_stl_though_a_character_gives_its_length(tool, extra):
    text = ("#".ljust(30) + "\n" + obj()).ljust(420 + extra)
    content = text.encode("utf-32")
    assert (len(content) - 84) // 50 == struct.unpack_from("<I", content, 80)[0]
    assert_box(tool.stats("-", input=content))


@pytest.mark.parametrize("compress", [gzip.compress, zstd])
def test_compression(tool, write, compress):
    content = (obj() + "#" * 2_000_000).encode()
    packed = compress(content[:50]) + compress(content[50:])
    report = tool.stats(write("a.obj.gz", packed))
    assert_box(report)
    assert report["file"]["bytes"] == len(packed)
    assert tool.error("-", input=packed[:-3])["code"] == "truncated"
    assert tool.error("-", input=packed[:-3] + b"bad")["code"] == "corrupt"


def test_an_archive_under_a_meshs_name_is_named(tool, write):
    assert "tar archive" in tool.error(write("a.obj.gz", tar_of({"a.obj": obj()}, "gz")))["message"]
    assert "zip archive" in tool.error(write("a.stl", zip_of({"a.stl": stl()})))["message"]


def test_content_beats_the_extension_and_the_option_beats_both(tool, write):
    assert tool.stats(write("a.stl", obj()))["file"]["format"] == "obj"
    assert tool.stats(write("a.obj", stl()))["file"]["format"] == "stl"
    assert "'ply'" in tool.error(write("a.obj", obj()), "--input-format", "ply")["message"]


def test_a_named_pipe(tool, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[stl()], daemon=True).start()
    assert_box(tool.stats(tmp_path / "pipe"))


SMALL_MEMORY = 400 << 20


@pytest.mark.parametrize(
    "content",
    [
        stl(count=0xFFFFFFFF),
        b"OFF 1999999999 99999999999 0\n0 0 0\n",
        b"OFF BINARY\n" + struct.pack(">3i", 0x7FFFFFFF, 1, 0),
        *(ply(each, vertices(), faces()).replace(b"vertex 8", b"vertex 1999999999") for each in ENCODINGS),
        ply("binary_big_endian", vertices(), faces()).replace(b"face 6", b"face 9000000000000000000"),
        ply("binary_big_endian", vertices(), faces([(0, 1, 2)], "int int"))[:-16] + b"\x7f\xff\xff\xff",
    ],
    ids=range(8),
)
def test_a_header_that_claims_too_much_is_refused_before_any_large_allocation(tool, content):
    assert tool.error("-", input=content, memory=SMALL_MEMORY, timeout=10)["code"] in ("truncated", "corrupt")


def test_limits_on_lines_and_faces(tool, write):
    assert_box(tool.stats(write("a.obj", "#" + "x" * (60 << 20) + "\n" + obj())))
    error = tool.error(write("a.obj", obj() + "#" + "x" * (66 << 20) + "\n" + obj()))
    assert (error["code"], error["line"]) == ("limit", 15)
    error = tool.error(write("a.obj", obj() + "f" + " 1 2" * 500_001), "--threads", "1", memory=SMALL_MEMORY)
    assert (error["code"], error["line"]) == ("limit", 15)


@pytest.mark.skipif("MESHGAUGE_SANITIZED" in os.environ, reason="a sanitizer can't run under a memory cap")
def test_running_out_of_memory_is_an_error(tool, write):
    bomb = gzip.compress(b"v 0 0 0\n" * (1 << 20)) * 100
    assert tool.error("-", input=bomb, memory=SMALL_MEMORY)["code"] == "out_of_memory"
    big = write("a.obj", obj() + "f 1 2 3 4 5 6 7 8\n" * 2_000_000)
    assert tool.error(big, "--threads", "4", memory=SMALL_MEMORY // 4)["code"] == "out_of_memory"
