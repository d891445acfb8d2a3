"""`simplify` on files: what it keeps of their attributes and scenes, and what it says."""

import json
import math
import struct
from pathlib import Path

import pytest
from arrays import load
from shapes import boxes, obj, torus
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")

SIDE = 16
GRID = [(x / SIDE, y / SIDE, 0) for y in range(SIDE + 1) for x in range(SIDE + 1)]
CELLS = [
    (at, at + 1, at + SIDE + 2, at + SIDE + 1) for at in range(SIDE * (SIDE + 1)) if at % (SIDE + 1) < SIDE
]


def positions(run, path):
    run(f"export {path} --field vertex.position -o p.npy")
    return set(zip(*[iter(load("p.npy")[2])] * 3, strict=True))


@pytest.mark.parametrize("form", ["stl", "ply", "glb", "3mf"])
@pytest.mark.parametrize("offset", [0, 1000])
def test_the_bound_holds_for_the_file_as_written(run, write, form, offset):
    corners, quads = torus(40, 20)
    write("a.obj", obj([(x + offset, y, z) for x, y, z in corners], quads))
    [record] = run(f"simplify a.obj --unit m --max-distance 0.02 -o b.{form}")
    assert record["after"]["triangles"] < record["before"]["triangles"] / 2
    [difference] = run(f"diff a.obj b.{form} --unit m --accuracy 1e-5", status=1)
    assert difference["hausdorff"]["lower"] <= record["max_distance"] <= 0.02
    assert record["max_distance"] < 1.1 * difference["hausdorff"]["upper"]


def test_a_border_between_materials_and_a_uv_seam_stay_where_they_are(tool, run, write):
    text = obj(GRID, []) + "".join(f"vt {x} {y}\nvt {x} {y + 5}\n" for x, y, _ in GRID)
    for cell in CELLS:
        x, y, _ = GRID[cell[0]]
        text += f"usemtl {'left' if x < 0.25 else 'right'}\n"
        text += "f " + " ".join(f"{at + 1}/{2 * at + 1 + (y >= 0.5)}" for at in cell) + "\n"
    write("a.obj", text)
    run("simplify a.obj --max-distance 1% -o b.obj")
    report = tool.stats("b.obj", "--by", "material", "--with", "texels")
    assert {part["name"]: part["area"] for part in report["parts"]} == {"left": 0.25, "right": 0.75}
    assert (report["counts"]["triangles"], report["uv"]["area"], report["texels"]["charts"]) == (8, 1, 2)


@pytest.mark.parametrize("attribute", ["colour", "uv"])
def test_a_spot_on_a_flat_surface_stays(run, write, attribute):
    spot = (0.25, 0.5, 0)
    if attribute == "colour":
        write("a.obj", obj([(*at, 1, int(at != spot), 1) for at in GRID], CELLS))
    else:
        uvs = "".join(f"vt {x + 0.05 * ((x, y, z) == spot)} {y}\n" for x, y, z in GRID)
        faces = "".join("f " + " ".join(f"{at + 1}/{at + 1}" for at in cell) + "\n" for cell in CELLS)
        write("a.obj", obj(GRID, []) + uvs + faces)
    run("simplify a.obj --max-distance 0.2% -o b.obj")
    kept = positions(run, "b.obj")
    assert spot in kept
    assert len(kept) < 30


def sheet(**attributes):
    made = Model()
    made.primitive["attributes"] = {"POSITION": made.accessor(GRID)}
    made.primitive["attributes"] |= {name: made.accessor(*rows) for name, rows in attributes.items()}
    made.primitive["indices"] = made.indices([at for a, b, c, d in CELLS for at in (a, b, c, a, c, d)])
    return made


def bent_by_a_joint(angle):
    weights = [(1 - share, share, 0, 0) for x, _, _ in GRID for share in [min(1, max(0, 8 * x - 4))]]
    made = sheet(JOINTS_0=([(0, 1, 0, 0)] * len(GRID), "H"), WEIGHTS_0=(weights,))
    keys = {"input": made.accessor([(0,), (1,)]), "output": made.accessor([(0, 0, 0), (0, 1, 0)])}
    made.json |= {
        "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"mesh": 0, "skin": 0}, {}, {"rotation": [0, math.sin(angle), 0, math.cos(angle)]}],
        "skins": [{"joints": [1, 2]}],
        "animations": [
            {"samplers": [keys], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}
        ],
    }
    return made


