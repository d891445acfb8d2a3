"""The kinds of fault behind tests/reported, and the damage that must not pass for them."""

import fcntl
import gzip
import math
import os
import struct
import subprocess
import time

import pytest
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, obj, words
from writers import ENCODINGS, ORDERS, faces, off, ply, stl, text_stl, vertices

TEXT_PLY = ply("ascii", vertices(), faces()).decode()


def piped(tool, content, **options):
    return tool.stats("-", input=content.encode() if isinstance(content, str) else content, **options)


def error_of(tool, content):
    return piped(tool, content, status=2)["error"]


def test_ply_values_in_any_layout_that_fits_the_counts(tool):
    header, body = TEXT_PLY.split("\nend_header\n")
    for laid_out, warning in (
        (body.replace(" ", "\n"), "line_layout"),
        (body.replace("\n", " "), "line_layout"),
        (body.replace("\n", " 7 7\n"), "extra_values"),
        (body.replace("4 3 2", "comment faces\n4 3 2"), "ignored_text"),
        (body + "Written by a scanner\n", "ignored_text"),
    ):
        assert_box(piped(tool, f"{header}\nend_header\n{laid_out}"), [warning])


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ([("\n2 3 0\n", "\n2 3\n")], 13),
        ([("\n2 3 0\n", "\n2 3\n"), ("\n0 3 4\n", "\n0 3 4 1\n")], 13),
        ([("4 1 2 6 5", "3 1 2 6 5")], 22),
        ([("4 1 2 6 5", "4 1 2 6")], 22),
        ([("vertex 8", "vertex 9"), ("face 6", "face 5")], 19),
        ([("4 3 0 4 7\n", "4 3 0 4 7\n" + TEXT_PLY)], 35),
    ],
)
def test_a_ply_that_lost_or_gained_values_names_the_line(tool, changes, line):
    text = TEXT_PLY
    for old, new in changes:
        text = text.replace(old, new)
    assert error_of(tool, text)["line"] == line


def test_unlisted_colours_of_a_cloud_that_is_cut_short_are_not_points(tool):
    header = ply("ascii", vertices(corners=CORNERS[:4])).decode().partition("\nend_header")[0]
    assert error_of(tool, header + "\nend_header\n0 0 0 255 0 0\n1 1 1 255 0 0\n")["code"] == "corrupt"


@pytest.mark.parametrize("encoding", ORDERS)
def test_every_finite_half_float(tool, write, tmp_path, encoding):
    order = ORDERS[encoding]
    values = [
        each
        for (each,) in struct.iter_unpack("e", struct.pack("65536H", *range(65536)))
        if math.isfinite(each)
    ]
    header = f"ply\nformat {encoding} 1.0\nelement vertex {len(values)}\n"
    header += "".join(f"property half {axis}\n" for axis in "xyz") + "end_header\n"
    path = write(
        "a.ply", header.encode() + b"".join(struct.pack(order + "3e", 0, 1, each) for each in values)
    )
    tool.run("export", path, "--field", "vertex.position", "-o", tmp_path / "a.csv")
    assert [float(row.split(",")[2]) for row in (tmp_path / "a.csv").read_text().split()[1:]] == values


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_only_a_cloud_may_have_missing_points(tool, encoding):
    rows = [(math.nan, 9, 9, 0, 0, 0), *((*each, 0, 0, 1) for each in CORNERS), (-9, math.inf, 0, 0, 0, 0)]
    cloud = ("vertex", [f"float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")], rows)
    report = piped(tool, ply(encoding, cloud, faces([])))
    assert (report["bounds"]["size"], report["warnings"][0]["count"]) == ([2, 3, 4], 2)
    assert (report["counts"]["normals"], report["normals"]["stored"]["invalid"]) == (8, 0)
    assert "NaN" in error_of(tool, ply(encoding, cloud, faces()))["message"]
    assert "NaN" in error_of(tool, ply(encoding, (*cloud[:2], rows[:1])))["message"]
    assert piped(tool, "OFF 2 0 0\n1 2 3\nnan nan nan\n")["counts"]["vertices"] == 1


