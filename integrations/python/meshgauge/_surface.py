"""One mesh's copies in the extension module: on the device that it was made on, and on any other that needs it."""

from __future__ import annotations

import os
import threading
import weakref
from contextlib import ExitStack

from ._arrays import Array, Lent, Place, lend_rows
from ._calls import FORK_ADVICE, HOST, Error, Record, call, words_for

Made = tuple[Record, object]


class Surface:
    """Hold `lock` from `on()` until the call that uses its result has returned."""

    def __init__(self, made: Made, place: Place | None = None) -> None:
        self.lock = threading.RLock()
        self.place = place or Place()
        self._take(made)
        with _registry_lock:
            _surfaces.add(self)

    def _take(self, made: Made) -> None:
        self.gpu: int = made[0]["gpu"]
        self.counts: tuple[int, int] = made[0]["vertices"][1], made[0]["triangles"][1]
        self._copies = {self.gpu: made}
        self._makers = {self.gpu: os.getpid()}  # The process that made each copy.

    def refresh(self) -> None:
        """Follows any change to what it was made from."""

    def on(self, gpu: int | None = None) -> Made:
        """The copy on that device, or else the original."""
        gpu = self.gpu if gpu is None else gpu
        # The original serves to make a copy, and to check its arrays.
        if any(self._makers.get(each, os.getpid()) != os.getpid() for each in {self.gpu, gpu} - {HOST}):
            raise Error(f"this mesh is on the parent's GPU. {FORK_ADVICE}", "no_device")
        self.refresh()
        if gpu not in self._copies:
            self._copies[gpu] = call("copy_to", [self._copies[self.gpu][1]], words=words_for({"gpu": gpu}))
            self._makers[gpu] = os.getpid()
        return self._copies[gpu]


_surfaces: weakref.WeakSet[Surface] = weakref.WeakSet()
_registry_lock = threading.Lock()
_held_for_fork = threading.local()


def locking(surfaces: list[Surface]) -> ExitStack:
    """Takes their locks, always in one order."""
    with ExitStack() as locks:
        for surface in sorted(surfaces, key=id):
            locks.enter_context(surface.lock)
        return locks.pop_all()


def _await_calls() -> None:
    """A child would get a mesh that another thread is at work on half built, and locked for good."""
    with _registry_lock:
        surfaces = list(_surfaces)
    _held_for_fork.locks = locking(surfaces)
    _held_for_fork.locks.enter_context(_registry_lock)


def _allow_calls() -> None:
    _held_for_fork.locks.close()


os.register_at_fork(before=_await_calls, after_in_parent=_allow_calls, after_in_child=_allow_calls)


class ArraySurface(Surface):
    """Of a caller's arrays. Unless they were copied, a checksum tells when they change, and its trees are stale."""

    def __init__(self, vertices: Array, triangles: Array, copy: bool, threads: int | None) -> None:
        place = Place(vertices)
        if Place(triangles).gpu != place.gpu:
            raise Error("vertices and triangles must be on the same device")
        self.shared = None if copy else (vertices, triangles)
        self._words = words_for({"copy": copy, "threads": threads})
        lent = _lend(vertices, triangles)
        super().__init__(self._make(lent), place)

    def _make(self, lent: list[Lent]) -> Made:
        facts, held = call("from_arrays", arrays=[each.rows for each in lent], words=self._words)
        if self.shared:
            self._state = _state_of(lent)
            facts["lent"] = lent  # The surface may lie in their memory.
        return facts, held

    def refresh(self) -> None:
        if self.shared and _state_of(lent := _lend(*self.shared)) != self._state:
            self._take(self._make(lent))


def _lend(vertices: Array, triangles: Array) -> list[Lent]:
    return [lend_rows(vertices, "reals", "vertices"), lend_rows(triangles, "indices", "triangles")]


def _state_of(lent: list[Lent]) -> tuple[object, ...]:
    """The addresses count too: PyTorch moves a tensor, and frees its memory, to share it with another process."""
    checksum = call("hash_arrays", arrays=[each.rows for each in lent])[0]
    return checksum, *(each.count if each.is_copy else each.rows for each in lent)
