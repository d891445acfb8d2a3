"""Measures, repairs, samples and renders meshes, on all cores or a GPU.

    mesh = meshgauge.load("part.3mf")
    mesh.stats(with_=["solid"])["solid"]["volume"]
    mesh.sample(100_000, space="near", fields=["sdf"])["sdf"]

Keyword arguments are the options of the `meshgauge` command, with `_` for `-`, and give the same numbers.
"""

from ._calls import Error, MeshWarning
from ._collections import duplicates, measure, stats
from ._mesh import Mesh, diff, load
from ._native import version as __version__

__all__ = ["Error", "Mesh", "MeshWarning", "__version__", "diff", "duplicates", "load", "measure", "stats"]
