"""The Mesh class."""

from __future__ import annotations

import copy as copying
import functools
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np

from ._arrays import Array, Lent, Place, lend_result, lend_rows, take_over, view_of
from ._calls import HOST, Path, Record, call, warn_of, words_for
from ._surface import ArraySurface, Surface, locking

# A number, or a percentage of the surface's diagonal such as "1%".
Length = float | str
Field = Literal["distance", "sdf", "inside", "winding", "closest", "triangle", "color", "surface"]
Fields = Field | Iterable[Field]
CollisionShape = Literal["hull", "box", "parts"]
Axis = Literal["x", "y", "z", "-x", "-y", "-z"]
Normalize = Literal["box", "sphere"] | None


class Mesh:
    """A triangle mesh that stays loaded, and keeps what has been worked out about it.

    Its methods release the GIL, and take turns if several threads call them. Arrays come back in the library and
    on the device of those that it was made from, and for a file as NumPy's.
    """

    repairs: Record | None = None
    """For the result of `repair`: its "changes", "gap" and "warnings", and the report from "before"."""

    simplification: Record | None = None
    """For the result of `simplify`: its "max_distance" and "warnings", and the counts "before" and "after"."""

    enclosure: Record | None = None
    """For the result of `collision`: its "parts", "max_distance", "volume_ratio" and "warnings"."""

    def __init__(
        self,
        vertices: Array,
        triangles: Array | None = None,
        *,
        copy: bool = False,
        threads: int | None = None,
    ) -> None:
        """From arrays of the shape (N, 3), on the host or a GPU. Without triangles it is a point cloud.

        The mesh follows later changes to them, which costs each call a checksum. With `copy` it has its own.
        """
        if triangles is None:
            triangles = Place(vertices).empty((0, 3), "int32")
        self._surface: Surface = ArraySurface(vertices, triangles, copy, threads)
        self._source: tuple[Callable[..., Mesh], tuple[Any, ...]] | None = None
        self._another = functools.partial(Mesh, threads=threads)  # Of other arrays.

    @classmethod
    def _of(cls, surface: Surface, make: Callable[..., Mesh], *arguments: object) -> Mesh:
        mesh = cls.__new__(cls)
        mesh._surface, mesh._source = surface, (make, arguments)
        return mesh

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle says how to make it again, so that of a loaded mesh needs its file."""
        return self._source or (self._another, (self.vertices, self.triangles))

    def __copy__(self) -> Mesh:
        return self if self._source else self._another(self.vertices, self.triangles)

    def __deepcopy__(self, memo: dict[int, object]) -> Mesh:
        """One that was loaded or repaired can't change, but its file can."""
        return (
            self if self._source else self._another(*copying.deepcopy((self.vertices, self.triangles), memo))
        )

    def __repr__(self) -> str:
        vertices, triangles = self._surface.counts
        return f"<meshgauge.Mesh of {vertices:,} vertices and {triangles:,} triangles on {self.device}>"

    @property
    def device(self) -> str:
        """Where it lies and is measured: "cpu" or "gpu:N"."""
        return "cpu" if self._surface.gpu == HOST else f"gpu:{self._surface.gpu}"

    @property
    def vertices(self) -> Array:
        """Of the shape (N, 3): the array that it was made from, or else float64 that can't change the mesh."""
        return self._array(0, "vertices", "float64")

    @property
    def triangles(self) -> Array:
        """Of the shape (N, 3): the array that it was made from, or else int32 that can't change the mesh."""
        return self._array(1, "triangles", "int32")

    def stats(
        self,
        *,
        with_: str | Iterable[str] | None = None,
        only: str | Iterable[str] | None = None,
        **options: object,
    ) -> Record:
        """The report of `meshgauge stats`. `with_` adds sections, such as "solid", or "all".

        Options include `density`, `mass`, `min_wall`, `by` and `percentiles`, and `unit` if the mesh has none.
        """
        return self._ask("measure", words_for({"only": only, "with": with_, **options}))

    def inspect(
        self, *, for_: Literal["print", "simulation", "render", "training"] | None = None, **options: object
    ) -> Record:
        """The record of `meshgauge inspect --format json`: all sections, "findings" and "fit_for"."""
        return self._ask("inspect", words_for({"for": for_, **options}))

    def sample(
        self,
        n: int,
        *,
        space: Literal["surface", "near", "box", "inside", "edges"] = "surface",
        fields: Fields = (),
        seed: int = 0,
        outer: bool = False,
        angle: float | None = None,
        sigma: Length | None = None,
        padding: Length | None = None,
        method: Literal["random", "farthest"] = "random",
        weight: Literal["area", "emission"] | None = None,
        normalize: Normalize = None,
        gap: Length | None = None,
        dtype: object = None,
    ) -> dict[str, Array]:
        """Random points: "points", on the surface also "normals", "triangle" and "pdf", and each field.

        Point i depends only on the mesh, the seed and i. With `normalize`, "center" and "scale" say how the mesh
        was moved. Reals are float64 unless `dtype` is float32.
        """
        options = {
            "n": n,
            "space": space,
            "fields": fields,
            "seed": seed,
            "outer": outer,
            "angle": angle,
            "sigma": sigma,
            "padding": padding,
            "method": method,
            "weight": weight,
            "normalize": normalize,
            "gap": gap,
        }
        return self._evaluate("sample", options, dtype, self._surface.place)

    def query(
        self,
        points: Array,
        *,
        fields: Fields = "sdf",
        normalize: Normalize = None,
        gap: Length | None = None,
        dtype: object = None,
    ) -> dict[str, Array]:
        """Each field for points of the shape (N, 3). "sdf" is negative in the solid.

        Results are of the points' library, and on their device. Points on a GPU bring the mesh there, once.
        """
        options = {"fields": fields, "normalize": normalize, "gap": gap}
        return self._evaluate("query", options, dtype, Place(points), lend_rows(points, "reals", "points"))

    def grid(
        self,
        n: int,
        *,
        fields: Fields = "sdf",
        padding: Length | None = None,
        normalize: Normalize = None,
        gap: Length | None = None,
        dtype: object = None,
    ) -> dict[str, Array]:
        """Each field in a cube of n x n x n cells. Element [x, y, z] is at "origin" + (x, y, z) * "spacing"."""
        options = {"n": n, "fields": fields, "padding": padding, "normalize": normalize, "gap": gap}
        return self._evaluate("grid", options, dtype, self._surface.place)

    def render(
        self,
        path: Path | None = None,
        *,
        show: Literal["shaded", "defects", "thickness", "overhang", "parts", "normals"] = "shaded",
        size: tuple[int, int] | str = (800, 600),
        view: str | None = None,
        up: str | None = None,
        wireframe: bool = False,
        **options: object,
    ) -> Array:
        """A picture as `meshgauge render` draws it: NumPy's uint8, of the shape (height, width, 3).

        `size` is the width and the height. With a `path`, it is also written as a PNG. With
        `background="transparent"`, it has a fourth channel.
        """
        options |= {"show": show, "size": _size_text(size), "view": view, "up": up, "wireframe": wireframe}
        with self._surface.lock:
            facts, held = call(
                "render", [self._surface.on()[1]], words=words_for(options, [] if path is None else [path])
            )
        warn_of(facts, stacklevel=2)
        return take_over(held, facts["pixels"], tuple(facts["shape"]), "uint8")

    def views(
        self,
        n: int | None = None,
        folder: Path | None = None,
        *,
        maps: Iterable[Literal["depth", "normal", "mask"]] | str = (),
        size: tuple[int, int] | int | str | None = None,
        fov: float | None = None,
        cameras: Path | None = None,
        background: str | None = None,
        normalize: Normalize = None,
        up: Axis | None = None,
    ) -> dict[str, Any]:
        """Perspective views from all round, or from the `cameras` in a transforms.json.

        "transforms" is what that file would hold. "color" is uint8 of the shape (n, height, width, 4), "normal" has
        three channels, and "depth" and "mask" have none. With a `folder`, the views are written there instead.
        """
        options = {"views": n, "maps": maps, "size": _size_text(size), "fov": fov, "cameras": cameras}
        options |= {"background": background, "normalize": normalize, "up": up}
        words = words_for(options, [] if folder is None else [folder])
        with self._surface.lock:
            facts, held = call("views", [self._surface.on()[1]], words=words)
        warn_of(facts, stacklevel=2)
        transforms = facts["transforms"]
        shape = (len(transforms["frames"]), transforms["h"], transforms["w"])
        channels = {"color": (4,), "normal": (3,)}
        return {"transforms": transforms} | {
            name: take_over(
                held, address, shape + channels.get(name, ()), "float32" if name == "depth" else "uint8"
            )
            for name, address in facts["arrays"].items()
        }

    def repair(self, **options: object) -> Mesh:
        """A repaired copy, as `meshgauge repair` makes it. Its `repairs` say what was done.

        Options are `steps`, `max_hole`, `min_body`, `gap`, `sheets`, `thickness`, `unite`, and `remesh` with `offset`.
        """
        repaired = _repair(self._as_it_is_now(), options)
        warn_of(repaired._surface.on()[0], stacklevel=2)
        return repaired

    def simplify(self, *, max_distance: Length | None = None, triangles: int | str | None = None) -> Mesh:
        """A copy with fewer triangles, as `meshgauge simplify` makes it. It stops at whichever limit binds first.

        `triangles` is a count, or a percentage such as "10%". The copy's `simplification` has the guaranteed
        "max_distance".
        """
        simplified = _simplify(self._as_it_is_now(), {"max_distance": max_distance, "triangles": triangles})
        warn_of(simplified._surface.on()[0], stacklevel=2)
        return simplified

    def collision(
        self,
        *,
        shape: CollisionShape = "parts",
        max_distance: Length | None = None,
        max_parts: int | None = None,
        max_vertices: int | None = None,
        gap: Length | None = None,
    ) -> Mesh:
        """Convex shapes that hold the mesh, as `meshgauge collision` makes them, with an object for each.

        Their `enclosure` has the "parts", the guaranteed "max_distance" and the "volume_ratio".
        `save(path, split="object")` writes a file for each.
        """
        limits = {"max_distance": max_distance, "max_parts": max_parts, "max_vertices": max_vertices}
        shapes = _enclose(self._as_it_is_now(), {"shape": shape, "gap": gap, **limits})
        warn_of(shapes._surface.on()[0], stacklevel=2)
        return shapes

    def save_robot(
        self,
        path: Path,
        *,
        density: float | None = None,
        inertials: Literal["all", "faulty"] | None = None,
        collision: CollisionShape | None = None,
        triangles: int | str | None = None,
        **limits: object,
    ) -> Record:
        """For a URDF that was loaded: writes it and its meshes as `meshgauge robot` does, and returns the record.

        `limits` are those of `collision()`.
        """
        options = {
            "density": density,
            "inertials": inertials,
            "collision": collision,
            "triangles": triangles,
            **limits,
        }
        record = self._ask("save_robot", words_for(options, [path]))
        warn_of(record, stacklevel=2)
        del record["notices"]
        return record

    def _as_it_is_now(self) -> Mesh:
        """Pickling or saving a result needs the arrays as they were when it was made."""
        if isinstance(self._surface, ArraySurface) and self._surface.shared:
            return self._another(*self._surface.shared, copy=True)
        return self

    def save(
        self,
        path: Path,
        *,
        ascii: bool | None = None,
        triangulate: bool = False,
        up: Axis | None = None,
        rotate: tuple[float, float, float] | None = None,
        orient: Literal["print"] | None = None,
        normalize: Literal["box", "sphere"] | None = None,
        merge: bool = False,
        split: Literal["object", "material", "component"] | None = None,
    ) -> list[Record]:
        """Writes .obj, .stl, .ply, .off, .glb or .3mf, as `meshgauge convert` does, whole or not at all.

        STL and PLY are binary by default, unless they replace the text file that the mesh came from.
        `up` is the up axis of arrays, or of a format that defines none, so that it stays up as GLB or 3MF.
        `rotate` is in degrees about x, y and then z, `orient` finds the best way up, and `merge` writes one object.
        With `split`, "part.stl" becomes a file such as "part-lid.stl" for each.
        Returns the warnings, such as "dropped" for what the format can't hold.
        """
        degrees = None if rotate is None else ",".join(map(str, rotate))
        form = {"ascii": ascii, "triangulate": triangulate, "up": up}
        words = words_for(
            form
            | {"rotate": degrees, "orient": orient, "normalize": normalize, "merge": merge, "split": split},
            [path],
        )
        if self._source and self._source[0] is _repair:
            original, options = self._source[1]
            record = original._ask("save_repaired", [*words_for(options), *words])
        else:
            record = self._ask("save", words)
        warn_of(record, stacklevel=2)
        return list(record["warnings"])

    def _ask(self, operation: str, words: list[bytes]) -> Record:
        with self._surface.lock:
            return dict(call(operation, [self._surface.on()[1]], words=words)[0])

    def _array(self, index: int, name: str, dtype: str) -> Array:
        surface = self._surface
        if isinstance(surface, ArraySurface) and surface.shared:
            return surface.shared[index]
        with surface.lock:
            facts, held = surface.on(HOST)
        address, count = facts[name]
        return surface.place.adopt(view_of(held, address, count, dtype))

    def _evaluate(
        self, command: str, options: dict[str, Any], dtype: object, place: Place, points: Lent | None = None
    ) -> dict[str, Array]:
        words = [command.encode(), *words_for({**options, "dtype": _name_of(dtype)})]
        given = [points.rows] if points else []
        plan, _ = call("plan_points", arrays=given, words=words)
        with self._surface.lock:
            _, held = self._surface.on(None if place.gpu == HOST else place.gpu)
            arrays = {name: place.empty(shape, kind) for name, shape, kind in plan}
            lent = [lend_result(arrays[name], place.gpu, kind) for name, _, kind in plan]
            facts, _ = call("evaluate_points", [held], given + [each.rows for each in lent], words)
        warn_of(facts, stacklevel=3)
        placement = facts.get("transform", {}) | {
            key: facts[key] for key in ("origin", "spacing") if key in facts
        }
        arrays |= {key: np.array(value) for key, value in placement.items()}
        return {name: place.adopt(array) for name, array in arrays.items()}


