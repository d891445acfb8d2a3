"""The meshoptimizer library encodes, and its own decoders say what must come out."""

import ctypes
import math
import random
import struct
import sys
from pathlib import Path

import pytest
from shapes import CORNERS, TRIANGLES, assert_box, torus
from writers import Model

LIBRARY = ctypes.CDLL(str(Path(sys.prefix, "lib", "libmeshoptimizer.so")))


def call(name, *arguments):
    function = getattr(LIBRARY, "meshopt_" + name)
    function.restype = ctypes.c_size_t
    return function(*(ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments))


def encoded(name, data, *arguments):
    out = ctypes.create_string_buffer(4 * len(data) + 10_000)
    size = call(name, out, len(out), data, *arguments)
    assert size > 0
    return out.raw[:size]


def pack(code, rows):
    return b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)


def compress(model, accessor, packed, count, stride, mode="ATTRIBUTES", name="KHR", **more):
    """Moves an accessor's view into a buffer that has no data."""
    view = model.json["bufferViews"][model.json["accessors"][accessor]["bufferView"]]
    stored = model.json["bufferViews"][model.view([packed], "B")]
    described = {**stored, "count": count, "byteStride": stride, "mode": mode, **more}
    view |= {"buffer": 1, "byteOffset": 0, "extensions": {f"{name}_meshopt_compression": described}}
    model.json["extensionsRequired"] = model.json["extensionsUsed"] = [f"{name}_meshopt_compression"]
    return described


def columns(tool, tmp_path, model, field):
    tool.run("export", "-", "--no-weld", "--field", field, "-o", tmp_path / "out.csv", input=model.glb())
    return (tmp_path / "out.csv").read_text()


def cloud(rows, code, padding=0):
    model = Model()
    model.primitive["attributes"]["POSITION"] = model.accessor(rows, code, padding)
    del model.primitive["indices"]
    return model


def wandering(count, step):
    generator, position = random.Random(count), [0.0, 0.0, 0.0]
    for _ in range(count):
        position = [value + generator.gauss(0, step) * generator.choice([0, 1, 1, 30]) for value in position]
        yield position


@pytest.mark.parametrize("version, level", [(0, 2), (1, 0), (1, 1), (1, 2), (1, 3)])
@pytest.mark.parametrize(
    "code, padding, rows",
    [
        ("f", 0, list(wandering(999, 0.01))),
        ("f", 244, list(wandering(99, 1))),
        ("f", 0, [[1024 + round(value) / 16 for value in row] for row in wandering(3000, 9)]),
        ("h", 2, [[round(value) % 30_000 for value in row] for row in wandering(1500, 60)]),
        ("B", 1, [[round(value) % 256 for value in row] for row in wandering(771, 0.3)]),
    ],
    ids=["floats", "wide", "few bits", "shorts", "bytes"],
)
def test_attributes(tool, tmp_path, version, level, code, padding, rows):
    model = cloud(rows, code, padding)
    expected = columns(tool, tmp_path, model, "vertex.position")
    data = b"".join(pack(code, [row]) + bytes(padding) for row in rows)
    stride = len(data) // len(rows)
    packed = encoded("encodeVertexBufferLevel", data, len(rows), stride, level, version)
    compress(model, 2, packed, len(rows), stride, name=["EXT", "KHR"][version])
    assert columns(tool, tmp_path, model, "vertex.position") == expected


@pytest.mark.parametrize("code", "HI")
@pytest.mark.parametrize("order", ["grid", "shuffled", "optimised", "twice"])
@pytest.mark.parametrize(
    "mode, codec, version",
    [("TRIANGLES", "Buffer", 0), ("TRIANGLES", "Buffer", 1), ("INDICES", "Sequence", 1)],
)
def test_indices(tool, tmp_path, code, order, mode, codec, version):
    corners, quads = torus(40, 20)
    triangles = [each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))]
    if order != "grid":
        random.Random(1).shuffle(triangles)
    count = 3 * len(triangles)
    indices = ctypes.create_string_buffer(pack("I", triangles), 4 * count)
    if order in ("optimised", "twice"):
        call("optimizeVertexCacheStrip", indices, indices, count, len(corners))
        spare = ctypes.create_string_buffer(4 * len(corners))
        call("optimizeVertexFetch", spare, indices, count, spare, len(corners), 4)
    data = indices.raw * (2 if order == "twice" else 1)
    count, stride = len(data) // 4, struct.calcsize(code)
    call("encodeIndexVersion", version)
    packed = encoded("encodeIndex" + codec, data, count)
    decoded = ctypes.create_string_buffer(count * stride)
    call("decodeIndex" + codec, decoded, count, stride, packed, len(packed))

    model = cloud(corners, "f")
    model.primitive["indices"] = model.accessor(list(struct.iter_unpack(code, decoded.raw)), code)
    expected = columns(tool, tmp_path, model, "triangle.indices")
    compress(model, model.primitive["indices"], packed, count, stride, mode)
    assert columns(tool, tmp_path, model, "triangle.indices") == expected


