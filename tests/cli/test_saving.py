"""Where convert and repair put their outputs, and that no file is left damaged."""

import io
import os
import resource
import signal
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from converting import MTL, PAINTED, convert, records, two_named_boxes
from disk import FAILING_DISK, contents
from shapes import TRIANGLES, obj, torus
from writers import faces, ply, stl, vertices

pytestmark = pytest.mark.usefixtures("own_folder")


def test_textures_are_found_from_the_new_place_and_foreign_libraries_stay(tool, write):
    two_named_boxes(write)
    write("out/new.mtl", "newmtl theirs\n")
    for _ in range(2):
        convert(tool, "parts.obj", "obj", name="out/new")
    assert sorted(os.listdir("out")) == ["new.mtl", "new.obj", "new.obj.mtl"]
    assert Path("out/new.mtl").read_text() == "newmtl theirs\n"
    assert "map_Kd ../maps/glass.png\n" in Path("out/new.obj.mtl").read_text()


def test_the_library_of_an_output_that_was_renamed_stays(tool, write):
    colours = {"red": "1 0 0", "green": "0 1 0", "blue": "0 0 1"}
    for name, colour in colours.items():
        write("in/a.mtl", f"newmtl paint\nKd {colour}\n")
        tool.run("convert", write("in/a.obj", "mtllib a.mtl\nusemtl paint\n" + obj()), "-o", "part.obj")
        os.rename("part.obj", f"{name}.obj")
    for name, colour in colours.items():
        library = Path(f"{name}.obj").read_text().split()[1]
        assert f"Kd {colour}\n" in Path(library).read_text()


def test_a_plys_texture_is_found_from_the_new_place(tool, write):
    tool.run("convert", write("in/a.obj", obj()), "-o", "in/a.ply", "--ascii")
    write(
        "in/a.ply", Path("in/a.ply").read_text().replace("element", "comment TextureFile a.png\nelement", 1)
    )
    tool.run("convert", "in/a.ply", "-o", "a.ply")
    assert b"\ncomment TextureFile in/a.png\n" in Path("a.ply").read_bytes()


def test_an_input_is_replaced_only_if_it_loses_nothing(tool, write):
    path = two_named_boxes(write)
    path.write_text("# By someone\n" + path.read_text() + "# CC-BY, from D:\\\n")
    tool.run("convert", path, "-o", path, "--scale", "2")
    assert path.read_text().startswith("# By someone\n# CC-BY, from D:/\nmtllib parts.mtl\n")
    assert (Path("parts.mtl").read_text(), tool.stats(path)["area"]["total"]) == (MTL, 4 * 5 * 52)
    tool.run("convert", write("text.ply", PAINTED), "-o", "text.ply")
    assert b"format ascii" in Path("text.ply").read_bytes()

    tool.run("convert", write("part.stl", stl(header=b"Part 4711")), "-o", "part.stl")
    assert Path("part.stl").read_bytes().startswith(b"Part 4711 ")

    tool.run("convert", path, "-o", "scene.glb")
    for name, content, loss in [
        ("lines.obj", obj() + "l 1 7\n", "lines"),
        ("smooth.obj", "# \ns 1\n" + obj(), "smoothing groups"),
        ("zbrush.obj", obj() + "#MRGB ff102030\n", "ZBrush"),
        ("uvw.obj", obj() + "vt 0 0 0.5\n", "third"),
        ("weights.obj", obj() + "v 0 0 0 2\n", "weights"),
        ("hot.obj", obj() + "v 0 0 0 2.5 1 1\n", "above 1"),
        ("lost.obj", "mtllib gone.mtl\n" + obj(), "missing_material_library"),
        ("really.obj", stl(), "its format"),
        ("camera.ply", ply("ascii", vertices(), faces(), ("camera", ["float f"], [[1]])), "'camera'"),
        ("scene.glb", Path("scene.glb").read_bytes(), "scene"),
    ]:
        write(name, content)
        before = contents()
        assert loss in records(tool, name, "-o", name, status=2)[0]["error"]["message"]
        assert contents() == before


@pytest.mark.parametrize("call", ["fsync", "close"])
def test_a_failing_disk_leaves_the_old_file(tool, write, call):
    two_named_boxes(write)
    write("old.obj", "old")
    before = contents()
    failing = {**os.environ, "LD_PRELOAD": str(FAILING_DISK), "FAILING_CALL": call}
    for output in ("old.obj", "new.3mf", "parts.obj"):
        assert b"quota" in tool.run("convert", "parts.obj", "-o", output, env=failing, status=2).stderr
    assert contents() == before