def _size_text(size: object) -> object:
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else size


def _name_of(dtype: Any) -> str | None:
    if dtype is None:
        return None
    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        return str(dtype).removeprefix("torch.")


def _derive(
    operation: str, attribute: str, make: Callable[..., Mesh], mesh: Mesh, options: dict[str, object]
) -> Mesh:
    """`make` is the caller, by which a pickled result is made again. `attribute` gets the record."""
    with mesh._surface.lock:
        facts, held = call(operation, [mesh._surface.on()[1]], words=words_for(options))
    derived = Mesh._of(Surface((facts, held), mesh._surface.place), make, mesh, options)
    setattr(derived, attribute, facts["record"] | {"warnings": facts["warnings"]})
    return derived


def _repair(mesh: Mesh, options: dict[str, object]) -> Mesh:
    return _derive("repair", "repairs", _repair, mesh, options)


def _simplify(mesh: Mesh, options: dict[str, object]) -> Mesh:
    return _derive("simplify", "simplification", _simplify, mesh, options)


def _enclose(mesh: Mesh, options: dict[str, object]) -> Mesh:
    return _derive("collision", "enclosure", _enclose, mesh, options)


def _load(path: Path, options: dict[str, object]) -> Mesh:
    made = call("load", words=words_for(options, [path]), path=path)
    return Mesh._of(Surface(made), _load, os.path.abspath(path), options)