def with_a_bump_to_morph(weight):
    made = sheet()
    made.primitive["targets"] = [
        {"POSITION": made.accessor([(0, 0, 0.3 * (at == (0.5, 0.25, 0))) for at in GRID])}
    ]
    made.json["meshes"][0]["weights"] = [weight]
    return made


@pytest.mark.parametrize("make", [bent_by_a_joint, with_a_bump_to_morph])
def test_a_flat_rest_pose_still_deforms_as_it_did(tool, run, write, make):
    write("rest.glb", make(0).glb())
    write("posed.glb", make(0.5).glb())
    [record] = run("simplify rest.glb --max-distance 0.1% -o small.glb")
    assert record["after"]["triangles"] < 100
    assert Path("small.glb").stat().st_size < Path("rest.glb").stat().st_size / 2
    assert run("diff rest.glb small.glb --max-distance 0.1%")[0]["passed"]
    posed = make(0.5).json
    write("small-posed.glb", with_members("small.glb", posed))
    assert run("diff posed.glb small-posed.glb --max-distance 3%")[0]["passed"]


def with_members(path, posed):
    """That GLB, in the pose that another's JSON has."""
    content = Path(path).read_bytes()
    end = 20 + int.from_bytes(content[12:16], "little")
    root = json.loads(content[20:end]) | {"nodes": posed["nodes"]}
    root["meshes"][0] |= {key: value for key, value in posed["meshes"][0].items() if key == "weights"}
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    return (
        struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(content) - end, len(text), b"JSON")
        + text
        + content[end:]
    )


@pytest.mark.parametrize("limit", ["--max-distance 0.05", "--triangles 25%"])
def test_instances_stay_and_the_largest_keeps_the_bound(tool, run, write, limit):
    corners, quads = torus(30, 16)
    made = Model()
    made.primitive["attributes"] = {"POSITION": made.accessor(corners)}
    made.primitive["indices"] = made.indices([at for a, b, c, d in quads for at in (a, b, c, a, c, d)])
    places = [{}, {"translation": [9, 0, 0], "scale": [-2, 2, 2]}, {"translation": [0, 0, 0.501]}]
    made.json |= {"scenes": [{"nodes": [0, 1, 2]}], "nodes": [{"mesh": 0, **place} for place in places]}
    write("a.glb", made.glb())
    [record] = run(f"simplify a.glb {limit} -o b.glb")
    report = tool.stats("b.glb", "--with", "intersections")
    assert report["counts"]["triangles"] == record["after"]["triangles"] < 1500
    assert report["counts"]["vertices"] == 3 * report["asset"]["stored_vertices"]
    assert (report["topology"]["watertight"], report["intersections"]["pairs"]) == (True, 0)
    assert run(f"diff a.glb b.glb --max-distance {1.05 * record['max_distance']}")[0]["passed"]


def test_each_level_has_half_the_triangles(tool, run, write):
    write("a.obj", obj(*torus(40, 20)))
    [record] = run("simplify a.obj --triangles 50% --levels 2 -o b.stl")
    names = ["b.stl", "b-lod1.stl", "b-lod2.stl"]
    assert [tool.stats(name)["counts"]["triangles"] for name in names] == [800, 400, 200]
    assert [level["path"] for level in record["levels"]] == names[1:]
    assert record["max_distance"] < record["levels"][0]["max_distance"] < record["levels"][1]["max_distance"]


def test_a_count_that_cannot_be_reached_is_said(tool, write):
    write("a.obj", boxes(*((1, (5 * number, 0, 0)) for number in range(10))))
    assert b"not 20" in tool.run("simplify", "a.obj", "--triangles", "20", "-o", "b.obj", status=1).stderr
    assert tool.stats("b.obj")["topology"]["components"] == 10
    tool.run("simplify", "a.obj", "--triangles", "20", "--max-distance", "1%", "-o", "b.obj")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("box.obj -o b.obj", "--max-distance"),
        ("box.obj --max-distance 0 -o b.obj", "above 0"),
        ("box.obj --triangles 0.5 -o b.obj", "whole number"),
        ("box.obj --triangles 8 -o box.obj", "would lose"),
        ("cloud.obj --triangles 8 -o b.obj", "no triangles"),
        ("far.obj --max-distance 1e-4 -o b.stl", "single precision"),
    ],
)
def test_what_cannot_be_done_is_refused(tool, write, line, cause):
    write("box.obj", obj())
    write("cloud.obj", obj(faces=[]))
    write("far.obj", boxes((1, (1e7 + 0.3, 0, 0))))
    assert cause in tool.run("simplify", *line.split(), status=2).stderr.decode()
    assert sorted(each.name for each in Path().iterdir()) == ["box.obj", "cloud.obj", "far.obj"]


