"""front_ends.py python|LIBRARY OPERATION FOLDER MESH...: prints the seconds for loading each mesh and running one
operation on it, through the Python package or through the C library at that path. FOLDER takes what is written."""

import ctypes
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

POINTS = 100_000


@dataclass
class Operation:
    """The same work, as each front end asks for it."""

    words: list[str]  # The command and its options.
    output: str = ""  # The extension of what the command writes.
    python: Callable[[Any, Path], object] | None = None
    c_function: str = ""  # After meshgauge_surface_. It takes the command's options.
    takes_one_mesh: bool = False


OPERATIONS = {
    "stats": Operation(["stats"], "", lambda mesh, _: mesh.stats(), "measure"),
    "stats --with all": Operation(["stats", "--with", "all"], "", lambda mesh, _: mesh.stats(with_="all")),
    "check": Operation(["check", "--expect", "area.total>0"]),
    "inspect": Operation(["inspect"], "", lambda mesh, _: mesh.inspect(), "inspect"),
    "diff": Operation(["diff"], "", lambda mesh, _: sys.modules["meshgauge"].diff(mesh, mesh), "diff"),
    "duplicates": Operation(["duplicates"]),
    "render": Operation(["render"], "png", lambda mesh, out: mesh.render(out), "render"),
    "repair": Operation(["repair"], "stl", lambda mesh, _: mesh.repair(), "repair"),
    "repair --unite": Operation(
        ["repair", "--unite"], "stl", lambda mesh, _: mesh.repair(unite=True), "repair"
    ),
    "simplify": Operation(
        ["simplify", "--triangles", "25%"], "stl", lambda mesh, _: mesh.simplify(triangles="25%"), "simplify"
    ),
    "collision": Operation(["collision"], "obj", lambda mesh, _: mesh.collision(), "collision"),
    "convert to GLB": Operation(["convert"], "glb", lambda mesh, out: mesh.save(out), "save"),
    "convert to 3MF": Operation(["convert"], "3mf", lambda mesh, out: mesh.save(out), "save"),
    "convert to OBJ": Operation(["convert"], "obj", lambda mesh, out: mesh.save(out), "save"),
    "normals": Operation(["normals"], "ply", takes_one_mesh=True),
    "export": Operation(["export", "--field", "triangle.area"], "npy", takes_one_mesh=True),
    "sample": Operation(
        ["sample", "-n", str(POINTS)], "npz", lambda mesh, _: mesh.sample(POINTS), "sample_with"
    ),
    "grid": Operation(["grid", "-n", "48", "--field", "sdf"], "npz", lambda mesh, _: mesh.grid(48), "grid"),
}


def through_python(operation: Operation) -> Callable[[str, Path], object]:
    import meshgauge

    work = operation.python
    assert work
    warnings.simplefilter("ignore")
    return lambda path, out: work(meshgauge.load(path), out)


def through_c(operation: Operation, path_of_library: str) -> Callable[[str, Path], object]:
    library = ctypes.CDLL(path_of_library)
    words = [word.encode() for word in operation.words[1:]]
    options = (ctypes.c_char_p * (len(words) + 1))(*words, None)
    name = operation.c_function

    def run(path: str, out: Path) -> None:
        surface, made = ctypes.c_void_p(), ctypes.c_void_p()
        if library.meshgauge_surface_open(path.encode(), None, ctypes.byref(surface), None):
            sys.exit(f"the C library can't open {path}")
        arguments: list[Any] = [options]
        if name in ("measure", "diff"):
            arguments = [surface, None] if name == "diff" else [None]
        elif name in ("render", "save"):
            arguments = [bytes(out), options]
        elif name in ("repair", "simplify", "collision"):
            arguments = [options, ctypes.byref(made)]
        if getattr(library, f"meshgauge_surface_{name}")(surface, *arguments, None):
            sys.exit(f"{name} failed on {path}")
        for each in (made, surface):
            library.meshgauge_surface_free(each)

    return run


def main() -> None:
    front_end, name, folder, *meshes = sys.argv[1:]
    operation = OPERATIONS[name]
    run = through_python(operation) if front_end == "python" else through_c(operation, front_end)
    start = time.perf_counter()
    for mesh in meshes:
        run(mesh, Path(folder) / f"out.{operation.output}")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