def directions(width):
    generator = random.Random(width)
    rows = [[generator.gauss(0, 1) for _ in range(width)] for _ in range(300)]
    return [[value / math.hypot(*row) for value in row] + [1] * (4 - width) for row in rows]


COLOURS = [[abs(value) for value in row] for row in directions(4)]


@pytest.mark.parametrize(
    "name, function, code, bits, rows",
    [
        ("OCTAHEDRAL", "Oct", "b", 8, directions(3)),
        ("OCTAHEDRAL", "Oct", "h", 11, directions(3)),
        ("QUATERNION", "Quat", "h", 12, directions(4)),
        (
            "EXPONENTIAL",
            "Exp",
            "f",
            15,
            [[value * 10 ** (at % 9 - 4) for value in row] for at, row in enumerate(directions(4))],
        ),
        ("COLOR", "Color", "B", 6, COLOURS),
        ("COLOR", "Color", "H", 12, COLOURS),
    ],
    ids=lambda value: "" if isinstance(value, list) else None,
)
@pytest.mark.parametrize("first", [0, 1])
def test_filters(tool, tmp_path, name, function, code, bits, rows, first):
    count, size = len(rows), struct.calcsize(code)
    data = ctypes.create_string_buffer(count * 4 * size)
    call("encodeFilter" + function, data, count, 4 * size, bits, pack("f", rows), 0)
    packed = encoded("encodeVertexBuffer", data.raw, count, 4 * size)
    call("decodeFilter" + function, data, count, 4 * size)
    expected = [value for row in struct.iter_unpack("4" + code, data.raw) for value in row[first : first + 3]]

    # Three of the four components are read as a position.
    model = cloud([(0, 0, 0)] * count, code, size)
    model.json["accessors"][2]["byteOffset"] = first * size
    compress(model, 2, packed, count, 4 * size, filter=name)
    lines = columns(tool, tmp_path, model, "vertex.position").split()[1:]
    found = [float(value) for line in lines for value in line.split(",")]
    # The specification allows one unit in the last place, except for exponents.
    assert found == (expected if code == "f" else pytest.approx(expected, abs=1))


def compressed_box():
    model = Model()
    call("encodeIndexVersion", 1)
    positions = compress(model, 0, encoded("encodeVertexBuffer", pack("f", CORNERS), 8, 12), 8, 12)
    indices = compress(model, 1, encoded("encodeIndexBuffer", pack("I", TRIANGLES), 36), 36, 2, "TRIANGLES")
    return model, positions, indices


def test_the_box(tool):
    assert_box(tool.stats("-", input=compressed_box()[0].glb()))


@pytest.mark.parametrize(
    "view, change, code",
    [
        (1, {"count": 800}, "corrupt"),
        (1, {"count": 10**12}, "limit"),
        (1, {"byteStride": 6}, "corrupt"),
        (1, {"byteLength": 20}, "corrupt"),
        (1, {"filter": "QUATERNION"}, "corrupt"),
        (1, {"filter": "NEW"}, "unsupported"),
        (1, {"mode": "INDICES", "byteStride": 4}, "corrupt"),
        (2, {"count": 33}, "corrupt"),
        (2, {"count": 37}, "corrupt"),
    ],
    ids=str,
)
def test_faults_are_named_quickly(tool, view, change, code):
    parts = compressed_box()
    parts[view].update(change)
    error = tool.error("-", input=parts[0].glb(), memory=500 << 20)
    assert error["code"] == code
    assert "meshopt" in error["message"]
