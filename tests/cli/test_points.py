"""The files and records of sample, query and grid. Their numbers are tested with the algorithms."""

import gzip
import os
import shutil
import struct
from pathlib import Path

import pytest
from arrays import load, npy
from disk import FAILING_DISK, contents
from shapes import CORNERS, QUADS, boxes, obj, words

pytestmark = pytest.mark.usefixtures("own_folder")
POINTS = [(1, 1.5, 2), (1, 1.5, 6.5), (-3, -4, 2), (2, 3, 4)]
FLAT = [value for point in POINTS for value in point]
DISTANCES = [-1, 2.5, 5, 0]


def table(header, separator=",", end="\n", extra=""):
    return header + "".join(extra + separator.join(map(str, point)) + end for point in POINTS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.npy", npy(FLAT, (4, 3))),
        ("p.npy", npy(FLAT, (4, 3), ">f4")),
        ("p.npy", npy(FLAT, (4, 3), "<f2")),
        ("p.npy", npy([point[axis] for axis in range(3) for point in POINTS], (4, 3), by_column=True)),
        ("p.npy.gz", gzip.compress(npy(FLAT, (4, 3)))),
        ("p.csv", table("x,y,z\n")),
        ("P.CSV", table('\ufeff"name","X","Y","Z"\r\n', end="\r\n", extra='"a, b",') + ",,,\r\n"),
        ("p.csv", table("x;y;z\r", ";", "\r").replace(".", ",")),
        ("p.csv", table("# made by hand\n# x, y, z\n", ", ")),
        ("p.csv", table('"Points:0","Points:1","Points:2"\n')),
        ("p.csv", table("X (mm),Y (mm),Z [mm]\n")),
        ("p.txt", table("//X Y Z\n", "  ")),
        ("p.tsv", table("", "\t").encode("utf-16")),
        ("p.xyz", table("", " ").rstrip()),
        ("p.csv", "z,x,y\n" + "".join(f"{z},{x},{y}\n" for x, y, z in POINTS)),
        ("p.obj", obj(POINTS, [])),
        ("no-extension", obj(POINTS, [])),
        (
            "p.ply",
            table(
                "ply\nformat ascii 1.0\nelement vertex 4\n"
                + "".join(f"property float {axis}\n" for axis in "xyz")
                + "end_header\n",
                " ",
            ),
        ),
    ],
    ids=lambda value: value if len(value) < 13 else "",
)
def test_points_as_people_save_them(run, write, name, content):
    write(name, content)
    run(f"query box.obj {name} -o out.npy")
    assert load("out.npy") == ("f8", (4,), DISTANCES)
    run("query box.obj - -o piped.npy", input=Path(name).read_bytes())
    assert load("piped.npy") == load("out.npy")


