import io
import json
import re
import struct
import zipfile

import pytest
from scene_writers import CORE, PRODUCTION, assembly, mesh_object, model, three_mf, zip_of
from shapes import CORNERS, TRIANGLES, assert_box, extent, obj, part_areas, torus

SMALL_MEMORY = 500 << 20


@pytest.mark.parametrize(
    "options",
    [{}, {"streamed": True}, {"zip64": True}, {"method": zipfile.ZIP_STORED}, {"name": "other/Root.model"}],
    ids=str,
)
def test_each_container_gives_the_fingerprint_of_the_obj(tool, options):
    report = tool.stats("-", input=three_mf(**options))
    assert report["fingerprint"] == tool.stats("tests/cases/clean-box.obj")["fingerprint"]
    assert (report["file"]["format"], report["file"]["unit"], report["file"]["welded"]) == (
        "3mf",
        0.001,
        False,
    )


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace('"', "'"),
        lambda text: text.replace("\n", ""),
        lambda text: text.replace("\n", "\r\n\t").replace("/>", " />"),
        lambda text: re.sub(r'(x="\d") (y="\d")', r"\2 \1", text),
        lambda text: text.replace('x="2"', 'x=" +2.0E0 "'),
        lambda text: text.replace("<vertices>", '<vertices><!-- <vertices><vertex x="9" y="9" z="9"/> -->'),
        lambda text: re.sub(r"<(/?)(\w)", r"<\1c:\2", text).replace("xmlns=", "xmlns:c="),
        lambda text: text.replace(CORE, "http://software.ultimaker.com/xml/cura/3mf/2015/10"),
        lambda text: "\ufeff" + text,
    ],
)
def test_spellings_of_the_xml(tool, respell):
    assert_box(tool.stats("-", input=three_mf(respell(model()))))


def test_components_are_placed_through_forward_references_and_mirrors(tool):
    resources = assembly(
        2,
        'objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"',
        'objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"',
    )
    items = '<item objectid="2" transform="0 2 0 -2 0 0 0 0 2 0 0 10"/>'
    report = tool.stats("-", input=three_mf(model(resources + mesh_object() + mesh_object(3), items)))
    assert report["volume"]["signed"] == pytest.approx(2 * 8 * 24)
    assert extent(report) == [-6, -4, 10, 0, 14, 18]


def test_units_convert(tool):
    inches = three_mf(model(attributes='unit="inch"'))
    assert tool.stats("-", input=inches)["file"]["unit"] == 0.0254
    assert extent(tool.stats("-", "--to", "mm", input=inches))[3:] == pytest.approx([50.8, 76.2, 101.6])


def test_materials_and_colours_are_parts(tool):
    groups = (
        '<basematerials id="5"><base name="PLA" displaycolor="#FF0000"/></basematerials>'
        '<m:colorgroup xmlns:m="m" id="6"><m:color color="#00FF00"/></m:colorgroup>'
    )
    box = mesh_object(
        attributes='name="lid" pid="5" pindex="0"', marks=lambda at: ' pid="6" p1="0"' * (at < 2)
    )
    content = three_mf(model(groups + box))
    assert part_areas(tool.stats("-", "--by", "material", input=content)) == {"#00FF00": 6, "PLA": 46}
    assert part_areas(tool.stats("-", "--by", "object", input=content)) == {"lid": 52}


LARGE = [(10 * x, 10 * y, 10 * z) for x, y, z in CORNERS]


def test_bambu_parts_in_other_files_without_their_modifier(tool):
    root = model(
        assembly(3, *(f'p:path="/3D/Objects/a.model" objectid="{each}"' for each in (1, 2))),
        '<item objectid="3"/>',
        'requiredextensions="p"',
    )
    settings = (
        '<config><object id="3"><metadata key="name" value="bracket"/>'
        '<part id="1" subtype="normal_part"><metadata key="name" value="body"/></part>'
        '<part id="2" subtype="negative_part"/></object></config>'
    )
    parts = {
        "3D/Objects/a.model": model(mesh_object() + mesh_object(2, corners=LARGE), ""),
        "Metadata/model_settings.config": settings,
    }
    report = tool.stats("-", "--by", "group", input=three_mf(root, parts))
    assert_box(report, ["modifier_left_out"])
    assert part_areas(report) == {"body": 52}


