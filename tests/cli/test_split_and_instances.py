"""`convert --split`, and instances that stay instances."""

import math
from pathlib import Path

import pytest
from images import png
from scene_writers import mesh_object, model, three_mf
from shapes import boxes, obj
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")


def named_boxes(*headings):
    lines = boxes(*((number + 1, (10 * number, 0, 0)) for number in range(len(headings)))).splitlines(True)
    faces = lines[8 * len(headings) :]
    return "".join(lines[: 8 * len(headings)]) + "".join(
        heading + "\n" + "".join(faces[6 * number : 6 * number + 6])
        for number, heading in enumerate(headings)
    )


@pytest.mark.parametrize(
    ("by", "volumes"),
    [
        ("object", {"lid": 24, "___x_y": 192, "Lid.2": 648}),
        ("material", {"unnamed": 24, "oak": 840}),
        ("component", {"0": 24, "1": 192, "2": 648}),
    ],
)
def test_each_part_gets_a_file(tool, run, write, by, volumes):
    write("a.obj", named_boxes("o lid", "o ../x y\nusemtl oak", "o Lid"))
    [record] = run(f"convert a.obj --split {by} -o p.obj")
    reports = {each["path"]: tool.stats(each["path"]) for each in record["output"]["files"]}
    assert {path: own["volume"]["enclosed"] for path, own in reports.items()} == {
        f"p-{name}.obj": volume for name, volume in volumes.items()
    }
    assert sum(own["counts"]["faces"] for own in reports.values()) == 18
    assert sum(own["counts"]["vertices"] for own in reports.values()) == 24
    assert not Path("p.obj").exists()


def test_a_part_has_only_its_own_texture(tool, run, write):
    write("t.png", png())
    write("a.mtl", "newmtl wood\nmap_Kd t.png\nnewmtl red\nKd 1 0 0\n")
    corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 9 9\nvt 0 0\nvt 1 0\nvt 1 1\n"
    write("a.obj", f"mtllib a.mtl\n{corners}usemtl red\nf 1 3 4\nusemtl wood\nf 1/2 2/3 3/4\n")
    run("convert a.obj --split material --unit m -o p.glb")
    red, wood = tool.stats("p-red.glb"), tool.stats("p-wood.glb")
    assert (red["uv"], red["asset"]["textures"]["count"]) == (None, 0)
    assert (wood["uv"]["area"], wood["asset"]["textures"]["count"]) == (0.5, 1)


def test_a_part_replaces_no_input(run, write):
    write("m/a.obj", named_boxes("o lid", "o base"))
    other = write("m/a-lid.obj", obj())
    records = run("convert m --split object --output-format obj -o m", status=2)
    assert ["error" in each for each in records] == [False, True]
    assert other.read_text() == obj()
    assert not Path("m/a-base.obj").exists()


def test_a_missing_part_is_written_again_on_resuming(run, write):
    write("a.obj", named_boxes("o lid", "o base"))
    line = "convert a.obj --split object --output-format stl -o out/ --resume"
    assert ["skipped" in run(line)[0] for _ in range(2)] == [False, True]
    Path("out/a-lid.stl").unlink()
    run(line)
    assert Path("out/a-lid.stl").exists()


def placed_boxes():
    made = Model()
    turn = [0, math.sin(0.3), 0, math.cos(0.3)]
    places = [
        {},
        {"translation": [10, 0, 0], "rotation": turn},
        {"translation": [0, 20, 0], "scale": [2, 2, 2]},
    ]
    made.json |= {"scenes": [{"nodes": [0, 1, 2]}], "nodes": [{"mesh": 0, **place} for place in places]}
    return made.glb()


@pytest.mark.parametrize("command", ["convert", "repair"])
@pytest.mark.parametrize("form", ["glb", "3mf"])
def test_instances_stay_instances(tool, run, write, command, form):
    write("a.glb", placed_boxes())
    run("convert a.glb -o b.3mf")
    run(f"{command} b.3mf -o c.{form}")
    asset = tool.stats(f"c.{form}")["asset"]
    assert (asset["instances"], asset["stored_vertices"]) == (3, 8)
    assert run(f"diff a.glb c.{form} --max-distance 1e-5 --ignore names,materials")[0]["passed"]


def test_lost_instances_are_named(tool, write):
    write("a.glb", placed_boxes())
    assert b"instances" in tool.run("convert", "a.glb", "-o", "a.obj").stderr
    assert b"instances" not in tool.run("convert", "a.glb", "--merge", "-o", "a.obj").stderr


SETTINGS = {
    "paint_color": (
        "Metadata/project_settings.config",
        '{"filament_colour": ["#FF0000", "#00FF00", "#0000FF"]}',
    ),
    "slic3rpe:mmu_segmentation": (
        "Metadata/Slic3r_PE.config",
        '; extruder_colour = "";#00FF00;#0000FF\n; filament_colour = #FF0000;#FFFFFF;#FFFFFF\n',
    ),
}


@pytest.mark.parametrize("attribute", SETTINGS)
def test_a_slicers_paint_gives_each_triangle_its_main_colour(run, write, attribute):
    # The second filament, the third, and quarters of which three have the third.
    codes = {1: "8", 2: "0C", 3: "0C0C80C3"}
    painted = model(mesh_object(marks=lambda at: f' {attribute}="{codes[at]}"' if at in codes else ""))
    painted = painted.replace("<model ", '<model xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06" ')
    write("a.3mf", three_mf(painted, parts=dict([SETTINGS[attribute]])))
    run("sample a.3mf -n 500 --field color -o a.csv")
    rows = [line.split(",") for line in Path("a.csv").read_text().splitlines()[1:]]
    colours = {row[6]: "".join(row[8:]) for row in rows}
    assert [colours[triangle] for triangle in "0123"] == ["100", "010", "001", "001"]