@pytest.mark.parametrize(
    ("name", "content", "code", "words_", "line"),
    [
        ("p.npy", npy([0, 0, 0, 1, float("nan"), 1], (2, 3)), "bad_number", "point 1", None),
        ("p.npy", npy(FLAT, (3, 4)), "unsupported", "(3, 4), but points need (N, 3); transpose it", None),
        ("p.npy", npy(FLAT, (12,)), "unsupported", "(12,)", None),
        ("p.npy", npy(FLAT, (2, 3), "<c16"), "unsupported", "'<c16'", None),
        ("p.npy", npy(FLAT, (4, 3))[:-1], "truncated", "4 points", None),
        ("p.npy", npy([], (10**18, 3)), "limit", "points", None),
        ("p.npy", b"\x93NUMPY\1", "truncated", "header", None),
        ("p.csv", "x,y,z\n1,2,3\n1,inf,3\n", "bad_number", "inf", 3),
        ("p.csv", "x,y,z\n1,,3\n", "bad_number", "not a number", 2),
        ("p.csv", "x,y,z\n1,5,2,5,3,5\n", "short_line", "6 values", 2),
        ("p.csv", "0,1,2\n0.5,1.0,2.0\n", "syntax", "pandas", 1),
        ("p.csv", "id,x,y,z\n# a note\n#1,0,0,0\n", "syntax", "like a comment", 3),
        ("p.csv", "0,1,2,3\n", "syntax", "names the columns", 1),
        ("p.csv", "x;y;z\n1,234;2.5;3\n", "bad_number", "decimal mark", 2),
        (
            "p.ply",
            "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\nnan 0 0\n1 1 1\n",
            "bad_number",
            "1 of the points",
            None,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 13 else "",
)
def test_bad_points_are_named_and_nothing_is_written(run, write, name, content, code, words_, line):
    write(name, content)
    [record] = run(f"query box.obj {name} -o out.npy", status=2)
    assert (record["file"]["path"], record["error"]["code"], record["error"]["line"]) == (name, code, line)
    assert words_ in record["error"]["message"]
    assert not Path("out.npy").exists()


def test_each_format_has_the_fields_in_their_order(run, write):
    write("p.npy", npy(FLAT[:9], (3, 3)))
    fields = "--field inside,closest --field triangle,distance"
    [record] = run(f"query box.obj p.npy {fields} -o out.csv")
    assert record["output"]["columns"] == ["inside", "cx", "cy", "cz", "triangle", "distance"]
    rows = Path("out.csv").read_text().splitlines()[1:]
    assert rows[1] == "0,1,1.5,4,2,2.5"
    matrix = [float(cell) for row in rows for cell in row.split(",")]
    run(f"query box.obj p.npy {fields} -o out.npy --dtype float32")
    assert load("out.npy") == ("f4", (3, 6), matrix)
    run(f"query box.obj p.npy {fields} -o out.npz --dtype float32")
    arrays = load("out.npz")
    assert {name: array[:2] for name, array in arrays.items()} == {
        "inside": ("b1", (3,)),
        "closest": ("f4", (3, 3)),
        "triangle": ("i4", (3,)),
        "distance": ("f4", (3,)),
    }
    assert (arrays["inside"][2], arrays["distance"][2]) == ([True, False, False], [1, 2.5, 5])


def test_no_points_and_repeated_ones_keep_their_rows(run, write):
    write("none.csv", "x,y,z\n")
    run("query box.obj none.csv -o out.npz")
    assert load("out.npz") == {"sdf": ("f8", (0,), [])}
    write("twice.obj", obj([POINTS[0]] * 2, []))
    run("query box.obj twice.obj --weld -o out.npy")
    assert load("out.npy")[2] == [-1, -1]


def test_a_grid_is_indexed_by_x_y_z_from_its_origin(run):
    [record] = run("grid box.obj -n 8 --padding 0 --field inside -o out.npy")
    assert (record["origin"], record["spacing"], record["closed"]) == ([-0.75, -0.25, 0.25], [0.5] * 3, True)
    cells = range(8)
    assert load("out.npy") == (
        "b1",
        (8, 8, 8),
        [2 <= x < 6 and 1 <= y < 7 for x in cells for y in cells for _ in cells],
    )
    [record] = run("grid box.obj -n 11 --field sdf,closest --normalize box -o out.npz")
    arrays = load("out.npz")
    assert record["transform"] == {"center": [1, 1.5, 2], "scale": 0.25}
    assert (arrays["center"][2], arrays["scale"], arrays["origin"][2]) == (
        [1, 1.5, 2],
        ("f8", (), [0.25]),
        record["origin"],
    )
    assert record["origin"] + record["spacing"] == pytest.approx([-0.5] * 3 + [0.1] * 3)
    assert arrays["closest"][1] == (11, 11, 11, 3)
    assert min(arrays["sdf"][2]) == pytest.approx(-0.25)


def test_a_grid_is_never_in_memory_whole(run):
    run("grid box.obj -n 220 --field closest,distance --threads 2 -o out.npz", memory=330 << 20)
    assert Path("out.npz").stat().st_size > 220**3 * 32 > 320 << 20


def test_samples_can_be_queried_and_give_their_own_fields(run):
    run("sample box.obj -n 50 --space near --field sdf --normalize sphere -o near.npz")
    run("query box.obj near.npz --normalize sphere -o again.npy")
    assert load("again.npy") == load("near.npz")["sdf"]


def test_colours_come_from_vertices_or_materials(run, write, tool):
    write("ramp.obj", "".join(f"v {words(each)} {each[0] / 2} 0 1\n" for each in CORNERS) + obj([], QUADS))
    run("sample ramp.obj -n 20 --field color -o out.npz")
    arrays = load("out.npz")
    assert arrays["color"][2] == pytest.approx(
        [value for x in arrays["points"][2][::3] for value in (x / 2, 0, 1)], abs=1e-6
    )
    write("two.mtl", "newmtl blue\nKd 0 0 1\n")
    write("two.obj", "mtllib two.mtl\nusemtl blue\n" + obj())
    run("sample two.obj -n 1 --space box --field color -o out.ply")
    assert Path("out.ply").read_bytes().endswith(struct.pack("3B", 0, 0, 255))
    assert (
        b"all points are white"
        in tool.run(*["sample", "box.obj", "-n", "1", "--field", "color", "-o", "out.npy"]).stderr
    )


def test_a_folder_becomes_a_folder_of_npz_files_resumably(run, write):
    write("in/a/one.obj", obj())
    write("in/two.obj", boxes((-2, (0, 0, 0))))
    write("in/sheet.obj", obj(faces=QUADS[:1]))
    line = "sample in -n 30 --space near --field sdf -o out --resume"
    records = run(line, status=2)
    assert [each.get("output", {}).get("path") for each in records] == ["out/a/one.npz", None, "out/two.npz"]
    assert "encloses nothing" in records[1]["error"]["message"]
    run("sample in/two.obj -n 30 --space near --field sdf -o alone.npz")
    assert Path("alone.npz").read_bytes() == Path("out/two.npz").read_bytes()
    Path("out/two.npz").unlink()
    assert ["skipped" in each for each in run(line, status=2)] == [True, False, False]
    run("grid in/a -n 2 -o grids --output-format npy")
    assert load("grids/one.npy")[1] == (2, 2, 2)


def test_single_precision_says_what_it_cannot_hold(run, write):
    write("map.obj", boxes((1, (4e6, 5e5, 0))))
    [record] = run("sample map.obj -n 1 --dtype float32 -o out.npy")
    assert [each["code"] for each in record["warnings"]] == ["precision_lost"]
    assert run("sample map.obj -n 1 --dtype float32 --normalize box -o out.npy")[0]["warnings"] == []
    assert (
        run("sample box.obj -n 1 --dtype float32 --scale 1e40 -o out.npy", status=2)[0]["error"]["code"]
        == "limit"
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sample box.obj -n 1 --sigma 1 -o out.npy", "--sigma applies only to --space near"),
        ("sample box.obj -n 1 --space near --padding 1 -o out.npy", "--padding applies only"),
        ("sample box.obj -n 1 --space box --weight emission -o out.npy", "--weight applies only"),
        ("sample box.obj -n 1 --dtype float32 -o out.csv", "--dtype applies only"),
        ("sample box.obj -n 5000000 --method farthest -o out.npy", "at most 4,000,000"),
        ("sample box.obj -n 1 --field sfd -o out.npy", "did you mean 'sdf'?"),
        ("grid box.obj -n 4097 -o out.npy", "4096"),
        ("grid box.obj -n 2 -o out.csv", "must end in .npy or .npz"),
        ("query box.obj p.npy -o p.npy", "is also the points"),
        ("query - - -o out.npy", "only once"),
    ],
)
def test_slips(tool, run, write, line, message):
    write("p.npy", npy(FLAT, (4, 3)))
    before = contents()
    assert message in tool.usage(*line.split())
    assert contents() == before


def test_a_full_disk_or_a_grid_that_cannot_fit_leaves_the_old_file(run, write):
    write("out.npz", "old")
    before = contents()
    environment = {**os.environ, "LD_PRELOAD": str(FAILING_DISK), "FAILING_CALL": "fsync"}
    assert run("grid box.obj -n 9 -o out.npz", status=2, env=environment)[0]["error"]["code"] == "unwritable"
    if shutil.disk_usage(".").free < 4096**3 * 64:
        [record] = run(
            "grid box.obj -n 4096 --field sdf,closest,color,winding -o out.npz", status=2, timeout=10
        )
        assert "free space" in record["error"]["message"]
    assert contents() == before


def test_a_folders_output_never_replaces_the_points(run, write):
    run("sample box.obj -n 3 -o out/")
    before = Path("out/box.npz").read_bytes()
    [record] = run("query box.obj out/box.npz -o out/", status=2)
    assert "is also the points" in record["error"]["message"]
    assert Path("out/box.npz").read_bytes() == before


@pytest.mark.parametrize(("gap", "closed"), [(0.005, True), (0.002, False)])
def test_a_gap_is_in_normalised_lengths_too(run, write, gap, closed):
    """The box is 4 high, and its lid floats 0.01 above it."""
    lid = [(x, y, z + 0.01) for x, y, z in CORNERS[4:]]
    write("lifted.obj", obj([*CORNERS, *lid], [[each + 4 for each in QUADS[1]], QUADS[0], *QUADS[2:]]))
    [record] = run(f"grid lifted.obj -n 4 --field inside --normalize box --gap {gap} -o out.npy")
    assert record["closed"] is closed
