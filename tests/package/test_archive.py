"""The release archive, unpacked outside the checkout and used with the system's own tools. See ./dev test-package."""

import _ctypes
import ctypes
import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import pytest

SYSTEM = {"PATH": "/usr/bin:/bin"}


def run(*command, **environment):
    done = subprocess.run(command, env={**SYSTEM, **environment}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with tarfile.open(os.environ["MESHGAUGE_ARCHIVE"]) as archive:
        archive.extractall(folder, filter="data")
    [top] = folder.iterdir()
    return top


def test_the_tool_runs_with_an_empty_environment(prefix):
    assert b'"total":52.0' in subprocess.check_output(
        [prefix / "bin/meshgauge", "stats", "data/box.obj"], env={}
    )


@pytest.mark.parametrize("name", ["bin/meshgauge", "lib/libmeshgauge.so"])
def test_no_library_is_sought_in_a_folder_of_the_build(prefix, name):
    headers = run("objdump", "-p", prefix / name)
    assert "NEEDED" in headers
    assert not re.search("RPATH|RUNPATH", headers)


@pytest.mark.parametrize("name", ["scene.3mf", "scene.dae", "binary.fbx", "box-meshopt.glb", "parts.zip"])
def test_the_tool_needs_nothing_else_for_any_format(prefix, name):
    assert b'"triangles":' in subprocess.check_output(
        [prefix / "bin/meshgauge", "stats", f"tests/data/{name}"], env={}
    )


def test_it_reads_step_with_its_own_libraries_and_has_their_licences(prefix, tmp_path):
    run("bazel-bin/tests/cad_oracle", "make", tmp_path)
    assert '"watertight":true' in run(prefix / "bin/meshgauge", "stats", tmp_path / "plate.step")
    loaded = re.findall(r"(\S+) => (\S+)", run("ldd", prefix / "libexec/meshgauge/meshgauge-cad"))
    from_outside = {name.partition(".")[0] for name, path in loaded if not path.startswith(str(prefix))}
    assert from_outside <= {"libc", "libm", "libdl", "librt", "libpthread"}
    assert "LESSER GENERAL" in (prefix / "share/doc/meshgauge/licenses/cad/occt.txt").read_text()


def test_the_examples_build_and_pass_with_cmake(prefix, tmp_path):
    run("cmake", "-S", "examples", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert "geometry" in run("ctest", "--test-dir", tmp_path, "--output-on-failure")


@pytest.mark.parametrize("package", ["meshgauge", "meshgauge-static"])
def test_a_c_program_builds_with_pkg_config(prefix, tmp_path, package):
    flags = shlex.split(
        run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
    )
    run("gcc", "-std=c99", "-Wall", "-Werror", "examples/measure_file.c", *flags, "-o", tmp_path / "program")
    assert (
        run(tmp_path / "program", "data/box.obj", LD_LIBRARY_PATH=f"{prefix}/lib")
        == "area 52, watertight 1\n"
    )


@pytest.mark.parametrize(
    "stored", sorted(Path("tests/releases").glob("*/library.tar.gz")), ids=lambda path: path.parent.name
)
@pytest.mark.parametrize("library", ["libmeshgauge.so", "libmeshgauge.a"])
def test_programs_with_the_headers_of_each_release_run_with_this_library(prefix, tmp_path, stored, library):
    with tarfile.open(stored) as archive:
        archive.extractall(tmp_path, filter="data")
    program = tmp_path / "program"
    linking = [prefix / "lib" / library, "-lm", "-pthread", "-ldl", "-lrt", "-o", program]

    def output_of(compiler, source, *arguments):
        run(compiler, f"-I{tmp_path}/api/include", tmp_path / "examples" / source, *linking)
        return run(program, *arguments, LD_LIBRARY_PATH=f"{prefix}/lib")

    assert output_of("gcc", "measure_file.c", "data/box.obj") == "area 52, watertight 1\n"
    if library.endswith(".a"):  # The shared one has only the C interface.
        assert "area" in output_of("g++", "host_buffers.cc")


def test_a_program_with_its_own_cuda_runtime_links_with_plain_gxx(prefix, tmp_path):
    cuda = Path(os.environ["MESHGAUGE_TOOLCHAIN"], "targets/x86_64-linux")
    libraries = [prefix / "lib/libmeshgauge.a", cuda / "lib/libcudart_static.a", "-pthread", "-ldl", "-lrt"]
    run(
        "g++",
        "-std=c++17",
        f"-I{prefix}/include",
        f"-I{cuda}/include",
        "examples/device_buffers.cc",
        *libraries,
        "-o",
        tmp_path / "program",
    )
    status = subprocess.run([tmp_path / "program"]).returncode
    if status == 77:
        pytest.skip("it linked, but there is no GPU to run it on")
    assert status == 0


def test_the_libraries_show_only_their_own_symbols(prefix):
    shared = run("nm", "-D", "--defined-only", "-j", prefix / "lib/libmeshgauge.so").split()
    header = (prefix / "include/meshgauge/meshgauge.h").read_text()
    declared = re.findall(r"^MESHGAUGE_API [^(]*?(\w+)\(", header, re.MULTILINE)
    assert "meshgauge_measure" in declared
    assert {f"{name}@@MESHGAUGE_1" for name in declared} == {name for name in shared if "@@" in name} - {
        "MESHGAUGE_1@@MESHGAUGE_1"
    }
    assert all(name.lower().startswith("meshgauge_") for name in shared)
    assert "stdc++" not in run("ldd", prefix / "lib/libmeshgauge.so")
    static = run("nm", "-g", "--defined-only", "-j", prefix / "lib/libmeshgauge.a").split()
    assert [
        name
        for name in static
        if not name.startswith(("meshgauge_", "_Z", "DW.ref")) or "tinyobj" in name or "__cxxabi" in name
    ] == []


def test_it_survives_dlclose_and_stays_silent(prefix, capfd):
    for _ in range(3):
        library = ctypes.CDLL(str(prefix / "lib/libmeshgauge.so"))
        assert [
            library.meshgauge_measure_file(path, None, None) for path in (b"data/box.obj", b"missing.obj")
        ] == [0, 2]
        _ctypes.dlclose(library._handle)
    assert capfd.readouterr() == ("", "")


def test_the_manual_completions_schema_and_licences(prefix):
    share = prefix / "share"
    assert "\\-\\-max\\-distance" in (share / "man/man1/meshgauge.1").read_text()
    for line, offer in (
        ("ch", "check"),
        ("check --ba", "--baseline"),
        ("stats --w", "--with --where --weld"),
        ("stats --only t", "topology thickness texels"),
        ("stats --device g", "gpu"),
        ("stats --ou", "--output"),
        ("stats --n", "--null --no-weld"),
        ("stats --by m", "material"),
        ("export --field vertex.c", "vertex.curvature"),
    ):
        script = f"""
            . {share}/bash-completion/completions/meshgauge
            COMP_WORDS=(meshgauge {line}) COMP_CWORD={len(line.split())}
            _meshgauge meshgauge "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}"
        """
        assert run("bash", "-c", script) == offer + "\n"
    assert (share / "meshgauge/report.schema.json").read_text() == run(prefix / "bin/meshgauge", "schema")
    assert "Apache License" in (share / "doc/meshgauge/LICENSE").read_text()
    assert "MIT" in (share / "doc/meshgauge/licenses/libtinyobjloader.txt").read_text()


def test_a_clone_runs_the_readmes_first_command(tmp_path):
    command = "./dev run inspect examples/bracket.obj"
    assert command in Path("README.md").read_text()
    subprocess.run(["git", "clone", "--quiet", Path.cwd().as_uri(), tmp_path / "clone"], check=True)
    try:
        assert b"Volume    14,110" in subprocess.check_output(command.split(), cwd=tmp_path / "clone")
    finally:
        subprocess.run(["./dev", "bazel", "clean", "--expunge"], cwd=tmp_path / "clone", check=True)
