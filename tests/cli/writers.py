"""Files in each format, written here from its description."""

import base64
import json
import struct
import subprocess

from shapes import CORNERS, QUADS, TRIANGLES, words

PLY_TYPES = {
    "char": "b",
    "uchar": "B",
    "int16": "h",
    "ushort": "H",
    "int": "i",
    "uint32": "I",
    "float": "f",
    "float64": "d",
}
ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}
ENCODINGS = ["ascii", *ORDERS]


def ply(encoding, *elements):
    """An element is its name, its properties such as 'list uchar int vertex_indices', and its rows."""
    header, body = f"ply\nformat {encoding} 1.0\ncomment end_header\n", bytearray()
    for name, properties, rows in elements:
        header += f"element {name} {len(rows)}\n" + "".join(f"property {each}\n" for each in properties)
        for row in rows:
            typed = []
            for description, value in zip(properties, row, strict=True):
                kinds = description.split()
                typed += (
                    [(kinds[1], len(value)), *((kinds[2], item) for item in value)]
                    if kinds[0] == "list"
                    else [(kinds[0], value)]
                )
            if encoding == "ascii":
                body += words(value for _, value in typed).encode() + b"\n"
            else:
                body += b"".join(
                    struct.pack(ORDERS[encoding] + PLY_TYPES[kind], value) for kind, value in typed
                )
    return (header + "end_header\n").encode() + body


def vertices(kind="float", corners=CORNERS):
    return ("vertex", [f"{kind} {axis}" for axis in "xyz"], corners)


def faces(polygons=QUADS, kinds="uchar int"):
    return ("face", [f"list {kinds} vertex_indices"], [[polygon] for polygon in polygons])


def stl(count=12, header=b"", corners=CORNERS):
    facets = (
        struct.pack("<12fH", 0, 0, 0, *(x for index in each for x in corners[index]), 0) for each in TRIANGLES
    )
    return header.ljust(80) + struct.pack("<I", count) + b"".join(facets)


def text_stl():
    loops = ("".join(f"vertex {words(CORNERS[index])}\n" for index in each) for each in TRIANGLES)
    return (
        "solid my box\n"
        + "".join(f"facet normal 0 0 0\nouter loop\n{each}endloop\nendfacet\n" for each in loops)
        + "endsolid\n"
    )


def off(header="OFF\n8 6 0", vertex=words):
    return "\n".join([header, *map(vertex, CORNERS), *(words([4, *quad]) for quad in QUADS)]) + "\n"


def zstd(content):
    return subprocess.check_output(["zstd", "-c"], input=content)


TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Model:
    """The box as one node, for a test to change."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.primitive = {
            "attributes": {"POSITION": self.accessor(CORNERS)},
            "indices": self.indices(sum(TRIANGLES, ())),
        }
        self.node = {"mesh": 0}
        self.json |= {
            "meshes": [{"primitives": [self.primitive]}],
            "nodes": [self.node],
            "scenes": [{"nodes": [0]}],
        }

    def view(self, rows, code, padding=0):
        packed = b"".join(struct.pack(f"<{len(row)}{code}{padding}x", *row) for row in rows)
        stride = {"byteStride": len(packed) // len(rows)} if padding else {}
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed), **stride}
        )
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, code="f", padding=0, **more):
        described = {"componentType": TYPES[code], "count": len(rows), "type": SHAPES[len(rows[0])]}
        self.json["accessors"].append({"bufferView": self.view(rows, code, padding), **described, **more})
        return len(self.json["accessors"]) - 1

    def indices(self, values):
        return self.accessor([[value] for value in values], "H")

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]}).encode()

    def glb(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.data), b"BIN")
            + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
