"""Runs convert, on meshes that have something to lose."""

import json
from pathlib import Path

from shapes import CORNERS, boxes
from writers import faces, ply, vertices

RGB = ["uchar red", "uchar green", "uchar blue"]
COLOURS = [(30 * index, 255 - 20 * index, 7) for index in range(8)]
PAINTED = ply(
    "ascii",
    (
        "vertex",
        vertices()[1] + RGB,
        [(*corner, *colour) for corner, colour in zip(CORNERS, COLOURS, strict=True)],
    ),
    faces(),
)
MTL = "newmtl lamp\nKd 1 0.5 0.25\nKe 7 0.7 0\nnewmtl glass\nKd 0 0 1\nd 0.5\nmap_Kd maps/glass.png\n"


def records(tool, *arguments, **options):
    return [json.loads(line) for line in tool.run("convert", *arguments, **options).stdout.splitlines()]


def convert(tool, source, form, *arguments, name="out"):
    """Returns the output's path, and the warnings' messages by code, but for that about a GLB's unit."""
    extension, *flags = form.split()
    [record] = records(tool, source, "-o", f"{name}.{extension}", *flags, *arguments)
    messages = {each["code"]: each["message"] for each in record["warnings"]}
    if extension == "glb" and "unit" not in record["file"]:
        del messages["unit_assumed"]
    return Path(record["output"]["path"]), messages


def two_named_boxes(write, first="lid", second="base"):
    lines = boxes((1, (0, 0, 0)), (2, (5, 0, 0))).splitlines(keepends=True)
    write("parts.mtl", MTL)
    return write(
        "parts.obj",
        "".join(["mtllib parts.mtl\n", *lines[:16], f"o {first}\ng a\nusemtl lamp\n", *lines[16:22]])
        + "".join([f"o {second}\ng b\nusemtl glass\n", *lines[22:]]),
    )