@pytest.mark.parametrize("copies", [1, 10, 100])
def test_binary_data_that_was_written_as_text(tool, copies):
    corners = [(x + 0.01, y, z) for x, y, z in CORNERS]  # The float 0.01 starts with a line feed.
    one = stl(corners=corners)
    for sound in (
        one[:80] + struct.pack("<I", 10 * copies) + one[84:584] * copies,
        ply("binary_little_endian", vertices(corners=corners * copies)),
        ply("binary_little_endian", vertices(corners=corners * copies), faces()),
    ):
        assert piped(tool, sound + b"\r\n")["bounds"]["size"] == pytest.approx([2, 3, 4])
        assert "line ends" in error_of(tool, sound.replace(b"\n", b"\r\n"))["message"]


def test_stl_attribute_bytes_must_add_up_to_the_length(tool, write):
    facets = [stl()[84 + 50 * each :][:48] for each in range(12)]
    for sizes in ([40] * 12, [0, 3] + [0] * 10):
        content = stl()[:84] + b"".join(
            facet + struct.pack("<H", size) + b"\7" * size for facet, size in zip(facets, sizes, strict=True)
        )
        for tail in (b"", b"\n"):
            assert_box(piped(tool, content + tail), ["binary_layout"])
    coloured = stl()[:84] + b"".join(facet + b"\x1f\x7c" for facet in facets)
    assert_box(tool.stats(write("a.stl", coloured + b"the end")), ["trailing_bytes"])


def test_text_stl_with_remarks_or_without_closing_keywords(tool):
    text = text_stl()
    for variant, warning in (
        (text.replace("endloop\n", ""), "missing_keyword"),
        (text.replace("endfacet\n", "").replace("endsolid", "end solid"), "missing_keyword"),
        (text.replace("endloop", "endloop 1").replace("\n", " "), "ignored_text"),
        (text.replace("endfacet\n", "endfacet\nCOLOR 1 0 0\n"), "ignored_text"),
        (text.replace("outer", "color 1 0 0\nouter"), "ignored_text"),
        (text + "12 triangles\nthe end\n", "ignored_text"),
    ):
        assert_box(piped(tool, variant), [warning])
    assert error_of(tool, text + "vertex 1 2 3\n")["code"] == "syntax"
    assert error_of(tool, text.replace("vertex 2 3 0", "vertx 2 3 0", 1))["line"] == 5
    assert error_of(tool, text[: text.rindex("endfacet")])["code"] == "truncated"


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("counts_colours", [False, True])
def test_binary_off_in_each_layout(tool, order, counts_colours):
    content = b"OFF BINARY\n" + struct.pack(order + "3i24f", 8, 12, 0, *sum(CORNERS, ()))
    content += b"".join(struct.pack(order + "4i", 3, *each) + bytes(4 * counts_colours) for each in TRIANGLES)
    assert_box(piped(tool, content), [] if order == ">" and counts_colours else ["binary_layout"])
    piped(tool, content[:-2], status=2)


@pytest.mark.parametrize("keyword", ["NCOFF", "CNOFF"])
@pytest.mark.parametrize(
    ("values", "warnings"),
    [
        ("0 0 1 255 0 0 255", []),
        ("0 0 1 0.5 0.5 0.5 1", []),
        ("0 0 1 1 1 1 1", []),
        ("255 0 0 255 0 0 1", ["value_order"]),
        ("0 0 1 255 0 0 -1", ["value_order"]),
    ],
)
def test_off_normals_before_or_after_the_colour(tool, keyword, values, warnings):
    report = piped(tool, off(f"{keyword}\n8 6 0", lambda corner: f"{words(corner)} {values}"))
    assert_box(report, warnings)
    assert report["normals"]["stored"]["not_unit"] == 0


