"""A triangle without area, far from the surface, changes nothing that goes by the surface's size."""

import json
import math
from pathlib import Path

import pytest
from shapes import CORNERS, boxes, obj

pytestmark = pytest.mark.usefixtures("own_folder")

STRAYS = {
    "collapsed": "v 1e4 0 -1e4\nf -1 -1 -1\n",
    "collinear": "v 1e4 0 -1e4\nv 2e4 0 -2e4\nv 3e4 0 -3e4\nf -3 -2 -1\n",
    "attached": "v 1e4 0 -1e4\nf 1 -1 1\n",
}


@pytest.fixture(params=STRAYS.values(), ids=STRAYS)
def stray(request):
    return request.param


def test_the_box_the_hull_and_the_bed(tool, write, stray):
    report = tool.stats(write("a.obj", obj() + stray), "--with", "all")
    assert report["bounds"]["surface"]["size"] == [2, 3, 4]
    assert report["bounds"]["max"][0] >= 1e4
    assert report["hull"]["volume"] == pytest.approx(24)
    assert report["solid"]["gap"] == pytest.approx(1e-6 * math.hypot(2, 3, 4))
    assert report["solid"]["volume"] == pytest.approx(24)
    assert [report["overhang"][name] for name in ("height", "bed_area", "area")] == pytest.approx([4, 6, 0])
    arguments = ["a.obj", "--unit", "mm", "--bed", "5x5x5", "--format", "json"]
    assert json.loads(tool.run("inspect", *arguments).stdout)["bed"]["fits_as_it_stands"]


def test_overlaps_are_sampled_where_the_surface_is(tool, write, stray):
    solid = tool.stats(write("a.obj", boxes((1, (0, 0, 0)), (1, (1, 1, 1))) + stray), "--only", "solid")[
        "solid"
    ]
    assert abs(solid["volume"] - 42) <= solid["error"] <= 0.42


def test_a_percentage_of_diff(tool, write, stray):
    taller = obj([(x, y, 1.5 * z) for x, y, z in CORNERS])
    paths = write("a.obj", obj() + stray), write("b.obj", taller + stray)
    record = json.loads(tool.run("diff", *paths, "--max-distance", "0.1%", status=1).stdout)
    assert record["max_distance"] == pytest.approx(1e-3 * math.hypot(2, 3, 4))
    assert record["hausdorff"]["lower"] == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize(("kind", "size"), [("box", 4), ("sphere", math.hypot(1, 1.5, 2))])
def test_normalizing(tool, write, stray, kind, size):
    def distances(text):
        arguments = ["-n", "50", "--space", "box", "--field", "sdf", "--normalize", kind, "-o", "a.csv"]
        record = json.loads(tool.run("sample", write("a.obj", text), *arguments).stdout)
        assert record["transform"] == {"center": [1, 1.5, 2], "scale": pytest.approx(1 / size)}
        return [float(line.split(",")[3]) for line in Path("a.csv").read_text().splitlines()[1:]]

    assert distances(obj() + stray) == pytest.approx(distances(obj()), abs=1e-9)


def test_a_picture_and_a_remeshing(tool, write, stray):
    def facts(text):
        path = write("a.obj", text)
        picture = json.loads(tool.run("render", path, "--size", "64", "-o", "a.png").stdout)
        remeshed = json.loads(tool.run("repair", path, "--remesh", "16", "-o", "b.obj").stdout)
        return [
            *picture["camera"]["right"],
            remeshed["remesh"]["cell"],
            remeshed["after"]["volume"]["signed"],
        ]

    assert facts(obj() + stray) == pytest.approx(facts(obj()))
