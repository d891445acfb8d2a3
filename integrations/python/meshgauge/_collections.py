"""Questions about many meshes."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator

from ._arrays import Array, lend_rows
from ._calls import Error, MeshWarning, Path, Record, call, warn_of, words_for


def stats(paths: Path | Iterable[Path], **options: object) -> Iterator[Record]:
    """Yields a report for each mesh in the files, folders and archives, in order, as `meshgauge stats` does.

    They are measured side by side, on all cores or the GPU, while the caller works. A file that fails doesn't
    raise: its report has only "file" and "error".

    Options include `with_`, `only`, `where`, `include`, `exclude`, `shard`, `device` and `threads`.
    """
    named = _listed(paths)
    if not named:
        return iter(())
    passed_over, stream = call("start_reports", words=words_for(options, named))
    if passed_over:
        warnings.warn(passed_over, MeshWarning, stacklevel=2)
    return _reports(stream, os.getpid())


def measure(meshes: Iterable[tuple[Array, Array]], **options: object) -> list[Record]:
    """A report for each pair of vertices and triangles, as `Mesh(vertices, triangles).stats()` would give it.

    It is the quickest way for meshes that are measured only once. On a GPU, many small ones share each launch. All
    arrays must be on one device.

    Options include `with_`, `only`, `percentiles`, `unit` and `threads`.
    """
    lent = []
    for vertices, triangles in meshes:
        lent += [lend_rows(vertices, "reals", "vertices"), lend_rows(triangles, "indices", "triangles")]
    if not lent:
        return []
    if len({each.gpu for each in lent}) > 1:
        raise Error("all vertices and triangles must be on the same device")
    return list(call("measure_arrays", arrays=[each.rows for each in lent], words=words_for(options))[0])


def duplicates(paths: Path | Iterable[Path] = (), **options: object) -> list[Record]:
    """The records of `meshgauge duplicates`: the "files" of each group of meshes that have the same shape.

    A file that can't be read doesn't raise, but gives a warning.

    Options include `max_distance`, `align`, `mirror`, `from_`, `include`, `exclude`, `device` and `threads`.
    """
    named = _listed(paths)
    if not named and not options.get("from_"):
        return []
    answer, _ = call("duplicates", words=words_for(options, named))
    answer["notices"] += [f"{each['file']['path']}: {each['error']['message']}" for each in answer["errors"]]
    warn_of(answer, stacklevel=2)
    return list(answer["groups"])


def _listed(paths: Path | Iterable[Path]) -> list[Path]:
    return [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)


def _reports(stream: object, process: int) -> Iterator[Record]:
    while True:
        if os.getpid() != process:
            raise Error(
                "the threads that measure these files stayed in the parent; call stats() after the fork"
            )
        report, _ = call("next_report", [stream])
        if report is None:
            return
        yield report
