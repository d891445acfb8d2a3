"""`repair --unite` on files, and the boundary that `sdf` and `sample` share with it."""

import math
from pathlib import Path

import pytest
from arrays import load
from shapes import CORNERS, QUADS, boxes, obj

pytestmark = pytest.mark.usefixtures("own_folder")

# Each box is 2 x 3 x 4, and they share 1 x 2 x 3.
CROSSING = boxes((1, (0, 0, 0)), (1, (1, 1, 1)))
FLUSH = boxes((1, (0, 0, 0)), (1, (1, 0, 0)))
BURIED = boxes((1, (0, 0, 0)), (0.25, (0.75, 1, 1)))
OPEN = obj(faces=[quad for quad in QUADS if any(CORNERS[at][2] == 0 for at in quad)])


def rows(path, width):
    return list(zip(*[iter(load(path)[2])] * width, strict=True))


@pytest.mark.parametrize("form", ["obj", "stl", "ply", "glb", "3mf"])
@pytest.mark.parametrize(("text", "volume", "area"), [(CROSSING, 42, 82), (FLUSH, 36, 66), (BURIED, 24, 52)])
def test_only_the_boundary_is_left_and_a_second_run_changes_nothing(run, write, form, text, volume, area):
    write("a.obj", text.replace("f ", "o first\nf ", 1).replace("f 9 ", "o second\nf 9 ", 1))
    [record] = run(f"repair a.obj --unit m --unite -o b.{form}")
    after = record["after"]
    assert (after["volume"]["enclosed"], after["area"]["total"]) == pytest.approx((volume, area), rel=1e-12)
    assert (after["intersections"]["pairs"], record["unite"]["changed"]) == (0, True)
    assert record["area_removed"] == pytest.approx(1 - area / record["before"]["area"]["total"])
    [again] = run(f"repair b.{form} --unite -o c.{form}")
    assert (again["unite"]["changed"], again["after"]["fingerprint"]) == (False, after["fingerprint"])


def test_cut_faces_keep_their_uvs_and_materials_and_the_others_stay_polygons(run, write):
    corners = [*CORNERS, *((x + 1, y + 1, z + 1) for x, y, z in CORNERS)]
    text = obj(corners, []) + "".join(f"vt {x + 10 * y} {z}\n" for x, y, z in corners)
    for first, name in ((1, "one"), (9, "other")):
        text += f"usemtl {name}\n"
        text += "".join("f " + " ".join(f"{first + at}/{first + at}" for at in quad) + "\n" for quad in QUADS)
    write("a.obj", text)
    run("repair a.obj --unite -o b.obj")
    lines = [line.split() for line in Path("b.obj").read_text().splitlines() if line]
    positions, uvs = ([[*map(float, rest)] for kind, *rest in lines if kind == own] for own in ("v", "vt"))
    faces = [rest for kind, *rest in lines if kind == "f"]
    for vertex, uv in (map(int, corner.split("/")) for face in faces for corner in face):
        x, y, z = positions[vertex - 1]
        assert uvs[uv - 1] == pytest.approx([x + 10 * y, z])
    assert sum(len(face) == 4 for face in faces) == 6
    parts = run("stats b.obj --by material")[0]["parts"]
    assert {part["name"]: part["area"] for part in parts} == pytest.approx({"one": 41, "other": 41})


def test_a_sheet_through_a_body_becomes_part_of_it(run, write):
    sheet = [(-1, 1, 2), (3, 1, 2), (3, 2, 2), (-1, 2, 2)]
    write("a.obj", obj([*CORNERS, *sheet], [*QUADS, (8, 9, 10, 11)]))
    [record] = run("repair a.obj --unite --thickness 0.125 -o b.stl")
    assert record["after"]["volume"]["enclosed"] == pytest.approx(24 + 2 * 0.125)
    assert record["after"]["solid"]["bodies"] == 1


