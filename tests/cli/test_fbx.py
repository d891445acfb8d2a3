import math

import pytest
from scene_writers import (
    Named,
    binary_fbx,
    fbx_geometry,
    fbx_node,
    fbx_object,
    fbx_properties,
    fbx_records,
    flat,
    text_fbx,
)
from shapes import CORNERS, QUADS, assert_box, extent, part_areas

ENCODINGS = {
    "text": lambda records: text_fbx(records).encode(),
    "7400": binary_fbx,
    "7500": lambda records: binary_fbx(records, 7500),
}


@pytest.fixture(params=ENCODINGS)
def encode(request):
    return ENCODINGS[request.param]


def test_the_box_and_its_unit(tool, encode):
    report = tool.stats("-", input=encode(fbx_records(centimetres=2.54)))
    assert_box(report)
    assert (report["file"]["format"], report["file"]["unit"], report["counts"]["faces"]) == ("fbx", 0.0254, 6)


# Each worked out by hand from T Roff Rp Rpre R Rpost' Rp' Soff Sp S Sp', and then the geometric transform.
@pytest.mark.parametrize(
    "properties, expected",
    [
        ({"Lcl_Translation": (1, 2, 3), "Lcl_Scaling": (-1, 1, 1)}, [-1, 2, 3, 1, 5, 7]),
        ({"Lcl_Rotation": (90, 0, 90)}, [0, 0, 0, 4, 2, 3]),
        ({"Lcl_Rotation": (90, 0, 90), "RotationOrder": [5], "RotationActive": [1]}, [-3, -4, 0, 0, 0, 2]),
        (
            {"Lcl_Rotation": (0, 0, 90), "RotationPivot": (2, 0, 0), "RotationOffset": (0, 0, 1)},
            [-1, -2, 1, 2, 0, 5],
        ),
        (
            {"Lcl_Scaling": (2, 1, 0.5), "ScalingPivot": (2, 0, 4), "ScalingOffset": (0, 1, 0)},
            [-2, 1, 2, 2, 4, 4],
        ),
        ({"PreRotation": (0, 0, 90), "RotationActive": [1]}, [-3, 0, 0, 0, 2, 4]),
        ({"PostRotation": (0, 0, 90), "RotationActive": [1]}, [0, -2, 0, 3, 0, 4]),
        ({"Lcl_Rotation": (0, 0, 90), "GeometricTranslation": (5, 0, 0)}, [-3, 5, 0, 0, 7, 4]),
    ],
    ids=str,
)
def test_pivots_and_rotations(tool, encode, properties, expected):
    report = tool.stats("-", input=encode(fbx_records([fbx_geometry(), fbx_node(1, **properties)])))
    assert extent(report) == pytest.approx(expected)
    assert report["volume"]["signed"] == pytest.approx(24)


def test_instances_inherit_all_but_the_geometric_transform(tool, encode):
    parent = fbx_node(1, "parent", Lcl_Scaling=(2, 2, 2), GeometricTranslation=(0, 0, 50))
    objects = [fbx_geometry(), parent, fbx_node(2, "child", Lcl_Translation=(10, 0, 0)), fbx_geometry(11)]
    report = tool.stats(
        "-", "--by", "object", input=encode(fbx_records(objects, [(10, 1), (10, 2), (2, 1), (1, 0)]))
    )
    assert part_areas(report) == {"parent": 208, "child": 208}
    assert extent(report) == [0, 0, 0, 24, 6, 108]


def test_materials_are_numbered_by_their_connections(tool, encode):
    layer = [
        ("MappingInformationType", ["ByPolygon"], []),
        ("ReferenceInformationType", ["IndexToDirect"], []),
        ("Materials", [[1, 1, 0, 0, 0, 0]], []),
    ]
    materials = [
        ("Material", [number, Named(("Material", name)), ""], [])
        for number, name in ((20, "lid"), (21, "wall"))
    ]
    objects = [fbx_geometry(layers=[("LayerElementMaterial", [0], layer)]), fbx_node(1), *materials]
    content = encode(fbx_records(objects, [(10, 1), (21, 1), (20, 1), (1, 0)]))
    assert part_areas(tool.stats("-", "--by", "material", input=content)) == {"lid": 12, "wall": 40}


def chain(length):
    nodes = [fbx_node(100 + number) for number in range(length)]
    return fbx_records(nodes, [(101 + number, 100 + number) for number in range(length - 1)])


