"""pip install, into fresh environments outside the checkout. See ./dev test-package."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

WHEEL = os.environ["MESHGAUGE_WHEEL"]
SCRIPT = """
import meshgauge, sys
mesh = meshgauge.load(sys.argv[1])
print(mesh.query([(1, 1.5, 2)])["sdf"], mesh.stats(with_=["solid"])["solid"]["volume"], meshgauge.__file__.startswith(sys.prefix))
"""


def another_python():
    """The wheel should serve other versions than the one that it was compiled with."""
    program = shutil.which("python3", path="/usr/bin")
    works = (
        program
        and subprocess.run([program, "-c", "import sys; sys.exit(sys.version_info < (3, 10))"]).returncode
        == 0
    )
    return program if works else sys.executable


@pytest.mark.parametrize(
    ("python", "source"),
    [(another_python(), WHEEL), (sys.executable, f"git+{Path.cwd().as_uri()}")],
    ids=["wheel", "git"],
)
def test_pip_installs_the_module_and_the_command(tmp_path, python, source):
    subprocess.run([python, "-m", "venv", "--without-pip", tmp_path], check=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-cache-dir", source], cwd=tmp_path, check=True)
    installed = subprocess.check_output([*pip, "list", "--format", "freeze"], text=True).split()
    assert [each.partition("==")[0] for each in installed] == ["meshgauge", "numpy"]

    box = Path("data/box.obj").absolute()
    alone = {"cwd": tmp_path, "env": {}, "text": True}
    assert subprocess.check_output(["bin/python", "-c", SCRIPT, box], **alone) == "[-1.] 24.0 True\n"
    assert '"total":52.0' in subprocess.check_output(["bin/meshgauge", "stats", box], **alone)


@pytest.mark.parametrize(
    "source", [f"{WHEEL}[cad]", f"meshgauge[cad] @ git+{Path.cwd().as_uri()}"], ids=["wheel", "git"]
)
def test_the_extra_lets_the_command_and_the_module_read_step(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    subprocess.run(["bazel-bin/tests/cad_oracle", "make", tmp_path], check=True)
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        tmp_path / "bin/python",
        "install",
        "--quiet",
        "--no-cache-dir",
    ]
    subprocess.run([*pip, "--find-links", Path(WHEEL).parent, source], cwd=tmp_path, check=True)
    alone = {"cwd": tmp_path, "env": {}, "text": True}
    script = "import meshgauge; print(round(meshgauge.load('inches.step').stats()['volume']['signed'], 9))"
    assert subprocess.check_output(["bin/python", "-c", script], **alone) == "6.0\n"
    assert '"format":"step"' in subprocess.check_output(["bin/meshgauge", "stats", "inches.step"], **alone)


def test_the_wheel_needs_only_glibc_and_has_types_and_licences(tmp_path):
    with zipfile.ZipFile(WHEEL) as wheel:
        names = {Path(name).name for name in wheel.namelist()}
        module = wheel.extract("meshgauge/_native.abi3.so", tmp_path)
    assert {"py.typed", "LICENSE", "dlpack.txt", "libpng.txt", "cuda-cudart-static_linux-64.txt"} <= names
    assert (
        subprocess.check_output(["nm", "-D", "--defined-only", "-j", module], text=True) == "PyInit__native\n"
    )
    headers = subprocess.check_output(["objdump", "-p", module], text=True)
    assert "RPATH" not in headers and "RUNPATH" not in headers
    needed = [line.split()[1] for line in headers.splitlines() if "NEEDED" in line]
    assert {name.partition(".")[0] for name in needed} <= {
        "libc",
        "libm",
        "libdl",
        "librt",
        "libpthread",
        "ld-linux-x86-64",
    }
