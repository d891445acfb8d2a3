import re
import struct
import zipfile

import pytest
from scene_writers import CORE, assembly, mesh_object, model, three_mf
from shapes import CORNERS, TRIANGLES, assert_box, extent, part_areas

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
