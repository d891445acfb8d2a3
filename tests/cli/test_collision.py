"""`collision`. tests/peers holds its guarantees against other libraries."""

import json
import math
from pathlib import Path

import pytest
from pytest import approx
from shapes import CORNERS, QUADS, boxes_at, obj, posed, torus

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.fixture
def collision(tool, write):
    return lambda text, *options: json.loads(
        tool.run("collision", write("in.obj", text), "-o", "out.obj", *options).stdout
    )


def test_a_convex_solid_is_its_own_part(tool, collision):
    record = collision(obj())
    assert (record["parts"], record["volume_ratio"]) == (1, approx(1))
    assert record["max_distance"] < 1e-3
    tool.run("diff", "in.obj", "out.obj", "--max-distance", "1e-9")


def test_three_bars_in_a_u_give_three_parts(collision):
    record = collision(
        boxes_at(
            *[(0, 3 * step, 0) for step in range(3)],
            (2, 0, 0),
            (4, 0, 0),
            *[(6, 3 * step, 0) for step in range(3)],
        )
    )
    assert (record["parts"], record["volume_ratio"]) == (3, approx(1, abs=0.01))


def test_a_box_turns_with_the_mesh(collision):
    assert collision(obj(posed(CORNERS, 1)), "--shape", "box")["volume_ratio"] == approx(1, abs=1e-4)


def test_the_bound_of_a_hull_is_true_and_near(collision):
    record = collision(boxes_at((0, 0, 0), (8, 0, 0)), "--shape", "hull")
    assert record["volume_ratio"] == approx(2.5)
    assert 3 <= record["max_distance"] < 3.5


def test_max_parts_wins_and_says_so(collision):
    loose, tight = (
        collision(obj(*torus(32, 16)), "--max-distance", "0.5%", "--max-parts", count) for count in ("3", "8")
    )
    assert (loose["parts"], tight["parts"]) == (3, 8)
    assert tight["max_distance"] < loose["max_distance"] / 2
    assert [each["code"] for each in tight["warnings"]] == ["target_not_reached"]


@pytest.mark.parametrize("most", [8, 20, 64])
def test_each_part_is_a_convex_solid_with_few_vertices(tool, write, most):
    line = f"collision {write('in.obj', obj(*torus(32, 16)))} -o parts/ --output-format stl --split --max-vertices {most}"
    record = json.loads(tool.run(*line.split()).stdout)
    reports = tool.records("parts", "--with", "hull")
    assert len(reports) == record["parts"] == len(record["output"]["files"]) > 3
    for report in reports:
        assert report["topology"]["watertight"] and report["counts"]["vertices"] <= most
        assert report["volume"]["signed"] == approx(report["hull"]["volume"], rel=1e-9)


def test_a_sheet_gets_a_body_and_an_open_box_is_filled(tool, collision):
    record = collision(obj(faces=QUADS[:1]))
    assert (record["parts"], record["volume_ratio"]) == (1, None)
    assert 0 < tool.stats("out.obj")["volume"]["signed"] < 0.1
    assert collision(obj(faces=QUADS[1:]))["parts"] == 1


def test_map_coordinates_cost_nothing(collision):
    record = collision(boxes_at((5e6, 4e6, 0), (5e6 + 8, 4e6, 0)))
    assert (record["parts"], record["volume_ratio"]) == (2, approx(1, abs=1e-4))
    assert record["max_distance"] <= 0.02 * math.hypot(10, 3, 4)


def test_the_bytes_do_not_depend_on_threads(collision):
    assert (
        len(
            {
                (str(collision(obj(*torus(32, 16)), "--threads", count)), Path("out.obj").read_bytes())
                for count in "137"
            }
        )
        == 1
    )


def test_it_refuses_a_cloud_and_its_own_input(tool, write):
    assert (
        b"no surface"
        in tool.run("collision", write("cloud.obj", obj(faces=[])), "-o", "out.obj", status=2).stdout
    )
    tool.run("collision", write("in.obj", obj()), "-o", "in.obj", status=2)
    assert Path("in.obj").read_text() == obj()
