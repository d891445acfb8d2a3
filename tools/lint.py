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
# A program, or a source that stands in for another.
STANDS_ALONE = re.compile(rb"^(int main\(|// Takes the place of)", re.MULTILINE)
JOINED_CHECKS = "--checks=-readability-duplicate-include"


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
    occt = os.environ["MESHGAUGE_OCCT"] + "/include/opencascade"
    for folder in (f"{toolchain}/include", python, occt, f"{cuda}/include", f"{cuda}/include/cccl", stubs):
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


def by_folder(names: list[str]) -> list[list[str]]:
    """The sources in groups that can be one translation unit, as in tools/unity.bzl."""
    groups: dict[str, list[str]] = {}
    for name in names:
        stands_alone = not name.endswith((".cc", ".cu")) or STANDS_ALONE.search(Path(name).read_bytes())
        groups.setdefault(name if stands_alone else os.path.dirname(name), []).append(name)
    return list(groups.values())


def clang_tidy(program: str, names: list[str], cache: Path) -> bool:
    """Headers are checked through the sources that include them. A pass is remembered until one changes."""
    cache.mkdir(parents=True, exist_ok=True)
    settings = digest_with_includes(".clang-tidy") + Path(__file__).read_bytes()
    settings += (program + os.environ["MESHGAUGE_TOOLCHAIN"]).encode()
    with tempfile.TemporaryDirectory() as scratch:
        # Clang's CUDA wrapper includes this header of cuRAND, which the project doesn't install.
        Path(scratch, "curand_mtgp32_kernel.h").touch()

        def command(name: str, *options: str) -> list[str]:
            return [
                program,
                "--quiet",
                "--config-file=.clang-tidy",
                *options,
                name,
                "--",
                *compiler_flags(name, scratch),
            ]

        def pass_together(group: list[str]) -> bool:
            joined = Path(scratch, group[0].replace("/", "_"))
            joined.write_bytes(b"".join(Path(name).read_bytes() for name in group))
            done = subprocess.run(command(str(joined), JOINED_CHECKS), capture_output=True, check=False)
            return done.returncode == 0

        def check(group: list[str]) -> bool:
            digests = b"".join(name.encode() + digest_with_includes(name) for name in group)
            stamp = cache / hashlib.sha256(settings + digests).hexdigest()
            if stamp.exists():
                return True
            # Together is several times faster. One by one, the messages have the right files and lines.
            if len(group) == 1 or not pass_together(group):
                results = [passes(command(name)) for name in group]
                if not all(results):
                    return False
            stamp.touch()
            return True

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return all(list(pool.map(check, sorted(by_folder(names), key=len, reverse=True))))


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
