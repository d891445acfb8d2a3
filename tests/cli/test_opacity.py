"""What a viewer shows as opaque stays so in every output, and what it shows through stays that too."""

import json
import struct

import pytest
from converting import convert
from scene_writers import (
    collada,
    fbx_geometry,
    fbx_node,
    fbx_object,
    fbx_properties,
    fbx_records,
    polylist,
    text_fbx,
)
from shapes import CORNERS, obj
from writers import Model

pytestmark = pytest.mark.usefixtures("own_folder")


def opacities(tool, source):
    """Those of the vertices in a GLB that is made of it, by the standard's formula."""
    content = convert(tool, source, "glb --merge")[0].read_bytes()
    [length] = struct.unpack_from("<I", content, 12)
    root = json.loads(content[20 : 20 + length])
    [primitive] = root["meshes"][0]["primitives"]
    material = root["materials"][primitive["material"]]
    if material.get("alphaMode", "OPAQUE") == "OPAQUE":
        return [1]
    alphas = [1]
    if "COLOR_0" in primitive["attributes"]:
        accessor = root["accessors"][primitive["attributes"]["COLOR_0"]]
        start = 28 + length + root["bufferViews"][accessor["bufferView"]]["byteOffset"]
        alphas = struct.unpack_from(f"<{4 * accessor['count']}f", content, start)[3::4]
    factor = material["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4)[3]
    return sorted({round(factor * alpha, 5) for alpha in alphas})


@pytest.mark.parametrize(
    "corners", [CORNERS, [(*corner, 1, 0, 0) for corner in CORNERS]], ids=["plain", "painted"]
)
@pytest.mark.parametrize(
    "lines, expected",
    [
        ("Tr 1.000000", 1),
        ("Tr 0", 1),
        ("Tr 0.25", 0.75),
        ("d 0.5\nTr 1", 0.5),
        ("Tr 1\nd 0", 0),
        ("d 1\nTr 1", 1),
    ],
)
def test_mtl(tool, write, corners, lines, expected):
    write("a.mtl", f"newmtl skin\nKd 0.9 0.6 0.5\n{lines}\n")
    assert opacities(tool, write("a.obj", "mtllib a.mtl\nusemtl skin\n" + obj(corners))) == [expected]


def gltf(alpha, vertex_alphas=None, **material):
    model = Model()
    model.json["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, alpha]}, **material}]
    model.primitive["material"] = 0
    if vertex_alphas:
        model.primitive["attributes"]["COLOR_0"] = model.accessor(
            [(0.5, 1, 1, each) for each in vertex_alphas * 4]
        )
    return model.glb()


@pytest.mark.parametrize(
    "content, expected",
    [
        (gltf(0), [1]),
        (gltf(0.5, [0, 0.5], alphaMode="OPAQUE"), [1]),
        (gltf(0.5, alphaMode="BLEND"), [0.5]),
        (gltf(0.5, [0.5, 1], alphaMode="BLEND"), [0.25, 0.5]),
        (gltf(1, [0.5, 1], alphaMode="BLEND"), [0.5, 1]),
        (gltf(0.5, alphaMode="MASK"), [1]),
        (gltf(0.5, alphaMode="MASK", alphaCutoff=0.6), [0]),
        (gltf(0.8, [0.5, 0.75], alphaMode="MASK"), [0, 1]),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_gltf(tool, write, content, expected):
    assert opacities(tool, write("a.glb", content)) == expected


def test_an_opaque_gltf_gives_no_other_format_an_alpha(tool, write):
    source = write("a.glb", gltf(0, [0, 0.5]))
    assert b"alpha" not in convert(tool, source, "ply")[0].read_bytes()
    assert "\nd " not in convert(tool, source, "obj")[0].with_suffix(".mtl").read_text()


def transparent(mode, colour, factor):
    attribute = f' opaque="{mode}"' if mode else ""
    return f"<transparent{attribute}><color>{colour}</color></transparent><transparency><float>{factor}</float></transparency>"


@pytest.mark.parametrize(
    "shading, exporter, expected",
    [
        ("", "", 1),
        ("<transparency><float>0</float></transparency>", "", 1),
        (transparent("A_ONE", "0 0 0 0.5", 0.5), "", 0.25),
        (transparent("A_ZERO", "0 0 0 0.5", 0.5), "", 0.75),
        (transparent("RGB_ONE", "0.4 0.4 0.4 1", 0.5), "", 0.2),
        (transparent("RGB_ZERO", "0.4 0.4 0.4 1", 0.5), "", 0.8),
        (transparent("", "1 1 1 1", 0.2), "", 0.2),
        (transparent("", "1 1 1 1", 0.2), "FBX COLLADA exporter", 0.8),
        (transparent("", "1 1 1 1", 0), "", 1),
        ('<transparent opaque="RGB_ZERO"><texture texture="map"/></transparent>', "", 1),
    ],
)
def test_collada(tool, write, shading, exporter, expected):
    libraries = f"""<asset><contributor><authoring_tool>{exporter}</authoring_tool></contributor></asset>
<library_effects><effect id="e"><profile_COMMON><technique><phong><diffuse><color>1 0 0 0</color></diffuse>{shading}</phong>
</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>"""
    nodes = """<node><instance_geometry url="#box"><bind_material><technique_common>
<instance_material symbol="all" target="#m"/></technique_common></bind_material></instance_geometry></node>"""
    content = collada(nodes, polylist(attributes='material="all"'), libraries=libraries)
    assert opacities(tool, write("a.dae", content)) == [expected]


@pytest.mark.parametrize(
    "properties, expected",
    [
        ({"Opacity": [0.25]}, 0.25),
        ({"TransparencyFactor": [0.25]}, 0.75),
        ({"TransparencyFactor": [1]}, 1),
        ({"TransparencyFactor": [1], "TransparentColor": (0, 0, 0)}, 1),
        ({"TransparencyFactor": [1], "TransparentColor": (0.4, 0.4, 0.4)}, 0.6),
        ({"TransparencyFactor": [0], "Opacity": [0]}, 1),
        ({"TransparencyFactor": [1], "Opacity": [0]}, 0),
    ],
    ids=str,
)
def test_fbx_whose_vertex_colours_have_no_alpha(tool, write, properties, expected):
    layer = [("MappingInformationType", ["AllSame"], []), ("Colors", [[0.0, 1.0, 0.0, 0.0]], [])]
    material = fbx_object("Material", 20, "", fbx_properties(DiffuseColor=(1, 0, 0), **properties))
    objects = [fbx_geometry(layers=[("LayerElementColor", [0], layer)]), fbx_node(1), material]
    assert opacities(tool, write("a.fbx", text_fbx(fbx_records(objects, [(10, 1), (20, 1)])))) == [expected]
