"""The benchmarks, on meshes that they generate in the temporary folder. docs/performance.md has the results."""

import argparse
import sys
import tempfile
from pathlib import Path

from generated_suites import GeneratedSuites
from real_suites import RealSuites
from timing import has_gpu


class Suites(GeneratedSuites, RealSuites):
    """Each suite is the method of its name."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suites",
        nargs="*",
        choices=[
            "cpu",
            "survey",
            "memory",
            "workloads",
            "peers",
            "batch",
            "awkward",
            "slivers",
            "solid",
            "formats",
            "repair",
            "distances",
            "pictures",
            "assets",
            "simplify",
            "unite",
            "align",
            "duplicates",
            "step",
            "collision",
            "verdicts",
            "gpu",
            "sizes",
            "cold",
        ],
        help="default: cpu, and gpu if there is one",
    )
    parser.add_argument("--tool", type=Path, required=True)
    parser.add_argument("--programs", type=Path, required=True, help="the folder of the benchmark programs")
    parser.add_argument(
        "--peers", type=Path, default=sys.executable, help="a Python that has the other libraries"
    )
    parser.add_argument(
        "--rapidobj", type=Path, required=True, help="what build_rapidobj.sh makes; it may be missing"
    )
    parser.add_argument(
        "--cgal", type=Path, default="cgal_pairs", help="what build_cgal.sh makes; it may be missing"
    )
    parser.add_argument(
        "--parts", type=Path, help="for the suites that take them: a folder of real parts, sound and flawed"
    )
    parser.add_argument(
        "--library", type=Path, default="libmeshgauge.so", help="for the survey: the C library"
    )
    parser.add_argument("--scan", type=Path, help="likewise: a closed, curved mesh to subdivide")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        suites = Suites(options, Path(folder))
        for name in options.suites or ["cpu", "gpu"][: 1 + has_gpu(suites.tool)]:
            getattr(suites, "against_peers" if name == "peers" else name)()


if __name__ == "__main__":
    main()
