"""Where a model's side files may lie, and that no output replaces one."""

import json
import os
from pathlib import Path

import pytest
from converting import convert
from scene_writers import collada, fbx_records, text_fbx, zip_of
from shapes import assert_box, obj
from writers import Model, faces, ply, stl, vertices

pytestmark = pytest.mark.usefixtures("own_folder")

LAMP = "newmtl lamp\nKe 1 2 3\n"


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).symlink_to(target)


def lamp_obj(library):
    return f"mtllib {library}\nusemtl lamp\n" + obj()


def reads_library(tool, *arguments):
    report = tool.stats(*arguments, "--by", "material")
    is_read = report["parts"][0].get("emission") == [1, 2, 3]
    told = [each for each in report["warnings"] if each["code"] == "side_file_outside"]
    assert len(told) == (0 if is_read else 1)
    assert all("--asset-root" in each["message"] for each in told)
    return is_read


@pytest.mark.parametrize(
    "name",
    [
        "../private/a.mtl",
        "..\\private\\a.mtl",
        "{}/private/a.mtl",
        "file://{}/private/a.mtl",
        "link.mtl",
        "linked/a.mtl",
    ],
)
def test_a_library_outside_is_read_only_under_the_asset_root(tool, write, tmp_path, name):
    write("private/a.mtl", LAMP)
    write("download/box.obj", lamp_obj(name.format(tmp_path)))
    link("download/link.mtl", "../private/a.mtl")
    link("download/linked", "../private")
    assert not reads_library(tool, "download/box.obj")
    assert not reads_library(tool, "download")
    assert reads_library(tool, "download/box.obj", "--asset-root", "private")
    assert reads_library(tool, "download", "private")


@pytest.mark.parametrize("name", ["../private/a.bin", "{}/private/a.bin", "link.bin", "linked/a.bin"])
def test_a_buffer_outside_is_an_error(tool, write, tmp_path, name):
    write("private/a.bin", Model().data)
    write("download/a.gltf", Model().text(name.format(tmp_path)))
    link("download/link.bin", "../private/a.bin")
    link("download/linked", "../private")
    error = tool.error("download/a.gltf")
    assert error["code"] == "unreadable"
    assert "--asset-root" in error["message"]


def test_the_message_does_not_tell_whether_the_file_exists(tool, write):
    write("download/a.gltf", Model().text("../a.bin"))
    before = tool.error("download/a.gltf")
    write("a.bin", Model().data)
    assert tool.error("download/a.gltf") == before


def test_a_ros_package_lets_in_its_own_files(tool, write):
    write("arm/meshes/box.obj", lamp_obj("../materials/a.mtl"))
    write("arm/meshes/by-url.obj", lamp_obj("package://arm/materials/a.mtl"))
    write("arm/materials/a.mtl", LAMP)
    assert not reads_library(tool, "arm/meshes/box.obj")
    write("arm/package.xml", "<package/>")
    assert reads_library(tool, "arm/meshes/box.obj")
    assert reads_library(tool, "arm/meshes/by-url.obj")


@pytest.mark.parametrize("name", ["C:\\Users\\a\\looks\\a.mtl", "/home/a/looks/a.mtl", "../../looks/a.mtl"])
def test_a_path_of_the_authors_machine_is_found_by_its_last_parts(tool, write, name):
    members = {"m/box.obj": lamp_obj(name), "m/looks/a.mtl": LAMP, "m/a.mtl": "newmtl lamp\nKe 9 9 9\n"}
    for path, content in members.items():
        write(path, content)
    assert reads_library(tool, "m/box.obj")
    assert reads_library(tool, write("m.zip", zip_of(members)))


def test_another_models_file_of_the_same_name_is_not_taken(tool, write):
    write("m/one/box.obj", lamp_obj("a.mtl"))
    write("m/a.mtl", LAMP)
    assert [each["code"] for each in tool.stats("m")["warnings"]] == ["missing_material_library"]
    write("g/a.gltf", Model().text("../buffers/a.bin"))
    write("g/a.bin", Model().data)
    assert "--asset-root" in tool.error("g/a.gltf")["message"]


@pytest.mark.parametrize(
    ("model", "buffer", "is_read"),
    [
        ("blobs/1", "blobs/2", True),
        (".git/annex/objects/aa/bb/K1/K1", ".git/annex/objects/cc/dd/K2/K2", True),
        ("blobs/1", "private/2", False),
    ],
)
def test_a_link_may_lead_into_the_models_own_store(tool, write, model, buffer, is_read):
    link("snapshot/a.gltf", write(model, Model().text("a.bin")))
    link("snapshot/a.bin", write(buffer, Model().data))
    if is_read:
        assert_box(tool.stats("snapshot/a.gltf"))
    else:
        assert "--asset-root" in tool.error("snapshot/a.gltf")["message"]


