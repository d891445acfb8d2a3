"""Arrays of any library, as rows in memory. Those on the host go through NumPy, and those on a GPU through DLPack."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Literal

import numpy as np

from . import _native
from ._calls import HOST, Error, Rows, call, words_for

# NumPy's, PyTorch's, CuPy's, JAX's, or any other that has __dlpack__.
Array = Any
Kind = Literal["reals", "indices"]

_DLPACK_GPUS = (2, 13)  # CUDA, and its managed memory.
_DLPACK_KINDS = {0: "i", 1: "u", 2: "f"}
_KINDS = {"reals": "f", "indices": "iu"}
_thread = threading.local()


def _library_of(array: Array) -> Any:
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    roots = [kind.__module__.partition(".")[0] for kind in type(array).__mro__]
    return next((sys.modules[root] for root in ("torch", "cupy") if root in roots), np)


class Place:
    """The library and the device of an array, where results then go too. By default NumPy's."""

    def __init__(self, like: Array = None) -> None:
        self.library = _library_of(like)
        self.device = getattr(like, "device", None)
        kind, number = like.__dlpack_device__() if hasattr(like, "__dlpack_device__") else (0, 0)
        self.gpu: int = number if kind in _DLPACK_GPUS else HOST

    def as_current(self) -> Any:
        """PyTorch exports only from its current GPU, and CuPy takes that one's stream for any array's."""
        if self.gpu != HOST and self.library.__name__ == "torch":
            return self.library.cuda.device(self.device)
        return self.device if self.library.__name__ == "cupy" else nullcontext()

    def empty(self, shape: Sequence[int], dtype: str) -> Array:
        """On the host it is NumPy's, until `adopt`."""
        if self.gpu == HOST:
            return np.empty(shape, dtype)
        if self.library is np:
            raise Error("no array of that library can be made on a GPU; pass one of PyTorch, CuPy or JAX")
        if self.library.__name__ == "cupy":
            with self.as_current():
                return self.library.empty(tuple(shape), dtype)
        return self.library.empty(tuple(shape), dtype=getattr(self.library, dtype), device=self.device)

    def adopt(self, array: Array) -> Array:
        """As one of this library, on its device."""
        if self.library is np or not isinstance(array, np.ndarray):
            return array
        if self.library.__name__ == "cupy":
            with self.as_current():
                return self.library.asarray(array)
        return self.library.asarray(array if array.flags.writeable else array.copy(), device=self.device)


class Lent:
    """An array's memory, which stays valid as long as this lives. On a GPU, the next call waits for its stream."""

    def __init__(self, array: Array, gpu: int, is_copy: bool = False) -> None:
        self.is_copy = is_copy
        self.count = array.shape[0]
        self.gpu = gpu
        if gpu == HOST:
            self._owner = array
            self.address, self.kind, self.size = (
                array.__array_interface__["data"][0],
                array.dtype.kind,
                array.itemsize,
            )
            self.strides = array.strides
        else:
            self._owner = _export(array, _stream_of(gpu))
            self.address, code, bits, *strides = _native.describe_tensor(self._owner)
            self.kind, self.size = _DLPACK_KINDS.get(code, "?"), bits // 8
            self.strides = tuple(stride * self.size for stride in strides)

    @property
    def rows(self) -> Rows:
        return (
            self.address,
            self.count,
            self.strides[0] if self.count > 1 else 3 * self.size,
            self.size == 8,
            self.gpu,
        )

    def has_rows_of(self, kind: Kind) -> bool:
        stride = self.rows[2]
        is_aligned = self.size in (4, 8) and self.address % self.size == 0 and stride % self.size == 0
        is_by_row = self.count == 0 or (self.strides[1] == self.size and stride >= 0)
        return self.kind in _KINDS[kind] and is_aligned and is_by_row


def _stream_of(gpu: int) -> int:
    """Each thread has one of its own."""
    streams = vars(_thread).setdefault("streams", {})
    if (key := (os.getpid(), gpu)) not in streams:
        streams[key], _ = call("stream_of_gpu", words=words_for({"gpu": gpu}))
    return int(streams[key])


def _export(array: Array, stream: int) -> object:
    place = Place(array)
    with place.as_current():
        return (array.detach() if place.library.__name__ == "torch" else array).__dlpack__(stream=stream)


def _on_host(array: Array, name: str) -> Array:
    try:
        if _library_of(array).__name__ == "torch":
            return array.detach().numpy()
        if not isinstance(array, np.ndarray) and hasattr(array, "__dlpack__"):
            return np.from_dlpack(array)
        if np.any(getattr(array, "_mask", False)):
            raise ValueError("some of its values are masked")
        return np.asarray(array)
    except (BufferError, RuntimeError, TypeError, ValueError) as cause:
        raise Error(f"{name} is no array of numbers: {cause}") from None


def lend_rows(array: Array, kind: Kind, name: str) -> Lent:
    """Of the shape (N, 3). It is copied only if its type or its layout needs that."""
    place = Place(array)
    is_converted = not hasattr(array, "__dlpack__")
    if place.gpu == HOST:
        array = _on_host(array, name)
    if len(array.shape) != 2 or array.shape[1] != 3:
        raise Error(f"{name} must have the shape (N, 3), not {tuple(array.shape)}")
    lent = Lent(array, place.gpu, is_copy=is_converted)
    if lent.kind not in ("fiu" if kind == "reals" else "iu"):
        raise Error(f"{name} must hold {'floats or ' if kind == 'reals' else ''}integers, not {array.dtype}")
    if lent.has_rows_of(kind) and (place.gpu != HOST or array.dtype.isnative):
        return lent
    copy = place.empty(array.shape, "float64" if kind == "reals" else "int64")
    try:
        with place.as_current():
            copy[...] = array
    except TypeError:
        raise Error(f"{name} must have 32 or 64 bits to a number, and packed rows") from None
    return Lent(copy, place.gpu, is_copy=True)


def lend_result(array: Array, gpu: int, dtype: str) -> Lent:
    lent = Lent(array, gpu)
    if lent.size != np.dtype(dtype).itemsize:
        raise Error(f"the array's library made no {dtype}; ask for dtype='float32'")
    return lent


class _Memory:
    def __init__(
        self, owner: object, address: int, shape: tuple[int, ...], dtype: str, read_only: bool
    ) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "shape": shape,
            "typestr": np.dtype(dtype).str,
            "data": (address, read_only),
        }


def take_over(owner: object, address: int, shape: tuple[int, ...], dtype: str) -> Array:
    """A NumPy array over a result on the host that nothing else uses, which keeps its `owner` alive."""
    return np.asarray(_Memory(owner, address, shape, dtype, read_only=False))


def view_of(owner: object, address: int, count: int, dtype: str) -> Array:
    """A read-only NumPy array over rows on the host, which keeps their `owner` alive."""
    return (
        np.asarray(_Memory(owner, address, (count, 3), dtype, read_only=True))
        if count
        else np.empty((0, 3), dtype)
    )