def test_a_remeshed_solid_can_be_simplified_at_once(run, write):
    write("a.obj", boxes((1, (0, 0, 0)), (1, (1, 1, 1))))
    [plain] = run("repair a.obj --remesh 40 -o plain.stl")
    [record] = run("repair a.obj --remesh 40 --max-distance 0.5% -o small.stl")
    assert record["after"]["counts"]["triangles"] < plain["after"]["counts"]["triangles"] / 20
    assert record["after"]["intersections"]["pairs"] == 0
    assert run(f"diff plain.stl small.stl --max-distance {1.05 * record['remesh']['max_distance']}")[0][
        "passed"
    ]


def test_diff_allows_for_a_back_side_that_has_moved(run, write):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    faces = [(0, 1, 2, 3), (7, 6, 5, 4)]
    # The front stays, so it covers all of the first mesh, and that direction shows no distance.
    write("a.obj", obj(square + square, faces))
    write("b.obj", obj(square + [(x, y, -0.001) for x, y, _ in square], faces))
    for files in ("a.obj b.obj", "b.obj a.obj"):
        assert run(f"diff {files} --max-distance 0.01")[0]["differences"] == []


def test_diff_matches_each_of_two_layers_with_its_own_uvs(run, write):
    text = obj(GRID + GRID, []) + "".join(f"vt {x + shift} {y}\n" for shift in (0, 5) for x, y, _ in GRID)
    for first in (1, 1 + len(GRID)):
        text += "".join("f " + " ".join(f"{first + at}/{first + at}" for at in cell) + "\n" for cell in CELLS)
    corners = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    write("a.obj", text)
    for shift, differences in ((5, []), (7, ["uvs"])):
        uvs = "".join(f"vt {x + own} {y}\n" for own in (0, shift) for x, y, _ in corners)
        write("b.obj", obj(corners + corners, []) + uvs + "f 1/1 2/2 3/3 4/4\nf 5/5 6/6 7/7 8/8\n")
        [record] = run("diff a.obj b.obj --max-distance 0.01", status=len(differences))
        assert record["differences"] == differences


def test_a_small_primitive_stays_joined_to_the_one_around_it(tool, write):
    made = sheet()
    patch = CELLS[len(CELLS) // 2 + SIDE // 2]
    parts = [[cell for cell in CELLS if cell != patch], [patch]]
    made.json["meshes"][0]["primitives"] = [
        made.primitive | {"indices": made.indices([at for a, b, c, d in cells for at in (a, b, c, a, c, d)])}
        for cells in parts
    ]
    write("a.glb", made.glb())
    tool.run("simplify", "a.glb", "--triangles", "1", "-o", "b.glb", status=1)
    topology = tool.stats("b.glb")["topology"]
    assert (topology["components"], topology["boundary_loops"], topology["euler"]) == (1, 1, 1)


@pytest.mark.parametrize(("goal", "status"), [("--max-distance 10%", 0), ("--triangles 2", 1)])
def test_an_island_of_one_material_stays(run, write, goal, status):
    island = CELLS[len(CELLS) // 2 + SIDE // 2]
    text = obj(GRID, [cell for cell in CELLS if cell != island]).replace("f ", "usemtl sea\nf ", 1)
    write("a.obj", text + "usemtl island\nf " + " ".join(str(at + 1) for at in island) + "\n")
    run(f"simplify a.obj {goal} -o b.obj", status=status)
    areas = {part["name"]: part["area"] for part in run("stats b.obj --by material")[0]["parts"]}
    assert areas["island"] >= 0.5 / SIDE**2