@pytest.mark.parametrize(
    "records, code",
    [
        (fbx_records([fbx_geometry(polygons=[*QUADS, (0, 1, 8)]), fbx_node(1)]), "bad_index"),
        (fbx_records([fbx_geometry(), fbx_node(1), fbx_node(2)], [(10, 1), (1, 2), (2, 1)]), "corrupt"),
        (fbx_records([fbx_node(1)]), "empty"),
        (fbx_records(centimetres=0), "bad_number"),
        (chain(10_001), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(tool, encode, records, code):
    assert tool.error("-", input=encode(records), memory=500 << 20)["code"] == code


def test_a_file_cut_short_is_never_measured(tool, write, encode):
    content = encode(fbx_records())
    paths = [write(f"{size}.fbx", content[:size]) for size in range(30, len(content) - 2, 13)]
    assert {record["error"]["code"] for record in tool.records(*paths, status=2)} == {"truncated"}


def test_text_faults_have_their_lines(tool):
    text = text_fbx(fbx_records())
    error = tool.error("-", input=text.replace("a: 0.0,", "a: zero,").encode())
    assert (error["code"], error["line"]) == ("bad_number", 1 + text[: text.index("a: 0.0,")].count("\n"))
    assert (
        "counts 24 numbers, but holds 25"
        in tool.error("-", input=text.replace("a: 0.0,", "a: 0,0,").encode())["message"]
    )
    assert (
        "too many numbers" in tool.error("-", input=text.replace('"", 1.0', '"", 2,54').encode())["message"]
    )


def uncounted(numbers):
    """The box in text whose arrays have no counts, as in version 6."""
    geometry = fbx_geometry()
    geometry[2][0] = ("Vertices", numbers, [])
    return text_fbx(fbx_records([geometry, fbx_node(1)]))


@pytest.mark.parametrize(
    "text",
    [
        text_fbx(fbx_records()).replace(".0", ",5"),
        text_fbx(fbx_records()).replace("a: 0.0,", "a: 0,5,"),
        text_fbx(fbx_records([fbx_geometry(), fbx_node(1, GeometricTranslation=(0, 5, 0, 0))])),
        uncounted(flat((value, 5) for value in flat(CORNERS))),
        uncounted([0, 5, *flat(CORNERS)[1:]]),
    ],
    ids=["everywhere", "array", "property", "all of version 6", "one of version 6"],
)
def test_decimal_commas_are_named(tool, text):
    assert "decimal comma" in tool.error("-", input=text.encode())["message"]


def test_whole_coordinates_are_no_sign_of_commas(tool):
    assert_box(tool.stats("-", input=uncounted(flat(CORNERS)).encode()))


def shown(tool, encode, objects, connections):
    """The names of the nodes that count, where each of those numbered 1 to 3 holds the box."""
    records = fbx_records([fbx_geometry(), *objects], [(10, 1), (10, 2), (10, 3), *connections])
    return "".join(sorted(part_areas(tool.stats("-", "--by", "object", input=encode(records)))))


@pytest.mark.parametrize(
    "parent, child, expected",
    [
        ({"Visibility": [0.5]}, {}, "abc"),
        ({"Visibility": [0]}, {}, "a"),
        ({"Visibility": [0]}, {"Visibility_Inheritance": [0]}, "ac"),
        ({"Show": [0]}, {}, "ac"),
        ({"Lcl_Scaling": (0, 0, 0)}, {}, "a"),
        ({"Lcl_Scaling": (0, 0, 0)}, {"InheritType": [2]}, "ac"),
        ({"GeometricScaling": (0, 0, 0)}, {}, "ac"),
    ],
    ids=str,
)
def test_hidden_nodes_are_left_out(tool, encode, parent, child, expected):
    nodes = [fbx_node(1, "a"), fbx_node(2, "b", **parent), fbx_node(3, "c", **child)]
    assert shown(tool, encode, nodes, [(3, 2)]) == expected


def test_a_display_layer_hides_its_nodes(tool, encode):
    layers = [
        fbx_object("CollectionExclusive", 20 + on, "DisplayLayer", fbx_properties(Show=[on])) for on in (0, 1)
    ]
    nodes = [fbx_node(1, "a"), fbx_node(2, "b"), fbx_node(3, "c")]
    assert shown(tool, encode, nodes + layers, [(1, 21), (2, 20), (3, 2)]) == "a"


@pytest.mark.parametrize("finest", [{}, {"Visibility": [0]}], ids=str)
@pytest.mark.parametrize("kind, attribute", [("LodGroup", "Null"), ("Null", "LodGroup")])
def test_only_the_first_level_of_detail_counts(tool, encode, kind, attribute, finest):
    group = [fbx_node(4, kind=kind), fbx_object("NodeAttribute", 5, attribute)]
    levels = [fbx_node(1, "a"), fbx_node(2, "b", **finest), fbx_node(3, "c", Visibility_Inheritance=[0])]
    assert shown(tool, encode, group + levels, [(5, 4), (2, 4), (1, 4), (3, 1)]) == "b"


def test_a_scene_that_shows_nothing_is_empty(tool, encode):
    error = tool.error("-", input=encode(fbx_records([fbx_geometry(), fbx_node(1, Visibility=[0])])))
    assert (error["code"], "hidden" in error["message"]) == ("empty", True)


LID = [4, 5, 6, 7]


def floats(values):
    return [float(value) for value in values]


def blend_shape(percent, full_weights, *shapes):
    """Each shape is the offsets of the lid's corners. Returns objects and connections."""
    objects = [
        fbx_object("Deformer", 20, "BlendShape"),
        fbx_object(
            "Deformer",
            21,
            "BlendShapeChannel",
            DeformPercent=float(percent),
            FullWeights=floats(full_weights),
        ),
        *(
            fbx_object("Geometry", 22 + at, "Shape", Indexes=LID, Vertices=floats(flat(offsets)))
            for at, offsets in enumerate(shapes)
        ),
    ]
    return objects, [(20, 10), (21, 20), *((22 + at, 21) for at in range(len(shapes)))]


def lift(height):
    return [(0, 0, height)] * 4


def deformed(*deformers, geometry=None, node=None):
    objects = [geometry or fbx_geometry(), node or fbx_node(1), *flat(each[0] for each in deformers)]
    return fbx_records(objects, [(10, 1), (1, 0), *flat(each[1] for each in deformers)])


@pytest.mark.parametrize(
    "percent, full_weights, lifts, height",
    [
        (0, [100], [8], 4),
        (25, [100], [8], 6),
        (-25, [100], [8], 2),
        (150, [100], [8], 16),
        (25, [50], [8], 8),
        (20, [40, 100], [2, 14], 5),
        (70, [100, 40], [14, 2], 12),
        (100, [50] * 4, [8], 8),
    ],
    ids=str,
)
def test_blend_shapes_pass_through_their_in_betweens(tool, encode, percent, full_weights, lifts, height):
    report = tool.stats("-", input=encode(deformed(blend_shape(percent, full_weights, *map(lift, lifts)))))
    assert extent(report) == [0, 0, 0, 2, 3, height]


def test_a_blend_shape_within_its_mesh(tool, encode):
    shape = ("Shape", ["tall"], [("Indexes", [LID], []), ("Vertices", [floats(flat(lift(8)))], [])])
    geometry = fbx_geometry(layers=[fbx_properties(tall=[50]), shape])
    assert extent(tool.stats("-", input=encode(deformed(geometry=geometry)))) == [0, 0, 0, 2, 3, 8]


def skin(*bones, kind="Linear", **fields):
    """Each bone is its properties and the weight of each vertex. All were bound at a height of 1."""
    objects = [fbx_object("Deformer", 30, "Skin", SkinningType=kind, **fields)]
    connections = [(30, 10)]
    for at, (properties, weights) in enumerate(bones):
        to_bone = floats([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1])
        objects += [
            fbx_node(
                40 + at, kind="LimbNode", **{"Lcl_Translation": (0, 0, 1), "Visibility": [0], **properties}
            ),
            fbx_object(
                "Deformer",
                50 + at,
                "Cluster",
                Indexes=list(weights),
                Weights=floats(weights.values()),
                Transform=to_bone,
            ),
        ]
        connections += [(50 + at, 30), (40 + at, 50 + at)]
    return objects, connections


ALL = dict.fromkeys(range(8), 1)
RAISED = {"Lcl_Translation": (0, 0, 9)}


@pytest.mark.parametrize(
    "deformers, expected",
    [
        ([skin((RAISED, dict.fromkeys(LID, 0.5)))], [0, 0, -50, 2, 3, 12]),
        ([skin(({}, ALL), (RAISED, dict.fromkeys(LID, 3)))], [0, 0, 0, 2, 3, 10]),
        ([skin(({"Lcl_Scaling": (-1, 1, 1)}, ALL))], [-2, 0, 0, 0, 3, 4]),
        ([skin(({"Lcl_Scaling": (1, 1, 2)}, ALL)), blend_shape(100, [100], lift(2))], [0, 0, -1, 2, 3, 11]),
    ],
    ids=["in part", "normalised", "mirrored", "after a blend shape"],
)
def test_a_skinned_vertex_follows_its_bones_and_not_its_node(tool, encode, deformers, expected):
    report = tool.stats(
        "-", input=encode(deformed(*deformers, node=fbx_node(1, Lcl_Translation=(0, 0, -50))))
    )
    assert extent(report) == expected
    assert report["volume"]["signed"] == pytest.approx(6 * (expected[5] - expected[2]))


def test_every_instance_follows_the_same_bones(tool, encode):
    second = [fbx_node(2, Lcl_Translation=(15, 0, 0))], [(10, 2)]
    records = deformed(skin((RAISED, ALL)), second, node=fbx_node(1, Lcl_Translation=(5, 0, 0)))
    assert extent(tool.stats("-", input=encode(records))) == [0, 0, 8, 2, 3, 12]


# Halfway between two bones a right angle apart, a linear blend shrinks the section by cos 45°.
@pytest.mark.parametrize(
    "kind, fields, width",
    [
        ("Linear", {}, math.sqrt(0.5)),
        ("DualQuaternion", {}, 1),
        ("Blend", {"Indexes": list(ALL), "BlendWeights": [0.5] * 8}, (1 + math.sqrt(0.5)) / 2),
    ],
)
def test_dual_quaternions_keep_the_volume(tool, encode, kind, fields, width):
    bones = [({"Lcl_Rotation": (0, 0, 180 + turn), **RAISED}, ALL) for turn in (-45, 45)]
    report = tool.stats("-", input=encode(deformed(skin(*bones, kind=kind, **fields))))
    assert extent(report) == pytest.approx([-2 * width, -3 * width, 8, 0, 0, 12])


@pytest.mark.parametrize(
    "deformer, expected",
    [
        (skin(({"Lcl_Rotation": (90, 0, 0)}, ALL)), (0, -1, 0)),
        (
            blend_shape(100, [100], [(0, 0, 0), (0, 0, 2), (0, 0, 2), (0, 0, 0)]),
            (-math.sqrt(0.5), 0, math.sqrt(0.5)),
        ),
    ],
    ids=["skin", "blend shape"],
)
def test_normals_turn_with_their_faces(tool, write, deformer, expected):
    layer = [("MappingInformationType", ["AllSame"], []), ("Normals", [[0.0, 0.0, 1.0]], [])]
    lid = fbx_geometry(polygons=[LID], layers=[("LayerElementNormal", [0], layer)])
    path = write("lid.fbx", text_fbx(deformed(deformer, geometry=lid)))
    tool.run("convert", path, "-o", path.with_suffix(".obj"))
    lines = path.with_suffix(".obj").read_text().splitlines()
    normals = [floats(line.split()[1:]) for line in lines if line.startswith("vn ")]
    assert normals == [pytest.approx(expected)] * 4


def test_faults_of_deformers_are_named(tool, encode):
    assert tool.error("-", input=encode(deformed(blend_shape(100, [100], lift(1)[:3]))))["code"] == "corrupt"
    assert tool.error("-", input=encode(deformed(skin(({}, {0: math.inf})))))["code"] == "bad_number"
    assert_box(tool.stats("-", input=encode(deformed(skin(({}, {**ALL, 8: 1}))))), ["ignored_element"])
    objects, connections = skin(({}, ALL))
    assert_box(tool.stats("-", input=encode(deformed((objects, connections[:-1])))), ["missing_joint"])


def test_a_shape_that_is_used_over_and_over_meets_a_limit(tool):
    objects, connections = blend_shape(100, [100], lift(1))
    objects[2] = fbx_object("Geometry", 22, "Shape", Indexes=[0] * 20_000, Vertices=[0.0] * 60_000)
    content = text_fbx(deformed((objects, connections + [(21, 20)] * 20_000))).encode()
    assert tool.error("-", input=content, timeout=60)["code"] == "limit"


def test_a_writer_says_what_the_scene_lost(tool, write):
    hidden = [fbx_node(2, Visibility=[0])], [(10, 2)]
    path = write("a.fbx", text_fbx(deformed(skin(({}, ALL)), blend_shape(0, [100], lift(1)), hidden)))
    assert (
        b"hidden parts; morph targets; skins"
        in tool.run("convert", path, "-o", path.with_suffix(".glb")).stdout
    )
