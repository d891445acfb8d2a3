"""What `robot` and `collision` write, in MuJoCo and against SciPy's hulls."""

import json
import re
import shutil
from pathlib import Path

import igl
import meshgauge
import mujoco
import numpy as np
import pytest
import trimesh
from pytest import approx
from robots import box, inertial, joint, link, mesh, robot, shape
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from shapes import boxes_at, obj, torus

ROOT = Path.cwd()
pytestmark = pytest.mark.usefixtures("own_folder")


def inertial_in(model, name):
    body = model.body(name)
    turn = Rotation.from_quat(body.iquat, scalar_first=True).as_matrix()
    return np.concatenate([body.mass, body.ipos, (turn @ np.diag(body.inertia) @ turn.T).ravel()])


def test_the_inertial_is_mujocos_own(tool, write):
    write("ring.obj", obj(*torus(32, 16)))
    shapes = shape(mesh("ring.obj", "-0.1 0.2 0.3"), "0.1 0.2 0.3", "0.3 0.5 0.7"), shape(box(), "2 0 0")
    write("r.urdf", robot(link("base"), link("arm", *shapes), joint("base", "arm")))
    tool.run("robot", "r.urdf", "-o", "sim/r.urdf", "--density", "2700")
    theirs = mujoco.MjModel.from_xml_string(
        """<mujoco><compiler angle="radian" eulerseq="XYZ"/><default><geom density="2700"/></default>
        <asset><mesh name="ring" file="sim/r-ring.stl" scale="-0.1 0.2 0.3" inertia="exact"/></asset>
        <worldbody><body name="arm"><joint/><geom type="mesh" mesh="ring" pos="0.1 0.2 0.3" euler="0.3 0.5 0.7"/>
        <geom type="box" size="0.1 0.15 0.2" pos="2 0 0"/></body></worldbody></mujoco>"""
    )
    ours = mujoco.MjModel.from_xml_path("sim/r.urdf")
    assert inertial_in(ours, "arm") == approx(inertial_in(theirs, "arm"), rel=1e-4, abs=1e-4)


def test_mujoco_takes_what_it_refused(tool, write):
    trimesh.creation.icosphere(7, 0.1).export("large.stl")
    trimesh.creation.box([0.1, 0.2, 0.3]).export("text.stl", file_type="stl_ascii")
    trimesh.creation.box([0.1, 0.2, 0.3]).export("box.glb")
    shutil.copy(ROOT / "tests/data/scene.dae", "scene.dae")
    names = ["large.stl", "text.stl", "box.glb", "scene.dae"]
    links = [
        link(name, inertial(1, [0.01, 0.01, 1]), shape(mesh(name)), shape(mesh(name), kind="collision"))
        for name in names
    ]
    links += [
        link("massless"),
        link("frame", inertial(1, [1, 1, 3])),
        link("plate", inertial(1, [1, 1, 1]), shape(box("1 1 1e-7"))),
    ]
    joints = [joint("base", name) for name in [*names, "massless", "frame", "plate"]]
    extension = '<mujoco><compiler meshdir="elsewhere" discardvisual="false"/></mujoco>'
    write("r.urdf", robot(extension, link("base"), *links, *joints))
    with pytest.raises(ValueError):
        mujoco.MjModel.from_xml_path("r.urdf")
    record = meshgauge.load("r.urdf")
    with pytest.warns(meshgauge.MeshWarning):
        assert record.save_robot("sim/r.urdf")["mass"] == approx(6.001)
    assert mujoco.MjModel.from_xml_path("sim/r.urdf").nv == 7


def test_the_manuals_robot_stands(tool, capsys):
    page = (ROOT / "docs/robots.md").read_text()
    shutil.copytree(ROOT / "data", "data")
    tool.run(*re.findall(r"^\$ meshgauge (robot [^>|\n]*)", page, re.MULTILINE)[0].split())
    script = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    exec(script, {})
    assert capsys.readouterr().out == "0.145\n"
    assert "0.145" in script


def bowl():
    sphere = trimesh.creation.icosphere(3)
    sphere.update_faces(sphere.triangles_center[:, 2] < 0)
    return sphere


SHAPES = {
    "ring": lambda: trimesh.creation.torus(1, 0.3),
    "tube": lambda: trimesh.creation.annulus(0.8, 1, 3),
    "ball": lambda: trimesh.creation.icosphere(3),
    "overlapping": lambda: trimesh.load(
        trimesh.util.wrap_as_stream(boxes_at((0, 0, 0), (1, 2, 3), (2, 4, 0))), "obj"
    ),
    "bowl": bowl,
}


@pytest.mark.parametrize("kind", ["parts", "hull", "box"])
@pytest.mark.parametrize("name", SHAPES)
def test_the_shapes_hold_the_mesh_and_keep_their_bound(tool, name, kind):
    solid = SHAPES[name]()
    solid.apply_transform(trimesh.transformations.random_rotation_matrix(np.array([0.1, 0.5, 0.7])))
    solid.export("in.ply")
    solid = trimesh.load("in.ply")
    record = json.loads(tool.run("collision", "in.ply", "-o", "out.stl", "--split", "--shape", kind).stdout)
    parts = [trimesh.load(each["path"]) for each in record["output"]["files"]]
    hulls = [ConvexHull(part.vertices) for part in parts]
    random = np.random.default_rng(0)

    def is_inside(points):
        return igl.winding_number(solid.vertices, solid.faces, points) > 0.501

    # The winding number leaves the inside of an open mesh in doubt.
    in_box = random.uniform(*solid.bounds, (0 if name == "bowl" else 20_000, 3))
    held = np.vstack(
        [solid.vertices, trimesh.sample.sample_surface(solid, 5000, seed=0)[0], in_box[is_inside(in_box)]]
    )
    assert (
        np.min(
            [(held @ each.equations[:, :3].T + each.equations[:, 3]).max(axis=1) for each in hulls], axis=0
        ).max()
        < 1e-9
    )
    if name == "bowl":
        return
    probes = np.vstack(
        [part.vertices for part in parts]
        + [trimesh.sample.sample_surface(part, 2000, seed=0)[0] for part in parts]
    )
    probes = probes[~is_inside(probes)]
    found = np.sqrt(igl.point_mesh_squared_distance(probes, solid.vertices, solid.faces)[0].max())
    assert found <= record["max_distance"]
    if kind == "parts":
        assert record["parts"] < 32
        assert record["max_distance"] <= 0.02 * solid.scale * (1 + 1e-9)
    if name == "ball":
        assert record["parts"] <= 2  # 64 vertices around a ball stand out by about the default distance.


def test_python_gives_the_commands_parts(tool, write):
    record = json.loads(
        tool.run(
            "collision", write("in.obj", obj(*torus(24, 12))), "-o", "out.obj", "--max-parts", "6"
        ).stdout
    )
    parts = meshgauge.load("in.obj").collision(max_parts=6)
    parts.save("python.obj")
    assert Path("python.obj").read_bytes() == Path("out.obj").read_bytes()
    assert parts.enclosure["max_distance"] == record["max_distance"]
