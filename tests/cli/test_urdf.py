"""A URDF as a scene."""

import math
import zipfile
from pathlib import Path

import pytest
from pytest import approx
from robots import box, joint, link, mesh, robot, shape
from shapes import obj, scaled_box
from writers import stl

pytestmark = pytest.mark.usefixtures("own_folder")
QUARTER = math.pi / 2


@pytest.fixture
def stats(tool, write):
    write("box.obj", obj())
    return lambda text, *options, **expected: tool.stats(write("r.urdf", text), *options, **expected)


def corners(report):
    return report["bounds"]["min"] + report["bounds"]["max"]


def test_joints_and_origins_compose_about_fixed_axes(stats):
    text = robot(
        link("hand", shape(mesh(), xyz="1 0 0", rpy=f"{QUARTER} 0 {QUARTER}")),
        link("arm"),
        link("base"),
        joint("arm", "hand", xyz="0 10 0"),
        joint("base", "arm", xyz="0 0 100", rpy=f"0 0 {QUARTER}"),
    )
    # The shape's turn takes (x, y, z) to (z, x, y), and the joint's to (-y, x, z).
    report = stats(text)
    assert corners(report) == approx([-12, 1, 100, -10, 5, 103])
    assert (report["file"]["format"], report["file"]["unit"], report["counts"]["objects"]) == ("urdf", 1, 1)
    assert corners(stats(text, "--link", "hand")) == approx([1, 0, 0, 5, 2, 3])


@pytest.mark.parametrize(("scale", "volume"), [("-1 1 1", 24), ("2 -3 -0.5", 72), ("0.5", 3)])
def test_a_scaled_or_mirrored_mesh_faces_outward(stats, scale, volume):
    assert stats(robot(link("a", shape(mesh(scale=scale)))))["volume"]["signed"] == approx(volume)


@pytest.mark.parametrize(
    ("geometry", "size", "volume"),
    [
        (box("1 2 3"), [1, 2, 3], 6),
        ('<cylinder radius="2" length="5"/>', [4, 4, 5], 20 * math.pi),
        ('<sphere radius="3"/>', [6, 6, 6], 36 * math.pi),
        ('<capsule radius="3" length="2"/>', [6, 6, 8], 54 * math.pi),
    ],
)
def test_primitives_are_closed_and_centred(stats, geometry, size, volume):
    report = stats(robot(link("a", shape(geometry))))
    assert report["topology"]["watertight"]
    assert corners(report) == [-each / 2 for each in size] + [each / 2 for each in size]
    assert report["volume"]["signed"] == approx(volume, rel=0.002)


def test_each_mesh_is_welded_by_itself_and_has_its_own_unit(tool, stats, write):
    write("box.stl", stl())
    tool.run("convert", "box.obj", "--unit", "mm", "-o", "box.3mf")
    tool.run("convert", "box.3mf", "-o", "box.glb")
    report = stats(robot(link("a", shape(mesh("box.stl")), shape(mesh("box.stl"), xyz="2 0 0"))))
    assert (report["topology"]["watertight"], report["topology"]["components"]) == (True, 2)
    for name in ("box.3mf", "box.glb"):
        assert corners(stats(robot(link("a", shape(mesh(name)))))) == approx([0, 0, 0, 0.002, 0.003, 0.004])


def test_geometry_chooses_the_shapes(stats):
    text = robot(link("a", shape(box("1 1 1")), shape(box("2 2 2"), kind="collision")))
    assert [stats(text, *each)["volume"]["signed"] for each in ([], ["--geometry", "collision"])] == [1, 8]
    bare = robot(link("a", shape(box(), kind="collision")))
    assert "--geometry collision" in stats(bare, status=2)["error"]["message"]


def test_materials_keep_their_colours_though_their_names_clash(tool, stats, write):
    for name, colour in (("one", "0 1 0"), ("two", "0 0 1")):
        write(f"{name}.obj", f"mtllib {name}.mtl\nusemtl paint\n" + obj())
        write(f"{name}.mtl", f"newmtl paint\nKd {colour}\n")
    red = '<material name="red"/>'
    shapes = [shape(mesh(name), more=red) for name in ("box.obj", "one.obj", "two.obj")]
    stats(robot('<material name="red"><color rgba="1 0 0 1"/></material>', link("a", *shapes)))
    tool.run("convert", "r.urdf", "-o", "out.obj")
    lines = [line for line in Path("out.mtl").read_text().splitlines() if line.startswith(("newmtl", "Kd"))]
    assert lines == ["newmtl red", "Kd 1 0 0", "newmtl paint", "Kd 0 1 0", "newmtl paint.2", "Kd 0 0 1"]


