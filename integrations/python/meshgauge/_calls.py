"""Calls into the extension module: keywords go in as the command's options, and records or errors come out."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native

Record = dict[str, Any]
Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
# The address, the count of rows, the bytes from one to the next, whether numbers have 64 bits, and the GPU or -1.
Rows = tuple[int, int, int, bool, int]
HOST = -1

FORK_ADVICE = (
    "CUDA doesn't survive a fork, so a forked process can't use the GPU once its parent has. Use device='cpu' "
    "in it, or start it with 'spawn', as DataLoader(..., multiprocessing_context='spawn') does"
)
_PLURALS = {"fields": "field"}
_NEGATIONS = {"weld": "no-weld", "ascii": "binary"}
_is_forked = False


class Error(Exception):
    """A failure. `code` is one of a report's error codes, and `line` the line of the file to blame, or None."""

    def __init__(self, message: str, code: str = "usage", line: int | None = None) -> None:
        super().__init__(message, code, line)
        self.message = message
        self.code = code
        self.line = line

    def __str__(self) -> str:
        return self.message


class MeshWarning(UserWarning):
    """A result is less than was asked for, or files were left out."""


def _note_fork() -> None:
    global _is_forked
    _is_forked = True


os.register_at_fork(after_in_child=_note_fork)


def words_for(options: Mapping[str, object], paths: Iterable[Path] = ()) -> list[bytes]:
    """None leaves an option out, a bool is a flag, and a list gives the option once for each item."""
    words = []
    for keyword, given in options.items():
        name = _PLURALS.get(keyword, keyword).rstrip("_").replace("_", "-")
        if getattr(given, "ndim", None) == 0:
            given = given.item()  # type: ignore[attr-defined]
        if given is True or (given is False and name in _NEGATIONS):
            words.append(f"--{name if given else _NEGATIONS[name]}".encode())
        elif given is not None and given is not False:
            is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes)
            for value in given if is_list else [given]:  # type: ignore[attr-defined]
                text = os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))
                words += [b"-n" if name == "n" else f"--{name}".encode(), text]
    # To the command, "-" would be standard input.
    names = [b"./-" if name == b"-" else name for name in map(os.fsencode, paths)]
    return [*words, b"--", *names] if names else words


def _as_keyword(option: re.Match[str]) -> str:
    name = option[1].replace("-", "_")
    return {"with": "with_", "for": "for_", "from": "from_", "field": "fields", "count": "n"}.get(name, name)


def call(
    operation: str,
    held: Sequence[object] = (),
    arrays: Sequence[Rows] = (),
    words: Sequence[bytes] = (),
    path: Path | None = None,
) -> tuple[Any, object]:
    """Returns the answer, and what was made. An error's message starts with `path`."""
    succeeded, text, made = _native.call(operation, tuple(held), tuple(arrays), tuple(words))
    answer = json.loads(text)
    if succeeded:
        return answer, made
    code, line, message = (answer["error"][key] for key in ("code", "line", "message"))
    if code == "usage":
        message = re.sub(r"--([a-z][a-z-]*)", _as_keyword, message)
    elif path is not None:
        message = f"{os.fsdecode(path)}{'' if line is None else f':{line}'}: {message}"
    if _is_forked and code in ("no_device", "device_fault"):
        message += f". {FORK_ADVICE}"
    raise Error(message, code, line)


def warn_of(answer: Record, stacklevel: int) -> None:
    """Of those warnings that the command also prints."""
    for message in answer["notices"]:
        warnings.warn(message, MeshWarning, stacklevel=stacklevel + 1)
