"""A repair replaces its input only with a result that passed its check and lost nothing."""

import os
import struct
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, boxes, obj

pytestmark = pytest.mark.usefixtures("own_folder")

OPEN_BOX = obj(faces=QUADS[1:])
LEAF = "o leaf\nv 5 0 0\nv 6 0 0\nv 6 1 0\nf -3 -2 -1\n"


def refusal(tool, path, *arguments):
    before = Path(path).read_bytes()
    message = tool.run("repair", *(arguments or (path, "-o", path)), status=2).stderr.decode()
    assert Path(path).read_bytes() == before
    return message


@pytest.mark.parametrize(
    "text", [OPEN_BOX, obj(faces=[QUADS[0][::-1], *QUADS[1:]]), obj(faces=[q[::-1] for q in QUADS])]
)
@pytest.mark.parametrize("arguments", ["in/a.obj -o in/a.obj", "in -o in", "in/ -o ./in/../in"])
def test_a_sound_result_replaces_it(tool, write, text, arguments):
    write("in/a.obj", text)
    tool.run("repair", *arguments.split())
    assert_box(tool.stats("in/a.obj"))
    assert os.listdir("in") == ["a.obj"]


def test_a_sheet_is_not_dropped(tool, write):
    path = write("a.obj", "o trunk\n" + obj() + LEAF)
    assert "1 sheet" in refusal(tool, path, path, "-o", path, "--sheets", "drop")
    tool.run("repair", path, "-o", path)
    assert tool.stats(path, "--by", "object")["parts"][1]["area"] == pytest.approx(1, rel=0.05)


def test_an_object_is_not_dropped(tool, write):
    copy = "o copy\n" + "".join(line + "\n" for line in obj().splitlines() if line.startswith("f"))
    assert "the object 'copy'" in refusal(tool, write("a.obj", "o first\n" + obj() + copy))


def test_a_small_body_is_not_dropped(tool, write):
    path = write("a.obj", boxes((1, (0, 0, 0)), (0.1, (5, 0, 0))))
    assert "1 small body" in refusal(tool, path, path, "-o", path, "--min-body", "1%")


def test_a_sink_gets_no_lid(tool, write):
    sink = obj(faces=[quad[::-1] for quad in (QUADS[0], *QUADS[2:])])
    tool.run("repair", write("a.obj", sink), "-o", "a.obj")
    assert tool.stats("a.obj")["area"]["total"] == pytest.approx(2 * 46, rel=0.01)


def test_a_result_that_is_still_open_replaces_nothing(tool, write):
    path = write("a.obj", obj(faces=[QUADS[1][::-1], *QUADS[2:]]))
    assert "isn't a closed" in refusal(tool, path, path, "-o", path, "--max-hole", "3")


def test_coarse_floats_deform_nothing(tool, write):
    facets = [
        struct.pack(
            "<12fH",
            0,
            0,
            0,
            *(x + by for index in each for x, by in zip(CORNERS[index], offset, strict=True)),
            0,
        )
        for offset in ((5e5, 5e6, 0), (5e5 + 2, 5e6 + 3, 0))
        for each in TRIANGLES
    ]
    assert "its precision" in refusal(
        tool, write("site.stl", bytes(80) + struct.pack("<I", 24) + b"".join(facets))
    )
    # A GLB counts from an origin of its own, so there the bodies need hardly draw back.
    tool.run("repair", "site.stl", "--unit", "m", "-o", "site.glb", "--strict")
    assert tool.stats("site.glb")["volume"]["enclosed"] == pytest.approx(48, rel=1e-4)


@pytest.mark.parametrize(
    ("link", "target", "arguments"),
    [
        ("out/sub/a.obj", "../../in/sub/a.obj", "in -o out"),
        ("out/sub", "../in/sub", "in -o out"),
        ("out", "in", "in -o out"),
        ("b.obj", "in/sub/a.obj", "in/sub/a.obj -o b.obj"),
    ],
)
def test_a_link_is_no_way_to_replace_it(tool, write, link, target, arguments):
    path = write("in/sub/a.obj", OPEN_BOX)
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(target, link)
    assert "the input" in refusal(tool, path, *arguments.split())


def test_comments_after_data_are_not_dropped(tool, write):
    assert "comments" in refusal(tool, write("a.obj", OPEN_BOX.replace("\n", " # origin\n", 1)))


def test_an_off_keeps_its_comments(tool, write):
    tool.run("convert", write("a.obj", OPEN_BOX), "-o", "a.off")
    write("a.off", Path("a.off").read_text().replace("\n", "\n# CC-BY\n", 1) + "# The end\n")
    tool.run("repair", "a.off", "-o", "a.off")
    assert Path("a.off").read_text().startswith("OFF\n# CC-BY\n# The end\n")
    assert_box(tool.stats("a.off"))


def test_the_tags_of_facets_are_not_dropped(tool, write):
    def open_box(tags):
        facets = [
            struct.pack("<12fH", 0, 0, 0, *(x for index in each for x in CORNERS[index]), tag)
            for each, tag in zip(TRIANGLES[1:], tags, strict=True)
        ]
        return write("a.stl", bytes(80) + struct.pack("<I", 11) + b"".join(facets))

    assert "its facets' attributes" in refusal(tool, open_box(range(11)))
    # Some exporters fill them all with spaces, which says nothing.
    tool.run("repair", open_box([0x2020] * 11), "-o", "a.stl")
    assert_box(tool.stats("a.stl"))
