"""Runs the formatters and linters on every file that git doesn't ignore. Use it as ./dev lint [--fix]."""

import argparse
import functools
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)


def project_files() -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    return sorted({name for name in listing.decode().split("\0") if os.path.isfile(name)})


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


@functools.cache
def digest_with_includes(name: str) -> bytes:
    path = Path(name if os.path.isfile(name) else f"bazel-bin/{name}")
    if not path.is_file():
        return b""
    text = path.read_bytes()
    included = [digest_with_includes(each.decode()) for each in INCLUDE.findall(text)]
    return hashlib.sha256(b"".join([text, *included])).digest()


def compiler_flags(name: str, stubs: str) -> list[str]:
    toolchain = os.environ["MESHGAUGE_TOOLCHAIN"]
    cuda = f"{toolchain}/targets/x86_64-linux"
    flags = [
        "--target=x86_64-conda-linux-gnu",
        f"--gcc-toolchain={toolchain}",
        f"--sysroot={toolchain}/x86_64-conda-linux-gnu/sysroot",
        "-DCLI11_COMPILE",
        "-DTINYOBJLOADER_USE_DOUBLE",
        "-I.",
        "-Iintegrations/c/include",
        "-Ibazel-bin",
    ]
    python = sysconfig.get_path("include")  # This script runs in the toolchain's.
    for folder in (f"{toolchain}/include", python, f"{cuda}/include", f"{cuda}/include/cccl", stubs):
        flags += ["-isystem", folder]
    if name.endswith(".cu"):
        flags += [
            "-xcuda",
            "--cuda-host-only",
            "-nocudalib",
            f"--cuda-path={cuda}",
            "-Wno-unknown-cuda-version",
        ]
    return [*flags, "-std=c11" if name.endswith(".c") else "-std=c++20"]


def clang_tidy(program: str, names: list[str], cache: Path) -> bool:
    """Headers are checked through the sources that include them. A pass is remembered until one changes."""
    cache.mkdir(parents=True, exist_ok=True)
    settings = digest_with_includes(".clang-tidy") + Path(__file__).read_bytes()
    settings += (program + os.environ["MESHGAUGE_TOOLCHAIN"]).encode()
    with tempfile.TemporaryDirectory() as stubs:
        # Clang's CUDA wrapper includes this header of cuRAND, which the project doesn't install.
        Path(stubs, "curand_mtgp32_kernel.h").touch()

        def check(name: str) -> bool:
            stamp = cache / hashlib.sha256(settings + name.encode() + digest_with_includes(name)).hexdigest()
            if stamp.exists() or passes([program, "--quiet", name, "--", *compiler_flags(name, stubs)]):
                stamp.touch()
            return stamp.exists()

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return all(list(pool.map(check, names)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linters", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--fix", action="store_true", help="reformat files instead of complaining")
    options = parser.parse_args()
    os.chdir(ROOT)
    files = project_files()

    def ending(*suffixes: str) -> list[str]:
        return [name for name in files if name.endswith(suffixes)]

    def tool(name: str, check: list[str], fix: list[str] | None = None) -> list[str]:
        return [str(options.linters / "bin" / name), *(fix if options.fix and fix else check)]

    sources = ending(".c", ".cc", ".cu")
    python = ending(".py")
    # Bazel 7 has its C++ and shell rules built in, and their later home can't be downloaded.
    warnings = "--warnings=" + ",".join(
        f"-native-{rule}"
        for rule in (
            "cc-binary",
            "cc-common",
            "cc-info",
            "cc-library",
            "cc-test",
            "cc-toolchain",
            "cc-toolchain-suite",
            "py",
            "sh-test",
        )
    )
    commands = {
        "clang-format": tool("clang-format", ["--dry-run", "--Werror"], ["-i"])
        + sources
        + ending(".h", ".hpp", ".cuh"),
        "buildifier": tool("buildifier", ["--mode=check", "--lint=warn", warnings], ["--mode=fix"])
        + ending("BUILD", "WORKSPACE", ".bzl"),
        "shellcheck": tool("shellcheck", ["-x", "dev", ".ci/run"]) + ending(".sh"),
        "ruff format": tool("ruff", ["format", "--check"], ["format"]) + python,
        "ruff": tool("ruff", ["check"], ["check", "--fix"]) + python,
        "mypy": tool("mypy", [f"--cache-dir={options.cache}/mypy"])
        + [name for name in python if not name.startswith("tests/")],
    }
    results = {name: passes(command) for name, command in commands.items()}
    if not options.fix:
        results["clang-tidy"] = clang_tidy(tool("clang-tidy", [])[0], sources, options.cache)
    failed = [name for name, passed in results.items() if not passed]
    for name in failed:
        print(f"{name} failed")
    print(f"lint: {len(results) - len(failed)} passed, {len(failed)} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
