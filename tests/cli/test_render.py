"""The files and records of render and diff --picture. What they show is tested with the algorithms."""

import json
import re
import shutil
from pathlib import Path

import pytest
from images import rows_of
from shapes import CORNERS, QUADS, boxes, obj, scaled_box, words

pytestmark = pytest.mark.usefixtures("own_folder")
DATA = Path("tests/data").absolute()


def pixel_at(record, point):
    camera = record["camera"]
    offset = [value - start for value, start in zip(point, camera["corner"], strict=True)]
    column, row = (
        sum(a * b for a, b in zip(offset, camera[name], strict=True)) / sum(b * b for b in camera[name])
        for name in ("right", "down")
    )
    return rows_of(record["output"]["path"])[int(row)][int(column)]


def test_the_record_says_where_each_point_is_and_a_material_has_its_colour(run, write):
    write("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    write(
        "two.obj",
        "mtllib two.mtl\nusemtl red\n" + obj(faces=[QUADS[1]]) + "usemtl blue\n" + obj([], [QUADS[3]]),
    )
    [record] = run("render two.obj -o out.png")
    assert record["output"] == {"path": "out.png", "format": "png", "width": 800, "height": 600}
    (red, _, blue), (other_red, _, other_blue) = pixel_at(record, (1, 2, 4)), pixel_at(record, (2, 1, 1))
    assert red > 5 * blue and other_blue > 5 * other_red
    assert pixel_at(record, (-1, 1, 4)) == (255, 255, 255)


def test_it_is_upright_for_its_format(run, write):
    collada = (DATA / "scene.dae").read_text()
    write(
        "z.dae",
        re.sub(r"<up_axis>.*?</up_axis>", "", collada).replace(
            "</asset>", "<up_axis> Z_UP </up_axis></asset>", 1
        ),
    )
    write("unstated.dae", re.sub(r"<up_axis>.*?</up_axis>", "", collada))
    for name in ("stl", "glb", "3mf", "ply"):
        run(f"convert box.obj -o box.{name}")
    ups = {
        "box.obj": "y",
        "box.glb": "y",
        "box.stl": "z",
        "box.3mf": "z",
        "box.ply": "z",
        "z.dae": "z",
        "unstated.dae": "y",
    }
    assert {name: run(f"render {name} --size 16 -o out.png")[0]["up"] for name in ups} == ups
    assert run("render box.stl --size 16 --up -x -o out.png")[0]["up"] == "-x"
    assert run("render box.obj --size 16 --show overhang -o out.png")[0]["up"] == "z"


def test_the_legend_is_drawn_and_recorded(run, write):
    write("named.obj", f"o Gehäuse <b>\n{obj()}o lid\n" + obj([], QUADS[:1]))
    [record] = run("render named.obj --show parts -o out.png")
    entries = record["legend"]["entries"]
    assert [entry["label"] for entry in entries] == ["Gehäuse <b>", "lid"]
    strip = {"#{:02x}{:02x}{:02x}".format(*pixel) for row in rows_of("out.png")[-50:] for pixel in row}
    assert {entry["color"] for entry in entries} <= strip
    [record] = run("render box.obj --show thickness --min-wall 1.5 --view sheet -o out.png")
    assert (record["legend"]["scale"], record["camera"]) == ({"palest": 3, "darkest": 0}, None)


def test_the_wireframe_adds_the_diagonal(run):
    plain = pixel_at(run("render box.obj --view front -o out.png")[0], (1, 1.5, 4))
    assert (
        pixel_at(run("render box.obj --view front --wireframe -o out.png")[0], (1, 1.5, 4))[2]
        < 0.8 * plain[2]
    )


def test_a_folder_and_a_list_of_points(run, write):
    write("in/deep/box.obj", obj())
    write("in/broken.obj", "v x\n")
    assert [
        each.get("output", {}).get("path") for each in run("render in --size 64x48 -o out", status=2)
    ] == [None, "out/deep/box.png"]
    run("render box.obj --size 64x48 --threads 1 -o alone.png")
    assert Path("alone.png").read_bytes() == Path("out/deep/box.png").read_bytes()
    write("scan.xyz", "\n".join(map(words, CORNERS)))
    assert pixel_at(run("render scan.xyz -o out.png")[0], CORNERS[6]) != (255, 255, 255)
    assert (
        "has no thickness"
        in run("render scan.xyz --show thickness -o out.png", status=2)[0]["error"]["message"]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o out.jpg", "must end in .png"),
        ("-o out.png --size 9000x100", "sides from 16 to 8192"),
        ("-o out.png --size 100x", "such as 800x600"),
        ("-o out.png --min-wall 1", "only to --show thickness"),
    ],
)
def test_slips(tool, run, options, message):
    assert message in tool.usage("render", "box.obj", *options.split())


def test_a_diffs_picture_has_both_sides_and_a_folders_only_the_failures(run, write):
    write("more.obj", boxes((1, (0, 0, 0)), (0.25, (3, 0, 0))))
    [record] = run("diff box.obj more.obj --picture out.png --size 601x400", status=1)
    rows = rows_of(record["picture"]["path"])
    warm = [
        sum(red > blue + 40 for row in rows[:340] for red, _, blue in row[half])
        for half in (slice(300), slice(300, 601))
    ]
    assert (len(rows[0]), warm[0]) == (601, 0)
    assert warm[1] > 500
    for side in "ab":
        Path(side, "deep").mkdir(parents=True)
        shutil.copy("box.obj", f"{side}/same.obj")
        write(f"{side}/deep/grown.obj", scaled_box(1 if side == "a" else 2))
    run("diff a b --picture failures", status=1)
    assert [str(path) for path in Path("failures").rglob("*.png")] == ["failures/deep/grown.obj.png"]


def test_a_page_is_of_one_mesh_and_replaces_no_input(tool, run, write):
    assert "page of one mesh" in tool.usage("inspect", ".", "--html", "out.html")
    assert "box.obj" in tool.usage("inspect", "box.obj", "--html", "box.obj")
    with_page = tool.run("inspect", "-", "--html", "out.html", input=obj().encode())
    assert with_page.stdout == tool.run("inspect", "-", input=obj().encode()).stdout
    write("broken.obj", "v x\n")
    before = Path("out.html").read_bytes()
    tool.run("inspect", "broken.obj", "--html", "out.html", status=2)
    assert Path("out.html").read_bytes() == before


def test_a_narrow_legend_leaves_its_scales_numbers_alone(run, write):
    write("turned.obj", scaled_box(-1))
    strips = []
    for name in ("box", "turned"):
        [record] = run(f"render {name}.obj --show thickness --min-wall 1 --size 256x256 -o out.png")
        strips.append(rows_of("out.png")[-14:])
    assert "back faces" in json.dumps(record["legend"])
    assert strips[0] == strips[1]
