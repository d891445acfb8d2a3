import pytest
from scene_writers import VERTEX_INPUT, collada, collada_source, flat, polylist
from shapes import CORNERS, QUADS, TRIANGLES, assert_box, extent, part_areas, words

BOX = '<instance_geometry url="#box"/>'


def lists(kind, rows, count=None):
    return f'<{kind} count="{count or len(rows)}">{VERTEX_INPUT}{"".join(f"<p>{words(row)}</p>" for row in rows)}</{kind}>'


@pytest.mark.parametrize(
    "primitives",
    [
        polylist(),
        lists("triangles", [flat(TRIANGLES)], 12),
        lists("polygons", QUADS),
        lists("trifans", QUADS),
        lists("tristrips", [(4, 0, 5, 1, 6, 2, 7, 3, 4, 0), (3, 2, 0, 1), (4, 5, 7, 6)]),
    ],
    ids=lambda text: text[1:9],
)
def test_each_primitive(tool, primitives):
    report = tool.stats("-", input=collada(primitives=primitives).encode())
    assert_box(report)
    assert (report["file"]["format"], report["file"]["unit"], report["topology"]["oriented"]) == (
        "collada",
        1,
        True,
    )


def test_a_polygon_with_a_hole(tool):
    corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0), (1, 1, 0), (1, 2, 0), (2, 2, 0), (2, 1, 0)]
    plate = f'<polygons count="1">{VERTEX_INPUT}<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>'
    assert tool.stats("-", input=collada(primitives=plate, corners=corners).encode())["area"]["total"] == 15


def test_transforms_apply_from_the_last_to_the_first(tool):
    inner = f"<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>-1 1 2</scale>{BOX}</node>"
    nodes = f"<node><matrix>1 0 0 0 0 1 0 100 0 0 1 0 0 0 0 1</matrix>{inner}</node>"
    report = tool.stats("-", input=collada(nodes).encode())
    assert extent(report) == [7, 98, 0, 10, 100, 8]
    assert report["volume"]["signed"] == pytest.approx(48)


def test_instances_of_nodes_and_their_names(tool):
    library = f'<library_nodes><node id="part">{BOX}</node><node id="spare">{BOX}</node></library_nodes>'
    nodes = "".join(
        f'<node name="n{x}"><translate>{x} 0 0</translate><instance_node url="#part"/></node>' for x in (0, 5)
    )
    content = collada(nodes, libraries=library).encode()
    assert tool.stats("-", input=content)["volume"]["signed"] == pytest.approx(48)
    assert part_areas(tool.stats("-", "--by", "group", input=content)) == {"Box": 104}


def test_materials_are_bound_by_each_instance(tool):
    library = '<library_materials><material id="m" name="Steel"/></library_materials>'
    binding = '<bind_material><technique_common><instance_material symbol="lid" target="#m"/></technique_common></bind_material>'
    primitives = polylist(QUADS[:2], 'material="lid"') + polylist(QUADS[2:])
    content = collada(
        f'<node><instance_geometry url="#box">{binding}</instance_geometry></node>',
        primitives,
        libraries=library,
    )
    assert part_areas(tool.stats("-", "--by", "material", input=content.encode())) == {"Steel": 12, None: 40}


def test_the_unit_and_the_axis_are_not_applied(tool):
    report = tool.stats(
        "-", input=collada(libraries='<asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>').encode()
    )
    assert (report["file"]["unit"], extent(report)) == (0.0254, [0, 0, 0, 2, 3, 4])


@pytest.mark.parametrize(
    "content",
    [
        collada().replace("utf-8", "utf-16").encode("utf-16"),
        b"\n\n" + collada().encode() + bytes(100),
        collada().replace("Box", "Gehäuse").encode("latin-1"),
        collada(corners=[*CORNERS, (99, 99, 99)]).encode(),
    ],
    ids=["utf-16", "padded", "latin-1", "unused vertex"],
)
def test_quirks(tool, content):
    report = tool.stats("-", input=content)
    assert_box(report)
    assert extent(report) == [0, 0, 0, 2, 3, 4]


