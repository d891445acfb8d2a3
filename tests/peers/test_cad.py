"""STEP and IGES through the real meshgauge-cad, against formulas."""

import gzip
import json
import re
import subprocess
from math import pi
from pathlib import Path

import meshgauge
import numpy as np
import pytest
import trimesh
from pytest import approx

PLATE = 4000 - 80 * pi, 2200 - 32 * pi + 40 * pi
TORUS = 2 * pi**2 * 10 * 9, 4 * pi**2 * 10 * 3


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cad")
    subprocess.run(["bazel-bin/tests/cad_oracle", "make", folder], check=True)
    return folder


@pytest.mark.parametrize(
    ("name", "volume", "area"),
    [
        ("plate.step", *PLATE),
        ("plate.igs", *PLATE),
        ("sphere.step", 4000 * pi / 3, 400 * pi),
        ("torus.step", *TORUS),
        ("splines.step", *TORUS),
        ("cone.step", 100 * pi, 90 * pi),
        ("needle.step", 100 * pi, pi * (1 + 90001**0.5)),
        ("liner.step", 500 * (20.4**2 - 100 * pi), 2 * (20.4**2 - 100 * pi) + 500 * (81.6 + 20 * pi)),
        ("tessellated.step", 36, 54 + 18 * 3**0.5),
        ("wire.step", 250 * pi, 1000.5 * pi),
        ("assembly.step", 4000 + 160 * pi, 2200 + 192 * pi),
    ],
)
def test_a_solid_is_watertight_and_near_its_exact_size(tool, parts, name, volume, area):
    report = tool.stats(parts / name)
    assert report["topology"]["watertight"] and report["topology"]["oriented"] and report["warnings"] == []
    assert (report["volume"]["signed"], report["area"]["total"]) == approx((volume, area), rel=0.005)
    assert (report["file"]["format"], report["file"]["unit"]) == (
        "iges" if name.endswith("igs") else "step",
        0.001,
    )


@pytest.mark.parametrize(
    ("option", "limit"), [("0.02%", 2e-4 * np.linalg.norm([26, 26, 6])), ("0.003", 0.003)]
)
@pytest.mark.parametrize("name", ["torus.step", "splines.step"])
def test_no_triangle_strays_farther_than_asked(parts, name, option, limit):
    x, y, z = meshgauge.load(parts / name, tessellation=option).sample(100_000)["points"].T
    assert limit / 10 < np.abs(np.hypot(np.hypot(x, y) - 10, z) - 3).max() <= limit


def test_the_files_own_unit_stays(tool, parts):
    report = tool.stats(parts / "inches.step")
    assert (report["file"]["unit"], report["bounds"]["size"]) == (0.0254, approx([1, 2, 3]))


def test_an_assembly_keeps_instances_names_and_colours(tool, parts, tmp_path):
    def triangles_by(kind):
        return {
            each["name"]: each["triangles"]
            for each in tool.stats(parts / "assembly.step", "--by", kind)["parts"]
        }

    peg = triangles_by("group")["arm"]
    assert triangles_by("object") == {"plate": 12, "Dübel": 4 * peg}
    assert triangles_by("material") == {None: 10, "#0000ff": 2, "#cc3333": 3 * peg, "#00ff00": peg}
    tool.run("convert", parts / "assembly.step", "-o", tmp_path / "a.glb")
    scene = trimesh.load(tmp_path / "a.glb")
    assert scene.extents == approx([0.053, 0.02, 0.015])
    content = (tmp_path / "a.glb").read_bytes()
    nodes = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["nodes"]
    meshes = [node["mesh"] for node in nodes if "mesh" in node]
    assert len(meshes) > len(set(meshes))


def test_a_lost_face_is_never_silent(tool, parts, write):
    text = (parts / "plate.step").read_text()
    face, surface = re.findall(r"(#\d+) = ADVANCED_FACE\('',\([^)]*\),(#\d+)", text)[0]
    spoiled = re.sub(rf"{surface} = PLANE\('',#\d+\)", f"{surface} = SURFACE('')", text)
    [warning] = tool.stats(write("a.step", spoiled))["warnings"]
    assert warning["code"] == "missing_faces" and face in warning["message"]


@pytest.mark.parametrize(
    ("name", "change", "code"),
    [
        ("plate.step", lambda text: text[:5000], "truncated"),
        ("plate.igs", lambda text: text[:5000], "truncated"),
        ("plate.step", lambda text: re.sub(r"#\d+ = CARTESIAN_POINT.*\n", "", text, count=5), "corrupt"),
        ("plate.step", lambda text: re.sub(r"#(?![12] )\d+ =[^;]*;\n", "", text), "empty"),
        ("apart.step", lambda text: text, "unsupported"),
    ],
)
def test_a_damaged_or_partial_file_is_refused(tool, parts, write, name, change, code):
    assert tool.error(write(name, change((parts / name).read_text())))["code"] == code


def test_a_pipe_compression_and_crlf_change_nothing(tool, parts):
    content = (parts / "plate.step").read_bytes()
    expected = tool.stats(parts / "plate.step")["area"]
    for each in (gzip.compress(content), b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")):
        assert tool.stats("-", input=each)["area"] == expected


def test_a_folder_gives_the_same_bytes_at_any_count_of_threads(tool, parts):
    outputs = {tool.run("stats", parts, "--threads", count, status=2).stdout for count in "14"}
    assert len(outputs) == 1
    found = {Path(json.loads(line)["file"]["path"]).name for line in outputs.pop().splitlines()}
    assert found == {path.name for path in parts.iterdir()}