@pytest.mark.parametrize("thickness", [0, 0.125])
def test_the_record_tells_of_a_membrane_that_is_thickened(run, write, thickness):
    # A cavity of 0.5 x 0.75 x 1 reaches the top of the box.
    cavity = [(0.5 + x / 4, 1 + y / 4, 3 + z / 4) for x, y, z in CORNERS]
    write("a.obj", obj([*CORNERS, *cavity], [*QUADS, *([8 + at for at in quad[::-1]] for quad in QUADS)]))
    option = f"--thickness {thickness}" if thickness else "--sheets drop"
    [record] = run(f"repair a.obj --unite {option} -o b.obj")
    before, after = record["before"], record["after"]
    assert after["volume"]["signed"] == pytest.approx(24 - 0.375 * (1 - thickness))
    assert (record["changes"]["sheets"] > 0, record["area_added"] > 0) == (thickness > 0, thickness > 0)
    assert after["area"]["total"] == pytest.approx(
        before["area"]["total"] * (1 - record["area_removed"] + record["area_added"])
    )


def test_a_small_part_that_is_joined_to_a_body_is_no_debris(run, write):
    write("a.obj", boxes((1, (0, 0, 0)), (0.1, (1.9, 1, 1)), (0.1, (5, 0, 0))))
    [record] = run("repair a.obj --unite --min-body 1% -o b.obj")
    assert record["after"]["volume"]["enclosed"] == pytest.approx(24 + 0.012)
    assert record["changes"]["small_bodies"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o a.obj", "buried"),
        ("-o b.obj --sheets keep", "closed solid"),
        ("-o b.obj --remesh 9", "excludes"),
        ("-o b.obj --max-hole 9", "excludes"),
    ],
)
def test_what_cannot_be_done_is_refused(tool, write, options, cause):
    write("a.obj", CROSSING)
    done = tool.run("repair", "a.obj", "--unite", *options.split(), status=2)
    assert cause in (done.stdout + done.stderr).decode()
    assert Path("a.obj").read_text() == CROSSING


@pytest.mark.parametrize(
    ("text", "point", "sdf", "distance"),
    [
        (FLUSH, "1.05,1.5,2", -1.05, 0.05),
        (CROSSING, "1.5,2.5,2.5", -math.sqrt(0.5), 0.5),
        (boxes((1, (0, 0, 0)), (1, (2 + 1e-7, 0, 0))), "1.9,1.5,2", -1.5, 0.1),
        (boxes((1, (0, 0, 0)), (1, (2.001, 0, 0))), "1.9,1.5,2", -0.1, 0.1),
        (BURIED, "1,1.25,1", -1, 0),
        (OPEN, "1,1.5,3.75", -0.25, 1),
    ],
)
def test_sdf_is_to_the_boundary_and_distance_to_any_triangle(run, write, text, point, sdf, distance):
    write("a.obj", text)
    write("p.csv", f"x,y,z\n{point}\n")
    for fields, expected in (("sdf", [sdf]), ("sdf,distance", [sdf, distance])):
        run(f"query a.obj p.csv --field {fields} -o out.npy")
        assert load("out.npy")[2] == pytest.approx(expected)


def test_points_near_the_surface_are_near_the_boundary(run, write):
    write("a.obj", FLUSH)
    run("sample a.obj -n 500 --space near --sigma 1e-6 -o out.npy")
    for x, y, z in rows("out.npy", 3):
        assert min(x, 3 - x, y, 3 - y, z, 4 - z) == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize(
    ("other", "point", "sdf"),
    [
        ((0.5, (2 + 1e-7, 0.75, 1)), "1.9,1.5,2", math.hypot(0.1, 0.75)),
        ((1, (2 + 1e-7, 1, 1)), "1.9,2,2.5", 1),
    ],
)
def test_a_face_is_no_boundary_where_part_of_it_lies_across_a_hairline_gap(run, write, other, point, sdf):
    write("a.obj", boxes((1, (0, 0, 0)), other))
    write("p.csv", f"x,y,z\n{point}\n")
    run("query a.obj p.csv --field sdf -o out.npy")
    assert load("out.npy")[2] == pytest.approx([-sdf], abs=1e-4)