def test_a_negative_part_is_cut_from_its_own_object_only(tool, write, tmp_path):
    """It takes 1 x 3 x 4 from the first box, and reaches as far into the second, which is another object."""
    shifted = 'objectid="1" transform="1 0 0 0 1 0 0 0 1 {} 0 0"'
    resources = mesh_object() + mesh_object(2, corners=[(1 + 1.5 * x, y, z) for x, y, z in CORNERS])
    resources += assembly(3, 'objectid="1"', 'objectid="2"')
    root = model(resources, f'<item objectid="3"/><item {shifted.format(3)}/>')
    settings = '<config><object id="3"><part id="2" subtype="negative_part"/></object></config>'
    path = write("a.3mf", three_mf(root, {"Metadata/model_settings.config": settings}))
    solid = tool.stats(path, "--with", "solid")["solid"]
    assert abs(solid["volume"] - (12 + 24)) <= solid["error"] + 1e-9 < 0.04
    assert b"not cut away" in tool.run("repair", path, "-o", tmp_path / "plain.stl").stderr
    tool.run("repair", path, "-o", tmp_path / "cut.stl", "--remesh", "60")
    assert tool.stats(tmp_path / "cut.stl")["volume"]["enclosed"] == pytest.approx(36, rel=0.02)
    united = json.loads(tool.run("repair", path, "-o", tmp_path / "united.stl", "--unite").stdout)
    assert (united["after"]["volume"]["enclosed"], united["after"]["solid"]["bodies"]) == (36, 2)
    tool.run("query", path, write("p.csv", "x,y,z\n0.75,1.5,2\n2,1.5,2\n"), "-o", tmp_path / "sdf.csv")
    assert (tmp_path / "sdf.csv").read_text().split() == ["sdf", "-0.25", "1"]
    tool.run("sample", path, "--outer", "-n", "200", "-o", tmp_path / "outer.csv")
    xs = [float(line.split(",")[0]) for line in (tmp_path / "outer.csv").read_text().split()[1:]]
    assert not [x for x in xs if 1.001 < x < 2.999]


def test_a_changed_negative_volume_is_a_change(tool, write, tmp_path):
    def bored(name, scale=1, shift=0):
        bore = mesh_object(2, corners=[(0.5 + shift + scale * x / 4, 1 + y / 3, z) for x, y, z in CORNERS])
        root = model(
            mesh_object() + bore + assembly(3, 'objectid="1"', 'objectid="2"'), '<item objectid="3"/>'
        )
        settings = '<config><object id="3"><part id="2" subtype="negative_part"/></object></config>'
        return write(name, three_mf(root, {"Metadata/model_settings.config": settings}))

    first = bored("a.3mf")
    assert tool.stats(first)["asset"]["negative"] == {"volume": 2, "centroid": [0.75, 1.5, 2]}
    tool.run("diff", first, bored("b.3mf"))
    tool.run("duplicates", first, tmp_path / "b.3mf", "--fail", status=1)
    tool.run("check", tmp_path / "b.3mf", "--baseline", tmp_path / "base.jsonl", "--update")
    for change in ({"scale": 2}, {"shift": 0.1}):
        other = bored("b.3mf", **change)
        for limit in ([], ["--max-distance", "0.01"]):
            assert json.loads(tool.run("diff", first, other, *limit, status=1).stdout)["differences"] == [
                "shape"
            ]
        tool.run("duplicates", first, other, "--fail")
        tool.run("check", other, "--baseline", tmp_path / "base.jsonl", status=1)