def test_running_out_of_room_leaves_the_old_file(tool, write):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    write("torus.obj", obj(*torus(100, 50)))
    before = contents()
    for command in ("convert", "repair"):
        tool.run(
            command, "torus.obj", "-o", "torus.obj", "--triangulate", preexec_fn=limit_file_size, status=2
        )
    assert contents() == before


def test_a_killed_run_leaves_only_whole_files_and_resumes(tool, write):
    for number in range(30):
        write(f"in/{number}.obj", obj(*torus(60, 40)))
    arguments = ["in", "-o", "out", "--output-format", "3mf", "--resume"]
    with subprocess.Popen([tool.path, "convert", *arguments], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGKILL)
    assert any(each.get("skipped") for each in records(tool, *arguments))
    fingerprints = [each["fingerprint"] for each in tool.records("out")]
    assert fingerprints == [tool.stats("in/0.obj")["fingerprint"]] * 30


@pytest.fixture
def tree(write):
    for name in ("in/a.obj", "in/deep/b.v2.obj", "in/deep/twin.obj"):
        write(name, obj(faces=TRIANGLES))
    write("in/deep/twin.stl", stl())
    write("in/broken.obj", "v 1\nf 1 2 3\n")
    return ["a.ply", "deep/b.v2.ply", "deep/twin.obj.ply", "deep/twin.stl.ply"]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def test_a_folder_is_mirrored_and_no_two_inputs_share_an_output(tool, tree):
    done = records(tool, "in", "-o", "out", "--output-format", ".PLY", status=2)
    assert ["error" in each for each in done] == [False, True, False, False, False]
    assert files_in("out") == tree
    for shard in range(3):
        subprocess.run(
            [tool.path, "convert", "in", "-o", "shards", "--output-format", "ply", "--shard", f"{shard}/3"],
            capture_output=True,
        )
    assert files_in("shards") == tree
    records(tool, "in/a.obj", "in/deep/b.v2.obj", "-o", "named", "--output-format", "ply")
    assert files_in("named") == tree[:2]
    records(tool, "in/a.obj", "-o", "one", "--output-format", "ply")
    assert files_in("one") == tree[:1]


def test_resume_skips_what_is_done(tool, tree):
    command = ["in", "--exclude", "broken.*", "-o", "in/out", "--output-format", "ply", "--resume"]
    records(tool, *command)
    os.remove("in/out/a.ply")
    os.utime("in/out/deep/b.v2.ply", (1, 1))
    assert [each.get("skipped", False) for each in records(tool, *command)] == [False, False, True, True]
    assert files_in("in/out") == [".meshgauge-resume", *tree]


def test_an_output_never_replaces_another_input(tool, tree):
    before = contents()
    done = records(
        tool, "in/deep/twin.obj", "in/deep/twin.stl", "-o", "in/deep", "--output-format", "obj", status=2
    )
    assert ["error" in each for each in done] == [False, True]
    assert contents() == before


def test_archives_are_mirrored_and_no_member_leaves_the_folder(tool):
    with zipfile.ZipFile("parts.zip", "w") as archive:
        archive.writestr("x/a.stl", stl())
        archive.writestr("../../b.stl", stl())
    records(tool, "parts.zip", "-o", "out", "--output-format", "off")
    assert files_in("out") == ["b.off", "x/a.off"]
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        member = tarfile.TarInfo("x/a.stl")
        member.size = len(stl())
        archive.addfile(member, io.BytesIO(stl()))
    records(tool, "-", "-o", "piped", "--output-format", "off", input=stream.getvalue())
    assert files_in("piped") == ["x/a.stl.off"]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("in/a.obj -o a.fbx", "must end in"),
        ("in/a.obj -o -", "standard output"),
        ("in/a.obj -o a.ply --output-format stl", "--output-format"),
        ("in -o all.ply", "give a folder"),
        ("in -o out", "--output-format"),
        ("in -o out --output-format fbx", "fbx"),
    ],
)
def test_usage(tool, tree, arguments, hint):
    assert hint in tool.usage("convert", *arguments.split())
    assert os.listdir() == ["in"]
