import pytest
from scene_writers import Named, binary_fbx, fbx_geometry, fbx_node, fbx_records, text_fbx
from shapes import QUADS, assert_box, extent, part_areas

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
