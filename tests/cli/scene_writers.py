"""Archives, 3MF, COLLADA and FBX, written here from their descriptions."""

import io
import struct
import tarfile
import zipfile
import zlib

from shapes import CORNERS, QUADS, TRIANGLES, words


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class Unseekable(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zip_of(members, method=zipfile.ZIP_DEFLATED, streamed=False, zip64=False):
    """A streamed one has its sizes in data descriptors."""
    out = Unseekable() if streamed else io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(as_bytes(content))
    return out.getvalue()


def tar_of(members, compression="", links=()):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
        for name, kind, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, target
            archive.addfile(entry)
    return out.getvalue()


CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
PRODUCTION = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"


def mesh_object(number=1, attributes="", corners=CORNERS, triangles=TRIANGLES, marks=lambda _: "", extra=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>\n' for x, y, z in corners)
    faces = "".join(
        f'<triangle v1="{a}" v2="{b}" v3="{c}"{marks(at)}/>\n' for at, (a, b, c) in enumerate(triangles)
    )
    return (
        f'<object id="{number}" {attributes}>{extra}<mesh>\n<vertices>\n{vertices}</vertices>\n'
        f"<triangles>\n{faces}</triangles>\n</mesh></object>\n"
    )


def assembly(number, *components):
    inner = "".join(f"<component {each}/>" for each in components)
    return f'<object id="{number}"><components>{inner}</components></object>'


def model(resources=None, items='<item objectid="1"/>', attributes=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<model xmlns="{CORE}" xmlns:p="{PRODUCTION}" {attributes}>\n'
        f"<resources>{resources or mesh_object()}</resources><build>{items}</build></model>"
    )


def three_mf(root=None, parts=(), name="3D/3dmodel.model", **options):
    kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
    relations = (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Target="/{name}" Id="rel0" Type="{kind}"/></Relationships>'
    )
    return zip_of({"_rels/.rels": relations, name: root or model(), **dict(parts)}, **options)


def flat(rows):
    return [value for row in rows for value in row]


VERTEX_INPUT = '<input semantic="VERTEX" source="#corners" offset="0"/>'


def polylist(polygons=QUADS, attributes=""):
    sizes = words(map(len, polygons))
    return f'<polylist count="{len(polygons)}" {attributes}>{VERTEX_INPUT}<vcount>{sizes}</vcount>\n<p>{words(flat(polygons))}</p></polylist>'


def collada_source(name, rows):
    return (
        f'<source id="{name}"><float_array id="{name}-array">{words(flat(rows))}</float_array><technique_common>'
        f'<accessor source="#{name}-array" stride="{len(rows[0])}"/></technique_common></source>'
    )


def collada(
    nodes='<node><instance_geometry url="#box"/></node>', primitives=None, corners=CORNERS, libraries=""
):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">{libraries}
<library_geometries><geometry id="box" name="Box"><mesh><source id="xyz">
<float_array id="numbers" count="{3 * len(corners)}">{words(flat(corners))}</float_array>
<technique_common><accessor source="#numbers" count="{len(corners)}" stride="3">
<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="corners"><input semantic="POSITION" source="#xyz"/></vertices>
{polylist() if primitives is None else primitives}
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>
"""


class Named(tuple):
    """An FBX object's class and name, which the two encodings join differently."""


def fbx_properties(**values):
    """Underscores stand for spaces."""
    rows = [
        ("P", [name.replace("_", " "), "", "", "", *map(float, numbers)], [])
        for name, numbers in values.items()
    ]
    return ("Properties70", [], rows)


def fbx_node(number, name="node", kind="Mesh", **properties):
    return ("Model", [number, Named(("Model", name)), kind], [fbx_properties(**properties)])


def fbx_object(record, number, kind, *inner, **fields):
    """Each field is a record with one value, which may be an array."""
    records = [*inner, *((name, [value], []) for name, value in fields.items())]
    return (record, [number, Named((record, f"object{number}")), kind], records)


def fbx_geometry(number=10, polygons=QUADS, layers=()):
    indices = flat([*polygon[:-1], ~polygon[-1]] for polygon in polygons)
    arrays = [
        ("Vertices", [[float(value) for value in flat(CORNERS)]], []),
        ("PolygonVertexIndex", [indices], []),
    ]
    return ("Geometry", [number, Named(("Geometry", "box")), "Mesh"], [*arrays, *layers])


def fbx_records(objects=None, connections=((10, 1), (1, 0)), centimetres=1):
    """A record is its name, its values and its records. A connection is a child and its parent."""
    return [
        ("FBXHeaderExtension", [], [("FBXVersion", [7400], [])]),
        ("GlobalSettings", [], [fbx_properties(UnitScaleFactor=[centimetres])]),
        ("Objects", [], objects or [fbx_geometry(), fbx_node(1)]),
        ("Connections", [], [("C", ["OO", child, parent], []) for child, parent in connections]),
    ]


def text_fbx(records):
    def spelled(value):
        if isinstance(value, list):
            return f"*{len(value)} {{\n a: {','.join(map(str, value))}\n}}"
        if isinstance(value, Named):
            value = "::".join(value)
        return f'"{value}"' if isinstance(value, str) else str(value)

    def lines(records):
        return "".join(
            f"{name}: {', '.join(map(spelled, values))}" + (f" {{\n{lines(inner)}}}\n" if inner else "\n")
            for name, values, inner in records
        )

    return "; FBX 7.4.0 project file\n" + lines(records)


def binary_fbx(records, version=7400):
    header = struct.Struct("<3QB" if version >= 7500 else "<3IB")

    def packed(value):
        if isinstance(value, list):
            code = "d" if isinstance(value[0], float) else "i"
            data = zlib.compress(struct.pack(f"<{len(value)}{code}", *value))
            return code.encode() + struct.pack("<3I", len(value), 1, len(data)) + data
        if isinstance(value, Named):
            value = "\0\1".join(reversed(value))
        if isinstance(value, str):
            return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
        return (
            b"D" + struct.pack("<d", value) if isinstance(value, float) else b"L" + struct.pack("<q", value)
        )

    def listed(records, offset):
        out = b""
        for name, values, inner in records:
            data = b"".join(map(packed, values))
            end = offset + len(out) + header.size + len(name) + len(data)
            below = listed(inner, end) if inner else b""
            out += (
                header.pack(end + len(below), len(values), len(data), len(name))
                + name.encode()
                + data
                + below
            )
        return out + bytes(header.size)

    start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    return start + listed(records, len(start))
