"""Posed views, their maps and their cameras, and the backgrounds of pictures."""

import json
import math
from pathlib import Path

import pytest
from arrays import load
from images import png, rows_of
from shapes import obj

pytestmark = pytest.mark.usefixtures("own_folder")


def transforms(folder):
    return json.loads(Path(folder, "transforms.json").read_text())


def ray_of(file, frame, x, y):
    """In NeRF's convention, from camera_angle_x alone."""
    focal = file["w"] / 2 / math.tan(file["camera_angle_x"] / 2)
    local = ((x + 0.5 - file["w"] / 2) / focal, (file["h"] / 2 - y - 0.5) / focal, -1)
    rows = frame["transform_matrix"][:3]
    return [row[3] for row in rows], [sum(a * b for a, b in zip(row, local, strict=False)) for row in rows]


def entry_into_box(eye, ray, low, high):
    """The depth and the normal, by the slab method."""
    slabs = [
        sorted(
            ((low[axis] - eye[axis]) / (ray[axis] or 1e-30), (high[axis] - eye[axis]) / (ray[axis] or 1e-30))
        )
        for axis in range(3)
    ]
    axis = max(range(3), key=lambda each: slabs[each][0])
    if slabs[axis][0] > min(far for _, far in slabs):
        return 0, None
    return slabs[axis][0], [-math.copysign(1, ray[axis]) * (each == axis) for each in range(3)]


@pytest.mark.parametrize(
    ("options", "low", "high"),
    [("", (0, 0, 0), (2, 3, 4)), ("--normalize --fov 75", (-0.25, -0.375, -0.5), (0.25, 0.375, 0.5))],
)
def test_maps_are_those_of_the_stated_cameras(run, options, low, high):
    run(f"render box.obj --views 5 --size 42x30 --maps depth,normal,mask {options} -o out")
    file = transforms("out")
    assert len(file["frames"]) == 5
    for frame in file["frames"]:
        kind, shape, depths = load(Path("out", frame["depth_file_path"]))
        colours, normals, masks = (
            rows_of(Path("out", frame[key])) for key in ("file_path", "normal_file_path", "mask_path")
        )
        assert (kind, shape) == ("f4", (30, 42))
        assert sum(depth > 0 for depth in depths) > 60
        for y, x in (divmod(pixel, 42) for pixel in range(30 * 42)):
            depth, normal = entry_into_box(*ray_of(file, frame, x, y), low, high)
            assert depths[42 * y + x] == pytest.approx(depth, rel=1e-6)
            assert masks[y][x] == (255 * (depth > 0),)
            assert normals[y][x] == (
                tuple(int(127.5 * each + 128) for each in normal) if normal else (0, 0, 0)
            )
            assert depth == 0 or (0 < x < 41 and 0 < y < 29), "the whole box is in view"
        assert {pixel[3] for row in colours for pixel in row} > {0, 255}


@pytest.mark.parametrize(("options", "up"), [("", 1), ("--up z", 2)])
def test_cameras_stand_upright_all_round(run, options, up):
    run(f"render box.obj --views 40 --size 16 {options} -o out")
    matrices = [frame["transform_matrix"] for frame in transforms("out")["frames"]]
    assert all(abs(matrix[up][0]) < 1e-12 < matrix[up][1] for matrix in matrices)
    assert len({tuple(matrix[axis][2] > 0 for axis in range(3)) for matrix in matrices}) == 8


def test_the_written_cameras_give_the_same_views_again(run):
    run("render box.obj --views 3 --size 40x24 --maps depth -o first")
    run("render box.obj --cameras first/transforms.json --maps depth -o again")
    assert load("again/002_depth.npy")[2] == pytest.approx(load("first/002_depth.npy")[2])


def camera(eye, **settings):
    rows = [[1, 0, 0, eye[0]], [0, 1, 0, eye[1]], [0, 0, 1, eye[2]], [0, 0, 0, 1]]
    return json.dumps(
        {"camera_angle_x": 1, "w": 16, "h": 16, "frames": [{"transform_matrix": rows}], **settings}
    )


def test_a_camera_within_the_mesh_sees_only_what_is_ahead(run, write):
    write("cameras.json", "\ufeff" + camera((1, 1.5, 1)))
    run("render box.obj --cameras cameras.json --maps depth -o out")
    assert load("out/000_depth.npy")[2] == pytest.approx([1] * 256)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "parse error"),
        ('{"frames": []}', "frames"),
        ("[" * 1000, "nests"),
        (camera((0, 0, 9), k1=0.1), "distortion"),
        (camera((0, 0, 9), camera_angle_x=40), "radians"),
        (camera((0, 0, 9)).replace("[1, 0, 0,", "[-1, 0, 0,"), "not a rotation"),
    ],
)
def test_bad_cameras_are_refused_by_name(tool, write, text, cause):
    assert cause in tool.usage(
        "render", write("a.obj", obj()), "--cameras", write("c.json", text), "-o", "out"
    )
    assert not Path("out").exists()


def test_a_folder_resumes_until_a_view_or_the_cameras_change(run, write):
    write("m/a.obj", obj())
    write("m/more/b.obj", obj())
    write("c.json", camera((1, 1, 9)))

    def skipped():
        return ["skipped" in each for each in run("render m --cameras c.json -o out --resume")]

    assert (skipped(), skipped()) == ([False, False], [True, True])
    Path("out/more/b/000.png").unlink()
    assert skipped() == [True, False]
    write("c.json", camera((1, 1, 8)))
    assert skipped() == [False, False]


def test_views_show_a_texture_and_never_replace_it(run, write):
    write("m/a.mtl", "newmtl t\nmap_Kd 000.png\n")
    square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    write("m/a.obj", "mtllib a.mtl\nusemtl t\n" + square)
    texture = write("m/000.png", png())
    run("render m/a.obj --views 1 --size 40 -o out")
    rows = rows_of("out/000.png")
    strongest = [max(range(3), key=rows[y][x].__getitem__) for x, y in ((14, 14), (26, 14), (14, 26))]
    assert strongest == [0, 1, 2]
    run("render m/a.obj --views 1 -o m", status=2)
    assert texture.read_bytes() == png()


@pytest.mark.parametrize(("options", "path"), [("-o a.png", "a.png"), ("--views 1 -o a", "a/000.png")])
def test_a_transparent_picture_over_a_colour_is_the_picture_on_that_colour(run, options, path):
    run(f"render box.obj --size 48 --background transparent {options}")
    clear = [pixel for row in rows_of(path) for pixel in row]
    run(f"render box.obj --size 48 --background #204080 {options}")
    assert (clear[0][3], clear[24 * 48 + 24][3]) == (0, 255)
    for (*colour, alpha), pixel in zip(clear, (pixel for row in rows_of(path) for pixel in row), strict=True):
        mixed = [
            (own * alpha + paper * (255 - alpha)) / 255
            for own, paper in zip(colour, (32, 64, 128), strict=True)
        ]
        assert pixel[:3] == pytest.approx(mixed, abs=2)


@pytest.mark.parametrize(
    "options", ["--maps depth", "--fov 30", "--views 2 --show defects", "--background red"]
)
def test_options_that_would_do_nothing_are_refused(tool, write, options):
    assert options.split()[-2] in tool.usage("render", write("a.obj", obj()), *options.split(), "-o", "out/")
