"""Lets pip build meshgauge-cad from a checkout, as the project's own backend builds meshgauge."""

import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

import build_backend  # noqa: E402

build_wheel = partial(build_backend.build_wheel, kind="cad")
build_sdist = build_backend.build_sdist