def doublings(count):
    levels = "".join(
        f'<node id="n{level + 1}">' + f'<instance_node url="#n{level}"/>' * 2 + "</node>"
        for level in range(count)
    )
    return collada(
        f'<node><instance_node url="#n{count}"/></node>',
        libraries=f'<library_nodes><node id="n0">{BOX}</node>{levels}</library_nodes>',
    )


@pytest.mark.parametrize(
    "text, code, line",
    [
        (collada().replace("<p>3", "<p>8"), "bad_index", 9),
        (collada().replace("<vcount>4", "<vcount>5"), "corrupt", 8),
        (collada().replace(">0 0 0 2", ">0 0 x 2"), "bad_number", 4),
        (collada().replace(">0 0 0 2", ">0 0 NaN 2"), "bad_number", 9),
        (collada()[:-20], "truncated", 12),
        (collada('<node><instance_geometry url="other.dae#box"/></node>'), "unsupported", 11),
        (collada(f'<node id="a">{BOX}<instance_node url="#a"/></node>'), "corrupt", 11),
        (collada(f"<node><matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 0.5</matrix>{BOX}</node>"), "corrupt", 11),
        (collada("<node/>"), "empty", None),
        (
            collada().replace("<COLLADA", '<!DOCTYPE COLLADA [<!ENTITY a SYSTEM "a.txt">]><COLLADA'),
            "unsupported",
            2,
        ),
        (collada("<node>" * 20_000), "limit", 11),
        (doublings(100), "limit", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_faults_are_named_quickly(tool, text, code, line):
    error = tool.error("-", input=text.encode(), memory=500 << 20, timeout=20)
    assert (error["code"], error["line"]) == (code, line)


def test_two_geometries_with_one_id_are_a_warning(tool):
    text = collada().replace("</library_geometries>", '<geometry id="box"/></library_geometries>')
    assert_box(tool.stats("-", input=text.encode()), ["duplicate_id"])


def test_materials_of_one_name_stay_apart(tool):
    library = '<library_materials><material id="a" name="Paint"/><material id="b" name="Paint"/></library_materials>'
    bindings = '<instance_material symbol="lid" target="#a"/><instance_material symbol="rest" target="#b"/>'
    content = collada(
        f'<node><instance_geometry url="#box"><bind_material><technique_common>{bindings}'
        "</technique_common></bind_material></instance_geometry></node>",
        polylist(QUADS[:2], 'material="lid"') + polylist(QUADS[2:], 'material="rest"'),
        libraries=library,
    )
    report = tool.stats("-", "--by", "material", input=content.encode())
    assert part_areas(report) == {"Paint": 12, "Paint_1": 40}


def test_each_skin_follows_the_joint_of_its_own_skeleton(tool):
    skin = """<library_controllers><controller id="skin"><skin source="#box">
<source id="names"><Name_array count="1">Bone</Name_array></source>
<source id="binds"><float_array id="matrix" count="16">1 0 0 0 0 1 0 -1 0 0 1 0 0 0 0 1</float_array>
<technique_common><accessor source="#matrix" count="1" stride="16"><param name="TRANSFORM" type="float4x4"/></accessor>
</technique_common></source>
<joints><input semantic="JOINT" source="#names"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
</skin></controller></library_controllers>"""
    nodes = "".join(
        f'<node id="rig{x}"><translate>{x} 0 0</translate><node sid="Bone"/></node>'
        f'<node><translate>0 0 99</translate><instance_controller url="#skin"><skeleton>#rig{x}</skeleton>'
        "</instance_controller></node>"
        for x in (0, 10)
    )
    assert extent(tool.stats("-", input=collada(nodes, libraries=skin).encode())) == [0, -1, 0, 12, 2, 4]


@pytest.mark.parametrize("part", ['<visual_scene id="scene">', "<library_geometries>", "<node>"])
def test_a_part_in_another_unit_is_a_warning(tool, part):
    content = collada().replace(part, part + '<asset><unit meter="0.001"/></asset>')
    assert [each["code"] for each in tool.stats("-", input=content.encode())["warnings"]] == ["mixed_units"]


def visibility(value):
    return f'<extra><technique profile="FCOLLADA"><visibility>{value}</visibility></technique></extra>'


@pytest.mark.parametrize("mark", ["<scale>0 0 0</scale>", visibility("0.000000"), visibility("false")])
def test_a_hidden_node_is_left_out_with_all_below_it(tool, mark):
    hidden = f"<node>{mark}{BOX}<node><translate>9 0 0</translate>{BOX}</node></node>"
    assert_box(tool.stats("-", input=collada(f"<node>{BOX}{visibility('1.000000')}</node>{hidden}").encode()))
    error = tool.error("-", input=collada(hidden).encode())
    assert (error["code"], "hidden" in error["message"]) == ("empty", True)


def test_a_node_that_is_only_flattened_counts(tool):
    report = tool.stats("-", input=collada(f"<node><scale>1 1 0</scale>{BOX}</node>").encode())
    assert report["area"]["total"] == 12


def morph(method, *targets):
    """Each target is its corners and its weight."""
    shapes = "".join(
        f'<geometry id="t{at}"><mesh>{collada_source(f"p{at}", corners)}'
        f'<vertices><input semantic="POSITION" source="#p{at}"/></vertices></mesh></geometry>'
        for at, (corners, _) in enumerate(targets)
    )
    return f"""<library_geometries>{shapes}</library_geometries>
<library_controllers><controller id="morph"><morph source="#box" {method}>
<source id="targets"><IDREF_array>{words(f"t{at}" for at in range(len(targets)))}</IDREF_array></source>
{collada_source("shares", [[weight] for _, weight in targets])}
<targets><input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#shares"/></targets>
</morph></controller></library_controllers>"""


def stretched(x, y, z):
    return [(x * a, y * b, z * c) for a, b, c in CORNERS]


def controlled(name, libraries, joints="", **more):
    return collada(
        f'{joints}<node><instance_controller url="#{name}"/></node>', libraries=libraries, **more
    ).encode()


# NORMALIZED is (1 - the sum of w) base + the sum of w target. RELATIVE keeps the whole base.
@pytest.mark.parametrize("method, size", [("", [4, 4.5, 4]), ('method="RELATIVE"', [5.5, 6.75, 7])])
def test_morphs_have_their_default_weights(tool, method, size):
    library = morph(method, (stretched(3, 1, 1), 0.5), (stretched(1, 3, 1), 0.25), (CORNERS[:3], 0))
    assert extent(tool.stats("-", input=controlled("morph", library))) == [0, 0, 0, *size]


IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
RAISED = '<node sid="foot"/><node sid="head"><translate>0 0 8</translate></node>'


def skin(top, source="box", bottom=((0, 1),)):
    """The four corners at each end have these pairs of a joint and a weight."""
    pairs = flat([bottom] * 4 + [top] * 4)
    return f"""<library_controllers><controller id="skin"><skin source="#{source}">
<bind_shape_matrix>1 0 0 10 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
<source id="names"><Name_array>foot head</Name_array></source>
{collada_source("binds", [IDENTITY] * 2)}{collada_source("weights", [[weight] for _, weight in pairs])}
<joints><input semantic="JOINT" source="#names"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
<vertex_weights><input semantic="JOINT" source="#names" offset="0"/><input semantic="WEIGHT" source="#weights" offset="1"/>
<vcount>{words([len(bottom)] * 4 + [len(top)] * 4)}</vcount>
<v>{words(flat((joint, at) for at, (joint, _) in enumerate(pairs)))}</v></vertex_weights>
</skin></controller></library_controllers>"""


@pytest.mark.parametrize(
    "top, joints, height, warnings",
    [
        ([(1, 1)], RAISED, 12, []),
        ([(1, 1), (0, 3)], RAISED, 6, []),
        ([(1, 0.5), (-1, 0.5)], RAISED, 8, []),
        ([], RAISED, 4, ["unweighted_vertex"]),
        ([(1, 0.5), (0, 0.5)], '<node sid="foot"/>', 4, ["missing_joint"]),
        ([(1, 1)], "", 4, []),
    ],
)
def test_each_vertex_follows_its_own_joints(tool, top, joints, height, warnings):
    report = tool.stats("-", input=controlled("skin", skin(top), joints))
    assert extent(report) == [10, 0, 0, 12, 3, height]
    assert [each["code"] for each in report["warnings"]] == warnings


def test_a_skin_over_a_morph(tool):
    libraries = morph("", (stretched(2, 2, 2), 1)) + skin([(1, 1)], "morph")
    assert extent(tool.stats("-", input=controlled("skin", libraries, RAISED))) == [10, 0, 0, 14, 6, 16]


def test_a_rig_in_a_library_is_posed_at_each_use(tool):
    rig = f'<library_nodes><node id="rig">{RAISED}<instance_controller url="#skin"/></node></library_nodes>'
    uses = "".join(f'<node><translate>0 {y} 0</translate><instance_node url="#rig"/></node>' for y in (5, 20))
    report = tool.stats("-", input=collada(uses, libraries=skin([(1, 1)]) + rig).encode())
    assert (extent(report), report["volume"]["signed"]) == ([10, 5, 0, 12, 23, 12], pytest.approx(144))


def test_joints_that_mirror_keep_the_faces_outward(tool):
    report = tool.stats(
        "-", input=controlled("skin", skin([(1, 1)]), f"<node><scale>1 -1 1</scale>{RAISED}</node>")
    )
    assert (extent(report), report["volume"]["signed"]) == ([10, -3, 0, 12, 0, 12], pytest.approx(72))


@pytest.mark.parametrize(
    "content, code",
    [
        (controlled("morph", morph("", (CORNERS[:3], 1))), "corrupt"),
        (controlled("morph", morph("", (CORNERS, 1)).replace(">t0<", ">lost<")), "bad_index"),
        (controlled("morph", morph("", (CORNERS, 1)).replace('"#box"', '"#morph"')), "corrupt"),
        (controlled("skin", skin([(2, 1)]), RAISED), "bad_index"),
        (controlled("skin", skin([(1, "NaN")]), RAISED), "bad_number"),
        (controlled("skin", skin([(1, 1)]).replace("<vcount>1", "<vcount>9"), RAISED), "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_of_controllers_are_named(tool, content, code):
    assert tool.error("-", input=content)["code"] == code


def long_list(separator, last="7"):
    """A hundred copies of the box's triangles, which the reader takes past the XML parser."""
    indices = [*map(str, flat(100 * TRIANGLES))]
    indices[-1] = last
    return collada(
        primitives=f'<triangles count="1200">{VERTEX_INPUT}<p>{separator.join(indices)}</p></triangles>'
    )


@pytest.mark.parametrize(
    "separator", [" ", "\n", "\r\n", "\r", " \t ", "&#32;", " <!-- 1 --> ", " <![CDATA[]]>"]
)
def test_a_long_list_however_it_is_spaced(tool, separator):
    report = tool.stats("-", input=long_list(separator, str(TRIANGLES[-1][-1])).encode())
    assert (report["counts"]["triangles"], report["area"]["total"]) == (1200, 5200)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fault", ["7x", "<"])
def test_a_fault_at_the_end_of_a_long_list_has_its_line(tool, line_end, fault):
    text = long_list(line_end, f"{fault} ")
    line = len(text[: text.index(f"{line_end}{fault} ")].splitlines()) + 1
    assert tool.error("-", input=text.encode())["line"] == line


def test_text_after_the_document_is_named(tool):
    assert "after its document" in tool.error("-", input=collada().encode() + 99 * b"\0" + b"</p>")["message"]
