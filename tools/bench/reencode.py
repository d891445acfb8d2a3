"""reencode.py TOOL MESH FOLDER NAME...: writes a mesh in other formats, as their usual programs would."""

import json
import multiprocessing
import struct
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from subdivide import Array, read

MOST_FACETS = 6_400_000  # As text they take 1.4 GB.
FACET = (
    "  facet normal %e %e %e\n    outer loop\n" + "      vertex %e %e %e\n" * 3 + "    endloop\n  endfacet\n"
)


def formatted(line: str, rows: Array) -> bytes:
    return ((line * len(rows)) % tuple(rows.ravel().tolist())).encode()


def lines(line: str, rows: Array) -> Iterator[bytes]:
    with multiprocessing.Pool() as pool:
        yield from pool.imap(partial(formatted, line), np.array_split(rows, 128))


def records(header: str, points: Array, triangles: Array) -> Iterator[bytes]:
    yield header.encode()
    yield from lines("%.6f %.6f %.6f\n", points)
    yield from lines("3 %d %d %d\n", triangles)


def ply_header(encoding: str, points: Array, triangles: Array) -> str:
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(points)}\n"
        + "".join(f"property float {axis}\n" for axis in "xyz")
        + f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    )


def off(points: Array, triangles: Array) -> Iterator[bytes]:
    return records(f"OFF\n{len(points)} {len(triangles)} 0\n", points, triangles)


def text_ply(points: Array, triangles: Array) -> Iterator[bytes]:
    return records(ply_header("ascii", points, triangles), points, triangles)


def binary_ply(points: Array, triangles: Array) -> Iterator[bytes]:
    faces = np.full(len(triangles), 3, [("count", "u1"), ("corners", "<i4", 3)])
    faces["corners"] = triangles
    yield ply_header("binary_little_endian", points, triangles).encode()
    yield points.astype("<f4").tobytes() + faces.tobytes()


def text_stl(points: Array, triangles: Array) -> Iterator[bytes]:
    a, b, c = (points[corners] for corners in triangles[:MOST_FACETS].T)
    normals = np.cross(b - a, c - a)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    yield b"solid scan\n"
    yield from lines(FACET, np.hstack([normals, a, b, c]))
    yield b"endsolid scan\n"


def glb(points: Array, triangles: Array) -> Iterator[bytes]:
    positions, indices = points.astype("<f4").tobytes(), triangles.astype("<u4").tobytes()
    size = len(positions) + len(indices)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": triangles.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(positions)},
            {"buffer": 0, "byteOffset": len(positions), "byteLength": len(indices)},
        ],
        "buffers": [{"byteLength": size}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    yield struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON") + text
    yield from (struct.pack("<I4s", size, b"BIN"), positions, indices)


def write_3mf(path: Path, points: Array, triangles: Array) -> None:
    microsoft = "http://schemas.microsoft.com/3dmanufacturing"
    package = "http://schemas.openxmlformats.org/package/2006"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{package}/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{package}/relationships">'
            f'<Relationship Target="/3D/3dmodel.model" Id="model" Type="{microsoft}/2013/01/3dmodel"/></Relationships>',
        )
        with archive.open("3D/3dmodel.model", "w") as model:
            model.write(f'<model unit="millimeter" xmlns="{microsoft}/core/2015/02">\n'.encode())
            model.write(b'<resources><object id="1" type="model"><mesh>\n<vertices>\n')
            model.writelines(lines('     <vertex x="%.9g" y="%.9g" z="%.9g"/>\n', points))
            model.write(b"</vertices>\n<triangles>\n")
            model.writelines(lines('     <triangle v1="%d" v2="%d" v3="%d"/>\n', triangles))
            model.write(
                b'</triangles></mesh></object></resources><build><item objectid="1"/></build></model>\n'
            )


ENCODERS: dict[str, Callable[[Array, Array], Iterator[bytes]]] = {
    "text.off": off,
    "text.ply": text_ply,
    "text.stl": text_stl,
    "binary.ply": binary_ply,
    "binary.glb": glb,
}


def main(tool: str, mesh: str, folder: str, *names: str) -> None:
    points, triangles = read(tool, mesh, "vertex.position"), read(tool, mesh, "triangle.indices")
    for name in names:
        path = Path(folder, name)
        if path.suffix == ".3mf":
            write_3mf(path, points, triangles)
        else:
            with path.open("wb") as file:
                file.writelines(ENCODERS[name](points, triangles))


if __name__ == "__main__":
    main(*sys.argv[1:])