def test_prusa_volumes_without_their_modifier(tool):
    both = mesh_object(
        corners=LARGE + CORNERS, triangles=TRIANGLES + [[8 + index for index in each] for each in TRIANGLES]
    )
    volumes = "".join(
        f'<volume firstid="{first}" lastid="{first + 11}"><metadata type="volume" key="volume_type" value="{kind}"/></volume>'
        for first, kind in ((0, "ParameterModifier"), (12, "ModelPart"))
    )
    parts = {"Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'}
    report = tool.stats("-", input=three_mf(model(both), parts))
    assert_box(report, ["modifier_left_out"])
    assert extent(report) == [0, 0, 0, 2, 3, 4]


def test_cura_soup_is_welded_without_its_blocker(tool):
    soup = mesh_object(
        corners=[CORNERS[index] for each in TRIANGLES for index in each],
        triangles=[(at, at + 1, at + 2) for at in range(0, 36, 3)],
    )
    mark = '<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>'
    content = three_mf(
        model(soup + mesh_object(2, corners=LARGE, extra=mark), '<item objectid="1"/><item objectid="2"/>')
    )
    assert_box(tool.stats("-", input=content), ["modifier_left_out"])
    assert tool.stats("-", "--no-weld", input=content)["topology"]["components"] == 12


def test_support_and_unprintable_objects_are_measured_with_a_warning(tool):
    assert_box(
        tool.stats("-", input=three_mf(model(mesh_object(attributes='type="support"')))), ["support_object"]
    )
    assert_box(
        tool.stats("-", input=three_mf(model(items='<item objectid="1" printable="0"/>'))), ["not_printable"]
    )


def doublings(count):
    levels = (assembly(level + 1, *[f'objectid="{level}"'] * 2) for level in range(1, count + 1))
    return model(mesh_object() + "".join(levels), f'<item objectid="{count + 1}"/>')


@pytest.mark.parametrize(
    "root, code, mentions",
    [
        (model().replace('v3="1"', 'v3="8"', 1), "bad_index", "line 15"),
        (model().replace('z="4"', 'z="four"', 1), "bad_number", "line 9"),
        (model()[:400], "truncated", "3dmodel.model"),
        (model(items='<item objectid="7"/>'), "bad_index", "object 7"),
        (model(items=""), "empty", "places no object"),
        (model(assembly(1, 'objectid="1"')), "corrupt", "cycle"),
        (model(attributes='unit="furlong"'), "syntax", "furlong"),
        (
            model(
                attributes='xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions="b"'
            ),
            "unsupported",
            "beam",
        ),
        (model().replace("<model", '<!DOCTYPE model [<!ENTITY a "2">]><model'), "unsupported", "entities"),
        (model("<a>" * 20_000), "limit", "nesting"),
        (doublings(100), "limit", "instanced"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named_quickly(tool, root, code, mentions):
    error = tool.error("-", input=three_mf(root), memory=SMALL_MEMORY, timeout=20)
    assert error["code"] == code
    assert mentions in error["message"]


def test_damage_to_the_container(tool, write):
    stored = three_mf(method=zipfile.ZIP_STORED)
    assert "checksum" in tool.error("-", input=stored.replace(b'x="2"', b'x="3"', 1))["message"]
    assert tool.error(write("a.3mf", stored[:-30]))["code"] == "truncated"
    huge = bytearray(three_mf())
    struct.pack_into("<I", huge, huge.rindex(b"PK\1\2") + 24, 4_000_000_000)
    assert tool.error("-", input=bytes(huge), memory=SMALL_MEMORY)["code"] == "limit"


VANISHED = 'transform="0 0 0 0 0 0 0 0 0 9 9 9"'


@pytest.mark.parametrize(
    "root",
    [
        model(items=f'<item objectid="1"/><item objectid="1" {VANISHED}/>'),
        model(
            mesh_object() + assembly(2, 'objectid="1"', f'objectid="1" {VANISHED}'), '<item objectid="2"/>'
        ),
    ],
    ids=["item", "component"],
)
def test_a_scale_of_zero_is_left_out(tool, root):
    report = tool.stats("-", input=three_mf(root))
    assert_box(report)
    assert report["counts"]["vertices"] == 8


def test_a_build_that_has_vanished_is_empty(tool):
    error = tool.error("-", input=three_mf(model(items=f'<item objectid="1" {VANISHED}/>')))
    assert (error["code"], "scale of zero" in error["message"]) == ("empty", True)


ALTERNATIVES = "http://schemas.microsoft.com/3dmanufacturing/production/alternatives/2021/04"


def with_alternatives(resolution, *alternatives):
    """The root's own mesh is too large. In the second part, so is object 3."""
    listed = "".join(f"<pa:alternative {each}/>" for each in alternatives)
    stand_in = mesh_object(
        attributes=f'name="gear" pa:modelresolution="{resolution}"',
        corners=LARGE,
        extra=f"<pa:alternatives>{listed}</pa:alternatives>",
    )
    root = model(stand_in + mesh_object(4), attributes=f'xmlns:pa="{ALTERNATIVES}" requiredextensions="p pa"')
    parts = {
        "3D/full.model": model(mesh_object(2) + mesh_object(3, corners=LARGE), ""),
        "3D/locked.model": b"\x8f\x01",
    }
    return three_mf(root, parts)


FULL = 'objectid="2" path="/3D/full.model"'
ROUGH = 'objectid="3" path="/3D/full.model" modelresolution="lowres"'
LOCKED = 'objectid="2" path="/3D/locked.model"'


@pytest.mark.parametrize(
    "resolution, alternatives",
    [
        ("lowres", [FULL]),
        ("obfuscated", [ROUGH, FULL]),
        ("fullres", [FULL]),
        ("lowres", [LOCKED, FULL]),
        ("lowres", ['objectid="4"']),
    ],
)
def test_the_first_alternative_of_full_resolution_is_measured(tool, resolution, alternatives):
    report = tool.stats("-", "--by", "object", input=with_alternatives(resolution, *alternatives))
    assert_box(report)
    assert part_areas(report) == {"gear": 52}


@pytest.mark.parametrize(
    "content, mentions",
    [
        (with_alternatives("lowres"), "low-resolution stand-in"),
        (with_alternatives("obfuscated", ROUGH), "obfuscated stand-in"),
        (with_alternatives("lowres", LOCKED), "locked.model"),
        (three_mf(model(mesh_object(attributes='xmlns:s="s" s:meshresolution="lowres"'))), "slices"),
        (three_mf(model(attributes=f'xmlns:x="{PRODUCTION}/more" requiredextensions="x"')), "2015/06/more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stand_in_is_never_measured(tool, content, mentions):
    error = tool.error("-", input=content)
    assert (error["code"], mentions in error["message"]) == ("unsupported", True)


def in_a_folder(**others):
    with zipfile.ZipFile(io.BytesIO(three_mf(name="3D/root.model"))) as package:
        members = {f"My part/{name}": package.read(name) for name in package.namelist()}
    return zip_of({"My part/": "", "__MACOSX/My part/_rels/._.rels": "x", **members, **others})


@pytest.mark.parametrize("name", ["part.3mf", "part.zip"])
def test_a_package_that_was_zipped_inside_a_folder(tool, write, name):
    assert_box(tool.stats(write(name, in_a_folder())))


def test_a_zip_with_more_than_that_folder_stays_an_archive(tool, write):
    path = write("parts.zip", in_a_folder(**{"other.3mf": three_mf()}))
    assert tool.stats(path)["file"]["path"].endswith("other.3mf")


def test_a_large_model_is_written_and_read_alike_at_any_thread_count(tool, write):
    """It is deflated in many blocks, and inflated by a thread of its own."""
    source = write("torus.obj", obj(*torus(300, 200)))
    written = []
    for threads in ("1", "3"):
        target = source.with_name(f"{threads}.3mf")
        tool.run("convert", source, "-o", target, "--threads", threads)
        assert tool.stats(target, "--threads", threads)["fingerprint"] == tool.stats(source)["fingerprint"]
        written.append(target.read_bytes())
    assert written[0] == written[1]
    with zipfile.ZipFile(target) as archive:
        assert archive.read("3D/3dmodel.model").count(b"<triangle ") == 120_000
