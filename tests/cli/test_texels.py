"""The section `texels`."""

import pytest
from images import png
from shapes import obj

pytestmark = pytest.mark.usefixtures("own_folder")


def texels(tool, write, *charts, mapping="map_Kd t.png"):
    """Each chart is a 2 x 2 square beside the one before, with the UV rectangle (u, v, width, height)."""
    write("t.png", png(64))
    write("a.mtl", f"newmtl m\n{mapping}\n")
    text = "mtllib a.mtl\nusemtl m\n"
    for number, (u, v, width, height) in enumerate(charts):
        for x, y in ((0, 0), (1, 0), (1, 1), (0, 1)):
            text += f"v {2 * (x + number)} {2 * y} 0\nvt {u + x * width} {v + y * height}\n"
        text += "f -4/-4 -3/-3 -2/-2 -1/-1\n"
    return tool.stats(write("a.obj", text), "--with", "texels")["texels"]


@pytest.mark.parametrize(
    ("charts", "count", "coverage", "overlap"),
    [
        ([(0, 0, 1, 1)], 1, 1, 0),
        ([(0, 0, 0.5, 0.5), (0.5, 0, 0.5, 0.5)], 1, 0.5, 0),
        ([(0, 0, 0.5, 0.5), (0.5, 0.5, 0.5, 0.5)], 2, 0.5, 0),
        ([(0, 0, 0.5, 0.5), (0.25, 0, 0.5, 0.5)], 2, 0.375, 0.5),
        ([(0, 0, 0.5, 0.5), (0.5, 0, -0.5, 0.5)], 1, 0.25, 1),
        ([(-3.25, 7.75, 0.5, 0.5)], 1, 0.25, 0),
        ([(0, 0, 5000, 5000)], 1, 1, 1),
    ],
)
def test_charts_coverage_and_overlap(tool, write, charts, count, coverage, overlap):
    section = texels(tool, write, *charts)
    assert (section["charts"], section["coverage"], section["overlap"]) == (count, coverage, overlap)


def test_density_follows_the_image_and_its_transform(tool, write):
    density = texels(tool, write, (0, 0, 1, 1), (0, 0, 0.25, 0.25))["density"]
    assert [density[key] for key in ("min", "mean", "max")] == pytest.approx([8, 20, 32])
    assert texels(tool, write, (0, 0, 1, 1), mapping="map_Kd -s 3 3 1 t.png")["density"][
        "max"
    ] == pytest.approx(96)


def test_what_is_unknown_is_null(tool, write):
    section = texels(tool, write, (0, 0, 0.5, 1), mapping="Kd 1 0 0")
    assert (section["density"]["mean"], section["coverage"]) == (None, 0.5)
    assert tool.stats(write("bare.obj", obj()), "--with", "texels")["texels"] is None