def test_an_off_face_that_lost_an_index_does_not_take_the_next_line(tool):
    error = error_of(tool, off().replace("4 0 1 5 4", "4 0 1 5"))
    assert (error["code"], error["line"]) == ("short_line", 13)


def test_short_obj_faces_are_lines_and_points_unless_the_file_stops_in_one(tool):
    report = piped(tool, obj() + "f 1 -1\nf 2\nf\n")
    assert_box(report, ["short_face"])
    assert [report["counts"][name] for name in ("faces", "lines", "points")] == [6, 1, 1]
    assert error_of(tool, obj() + "f 1 9\n")["code"] == "bad_index"
    assert error_of(tool, obj() + "f 1 2")["line"] == 15
    assert error_of(tool, obj(faces=[quad[:2] for quad in QUADS]))["line"] == 9


@pytest.mark.parametrize("junk", [b"x", b"\x1f", b"\x1fx", b"\n\n", b"signature" * 99_999], ids=len)
def test_bytes_after_a_gzip_stream_are_a_warning(tool, junk):
    report = piped(tool, gzip.compress(obj().encode()) + junk)
    assert_box(report, ["trailing_bytes"])
    assert report["warnings"][0]["message"].startswith(f"{len(junk)} bytes")
    assert error_of(tool, gzip.compress(obj().encode()) + b"\x1f\x8b\x08")["code"] == "truncated"


def test_pipes_that_do_not_block(tool):
    (tool_reads, we_write), (we_read, tool_writes) = os.pipe(), os.pipe()
    os.set_blocking(tool_reads, False)
    os.set_blocking(tool_writes, False)
    fcntl.fcntl(tool_writes, fcntl.F_SETPIPE_SZ, 4096)
    content = obj() + "".join(f"g {name}\nf 1 2 3\n" for name in range(200))
    with subprocess.Popen([tool.path, "stats", "-", "--by", "group"], stdin=tool_reads, stdout=tool_writes):
        os.close(tool_writes)
        time.sleep(0.2)
        with open(we_write, "w") as pipe:
            pipe.write(content)
        time.sleep(0.2)
        with open(we_read, "rb") as pipe:
            assert pipe.read() == tool.run("stats", "-", "--by", "group", input=content.encode()).stdout


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.obj", b"ISO-10303-21;\nHEADER;\n", "STEP"),
        ("a", b"ISO-10303-21;\nFILE_SCHEMA(('IFC4'));\n", "IFC"),
        ("a", b" " * 72 + b"S      1\n", "IGES"),
        ("a", b'#usda 1.0\ndef Mesh "a" {}\n', "USD"),
        ("a.USDZ", b"PK\3\4\0\0", "USD"),
        ("a", gzip.compress(b"BLENDER-v300\0\0"), "Blender"),
        ("a.stl", b"PXR-USDC" + bytes(200), "USD"),
        ("a.scad", b"cube(1);\n", "OpenSCAD"),
        ("a.3ds", b"MM\1\0" + bytes(130), "3ds Max"),
    ],
)
def test_other_formats_are_refused_by_name_with_a_way_out(tool, write, name, content, kind):
    error = tool.error(write(name, content))
    assert error["code"] == "unsupported"
    way_out = "they need meshgauge-cad" if kind in ("STEP", "IGES") else "export it "
    assert error["message"].startswith(f"{kind} files are not read; {way_out}")


def test_a_mesh_under_another_formats_name_is_read(tool, write):
    assert_box(tool.stats(write("a.fbx", obj())))
    assert_box(tool.stats(write("a.blend", stl(header=b"BLENDER"))))
    assert_box(tool.stats(write("a.stl", stl(header=b"BLENDER") + bytes(100))))
    assert_box(tool.stats(write("a.stl", stl(count=0, header=b"DRACO"))), ["wrong_count"])