@pytest.mark.parametrize(
    ("place", "files", "options"),
    [
        ("arm/urdf/r.urdf", ["arm/meshes/b.obj"], []),
        ("renamed/urdf/r.urdf", ["renamed/meshes/b.obj", "renamed/package.xml"], []),
        ("other/r.urdf", ["far/meshes/b.obj"], ["--package", "arm=far"]),
        ("src/other/r.urdf", ["src/arm/meshes/b.obj"], ["--asset-root", "src"]),
        ("flat/r.urdf", ["flat/b.obj"], []),
    ],
)
def test_packages_are_found(tool, write, place, files, options):
    for name in files:
        write(name, obj())
    write(place, robot(link("a", shape(mesh("package://arm/meshes/b.obj")))))
    assert tool.stats(place, *options)["volume"]["signed"] == 24


def test_a_third_slash_after_package_does_no_harm(tool, write):
    write("arm/meshes/b.obj", obj())
    write("arm/urdf/r.urdf", robot(link("a", shape(mesh("package:///arm/meshes/b.obj")))))
    assert tool.stats("arm/urdf/r.urdf")["volume"]["signed"] == 24


@pytest.mark.parametrize("own_shapes", [[], [shape(mesh("package://arm/meshes/b.obj"))]])
def test_another_package_does_not_get_this_ones_mesh(tool, write, own_shapes):
    write("ws/arm/package.xml", "<package/>")
    write("ws/arm/meshes/b.obj", obj())
    other = write("ws/hand/meshes/b.obj", scaled_box(0.5))
    hand = link("hand", shape(mesh("package://hand/meshes/b.obj")))
    write("ws/arm/urdf/r.urdf", robot(link("arm", *own_shapes), hand, joint("arm", "hand")))
    command = ("ws/arm/urdf/r.urdf", "--link", "hand")
    assert "--package" in tool.error(*command)["message"]
    assert tool.stats(*command, "--asset-root", "ws")["volume"]["signed"] == 3
    other.unlink()
    if own_shapes:
        assert "--package" in tool.error(*command)["message"]


@pytest.mark.parametrize(
    "name",
    ["../private.obj", "package://arm/../private.obj", "package://other/private.obj", "{}/private.obj"],
)
def test_a_mesh_outside_the_package_is_not_read(tool, write, tmp_path, name):
    write("private.obj", obj())
    write("arm/r.urdf", robot(link("a", shape(mesh(name.format(tmp_path))))))
    assert "--asset-root" in tool.error("arm/r.urdf")["message"]


def test_it_is_read_in_an_archive_but_not_found_by_a_search(tool, write):
    files = {
        "arm/urdf/r.urdf": robot(link("a", shape(mesh("package://arm/b.obj", "2 1 1")))),
        "arm/b.obj": obj(),
    }
    with zipfile.ZipFile("arm.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
            write(name, text)
    assert tool.stats("arm.zip/arm/urdf/r.urdf")["volume"]["signed"] == 48
    assert [tool.stats(each)["file"]["format"] for each in ("arm", "arm.zip")] == ["obj", "obj"]


def test_no_output_replaces_a_mesh_that_is_not_read(tool, stats, write):
    write("other.stl", stl())
    stats(robot(link("a", shape(box()), shape(mesh("other.stl"), kind="collision"))))
    tool.run("convert", "r.urdf", "-o", "other.stl", status=2)
    assert Path("other.stl").read_bytes() == stl()


def test_comments_may_be_as_ros_takes_them(tool, write):
    text = "<!-- see index.html -- by Andr\xe9 -->\n" + robot(
        "<!-- ---- <xacro:old/> -->", link("a", shape(box("1 2 3")))
    )
    assert tool.stats(write("r.urdf", text.encode("latin-1")))["volume"]["signed"] == 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (robot('<xacro:include filename="a"/>'), "run 'xacro"),
        (robot(link("a", shape(box("${w} 1 1")))), "run 'xacro"),
        ("<mujoco><worldbody/></mujoco>", "MJCF"),
        (robot(link("a"), link("a")), "two links"),
        (robot(link("a"), joint("a", "b")), "'b', which is no link"),
        (robot(link("a"), link("b"), joint("a", "b"), joint("b", "a")), "loop"),
        (robot(link("a", shape(box("1 2")))), "needs 3"),
        (robot(link("a", shape(mesh("gone.stl")))), "'gone.stl' was not found"),
        (robot(link("a", shape(mesh("r.urdf")))), "a URDF itself"),
        (robot(link("a", shape("<plane/>"))), "'plane'"),
    ],
)
def test_a_refusal_names_its_cause(stats, text, words):
    assert words in stats(text, status=2)["error"]["message"]


def test_diff_and_a_baseline_notice_a_changed_mesh(tool, stats, write):
    stats(robot(link("a", shape(mesh()))))
    write("same.urdf", robot(link("a", shape(box("2 3 4"), xyz="1 1.5 2"))))
    tool.run("diff", "r.urdf", "same.urdf", "--max-distance", "1e-6")
    tool.run("check", "r.urdf", "--baseline", "base.jsonl", "--update")
    write("box.obj", obj().replace("4", "5", 1))
    tool.run("check", "r.urdf", "--baseline", "base.jsonl", status=1)