def test_only_a_link_leads_into_the_store(tool, write):
    link("snapshot/a.gltf", write("blobs/1", Model().text("../blobs/2")))
    write("blobs/2", Model().data)
    assert "--asset-root" in tool.error("snapshot/a.gltf")["message"]


def textured_gltf(name):
    model = Model()
    model.json["images"] = [{"uri": name}]
    return model.text()


def textured_fbx(name):
    text = text_fbx(fbx_records())
    return text.replace(
        "Objects:  {", f'Objects:  {{\nTexture: 77, "Texture::t", "" {{\nRelativeFilename: "{name}"\n}}', 1
    )


# Each gives the files of a model that names a texture.
TEXTURED = {
    "obj": lambda name: {"obj": lamp_obj("model.mtl"), "mtl": f"newmtl lamp\nmap_Kd {name}\n"},
    "bump": lambda name: {"obj": lamp_obj("model.mtl"), "mtl": f"newmtl other\nBump -bm 0.5 {name}\n"},
    "gltf": lambda name: {"gltf": textured_gltf(name)},
    "dae": lambda name: {
        "dae": collada().replace(
            "<library_geometries>",
            f"<library_images><image><init_from>{name}</init_from></image></library_images><library_geometries>",
        )
    },
    "fbx": lambda name: {"fbx": textured_fbx(name)},
    "ply": lambda name: {
        "ply": ply("ascii", vertices(), faces()).replace(
            b"comment end_header", f"comment TextureFile {name}".encode()
        )
    },
}


def write_textured(write, kind, name):
    paths = [write(f"m/model.{extension}", content) for extension, content in TEXTURED[kind](name).items()]
    return paths[0]


@pytest.mark.parametrize("kind", ["obj", "gltf", "dae", "fbx"])
def test_a_texture_outside_is_a_warning_of_the_writers(tool, write, kind):
    write("private/a.png", "picture")
    model = write_textured(write, kind, "../private/a.png")
    assert "--asset-root" in convert(tool, model, "glb")[1]["side_file_outside"]
    assert "side_file_outside" not in convert(tool, model, "glb", "--asset-root", ".")[1]


@pytest.mark.parametrize("kind", TEXTURED)
@pytest.mark.parametrize("arguments", ["m -o m", "m -o m --show defects", "m/model.{} -o m/model.png"])
def test_no_picture_replaces_a_texture(tool, write, kind, arguments):
    model = write_textured(write, kind, "model.png")
    texture = write("m/model.png", "picture")
    done = tool.run("render", *arguments.format(model.suffix[1:]).split(), "--size", "32", status=2)
    assert b"needs" in done.stderr
    assert texture.read_text() == "picture"


def test_no_output_replaces_another_models_side_file(tool, write):
    write_textured(write, "obj", "../maps/box.png")
    write("m/box.stl", stl())
    texture = write("maps/box.png", "picture")
    tool.run("render", "m", "-o", "maps", "--size", "32", status=2)
    tool.run("diff", "m/box.stl", "m/model.obj", "--picture", texture, status=2)
    tool.run("stats", "m", "-o", texture, status=2)
    assert texture.read_text() == "picture"
    assert os.path.exists("maps/model.png")

    write("g/z.gltf", Model().text("box.npz"))
    write("g/box.stl", stl())
    buffer = write("g/box.npz", Model().data)
    tool.run("sample", "g", "-n", "3", "-o", "g", status=2)
    tool.run("sample", "g/z.gltf", "-n", "3", "-o", buffer, status=2)
    assert buffer.read_bytes() == Model().data


def test_earlier_pictures_beside_the_models_are_replaced(tool, write):
    write_textured(write, "obj", "wood.png")
    write("m/wood.png", "picture")
    for size in (32, 48):
        record = json.loads(tool.run("render", "m", "-o", "m", "--size", str(size)).stdout)
        assert record["output"]["width"] == size


@pytest.mark.parametrize("arguments", ["project/models/a.gltf --asset-root project", "project"])
def test_suggested_commands_reach_the_side_files(tool, write, arguments):
    model = Model()
    model.primitive["indices"] = model.indices([0, 2, 1, 0, 1, 4, 1, 2, 4])
    write("project/models/a.gltf", model.text("../a.bin"))
    write("project/a.bin", model.data)
    findings = json.loads(tool.run("inspect", *arguments.split(), "--format", "json").stdout)["findings"]
    [holes] = [each for each in findings if each["code"] == "holes"]
    for command in (holes["command"], holes["show"]):
        tool.run(*command.split()[1:])


def test_a_missing_texture_tells_no_folder(tool, write):
    write("client/job/a.obj", "mtllib a.mtl\nusemtl paint\n" + obj())
    write("client/job/a.mtl", "newmtl paint\nmap_Kd maps/gone.png\n")
    Path("public").mkdir()
    assert b"gone.png" in tool.run("convert", "client/job/a.obj", "-o", "public/a.obj").stderr
    assert "map_Kd maps/gone.png\n" in Path("public/a.mtl").read_text()