def load(path: Path, *, device: str = "auto", threads: int | None = None, **options: object) -> Mesh:
    """Reads a mesh in any format of the command, also from an archive, as in "parts.zip/lid.stl".

    `device` is "cpu", "gpu", "gpu:N", or "auto", which takes the GPU only for a huge file. Other options include
    `unit`, `to`, `scale`, `weld`, `strict` and `input_format`.
    """
    return _load(path, {"device": device, "threads": threads, **options})


def _as_mesh(given: Mesh | Path | Array) -> Mesh:
    if isinstance(given, str | bytes | os.PathLike):
        return load(given)
    return given if isinstance(given, Mesh) else Mesh(given)


def diff(
    a: Mesh | Path | Array,
    b: Mesh | Path | Array,
    *,
    max_distance: Length | None = None,
    accuracy: Length | None = None,
    one_way: bool = False,
    align: Literal["none", "rigid", "similar"] | None = None,
    mirror: bool = False,
    ignore: str | Iterable[str] | None = None,
    up: Axis | None = None,
) -> Record:
    """The record of `meshgauge diff`: bounds on the "hausdorff" distance, "chamfer", and whether it "passed".

    Each is a mesh, its path, or an array of points. `ignore` takes kinds of "differences", such as
    "orientation", and `up` is the up axis of one whose format defines none. `align` first moves b onto a, and
    the record then has that "alignment".
    """
    surfaces = [_as_mesh(each)._surface for each in (a, b)]
    words = words_for(
        {
            "max_distance": max_distance,
            "accuracy": accuracy,
            "one_way": one_way,
            "align": align,
            "mirror": mirror,
            "ignore": ignore,
            "up": up,
        }
    )
    with locking(surfaces):
        return dict(call("compare", [surface.on()[1] for surface in surfaces], words=words)[0])
