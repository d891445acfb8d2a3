"""Lays out what ./dev has built: `package.py KIND FOLDER` writes an archive or a wheel and prints the file's path, and `install PREFIX` copies."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from licences import notices
from wheel_file import TAG, write_wheel

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / "bazel-bin/cli/meshgauge"
COMPANION = ROOT / "bazel-bin/cli/cad/meshgauge-cad"
TOOLCHAIN = Path(os.environ["MESHGAUGE_TOOLCHAIN"])

# The packages whose code ends up in the binaries.
LINKED = [
    "bzip2",
    "cli11",
    "cccl",
    "cuda-cudart-static_linux-64",
    "dlpack",
    "draco",
    "expat",
    "fast_float",
    "fmt",
    "isa-l",
    "libarchive",
    "libjpeg-turbo",
    "liblzma-static",
    "libpng",
    "libstdcxx",
    "libtinyobjloader",
    "nlohmann_json",
    "utfcpp",
    "zlib",
    "zstd",
]
# What cli/reference writes, and where each goes.
REFERENCES = {
    "man": "share/man/man1/meshgauge.1",
    "bash": "share/bash-completion/completions/meshgauge",
    "zsh": "share/zsh/site-functions/_meshgauge",
    "fish": "share/fish/vendor_completions.d/meshgauge.fish",
}


def output_of(*arguments: str) -> str:
    return subprocess.check_output([TOOL, *arguments], text=True)


def stripped(binary: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["strip", binary, "-o", Path(folder, "stripped")], check=True)
        return Path(folder, "stripped").read_bytes()


def licence_notices() -> dict[str, bytes]:
    return notices(TOOLCHAIN, lambda package: package["name"] in LINKED)


def companion_files() -> tuple[dict[str, bytes], dict[str, bytes]]:
    """meshgauge-cad with the libraries that it loads, by their paths in a prefix, and the licences of those."""
    occt = Path(os.environ["MESHGAUGE_OCCT"]).resolve()
    loaded = re.findall(r"(\S+) => (/.*) \(0x", subprocess.check_output(["ldd", COMPANION], text=True))
    libraries = {name: real for name, path in loaded if (real := Path(path).resolve()).is_relative_to(occt)}
    files = {f"libexec/meshgauge/lib/{name}": path.read_bytes() for name, path in sorted(libraries.items())}
    files["libexec/meshgauge/meshgauge-cad"] = stripped(COMPANION)
    shipped = {str(path.relative_to(occt)) for path in libraries.values()}
    return files, notices(occt, lambda package: not shipped.isdisjoint(package["files"]))


def lay_out(prefix: Path, version: str) -> None:
    def put(name: str, content: str | bytes, mode: int = 0o644) -> None:
        path = prefix / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # A program that is running keeps its old file.
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(mode)

    put("bin/meshgauge", stripped(TOOL), 0o755)
    put("lib/libmeshgauge.a", (ROOT / "bazel-bin/integrations/c/libmeshgauge.a").read_bytes())
    put("lib/libmeshgauge.so.1", (ROOT / "bazel-bin/integrations/c/libmeshgauge.so").read_bytes(), 0o755)
    (prefix / "lib/libmeshgauge.so").unlink(missing_ok=True)
    (prefix / "lib/libmeshgauge.so").symlink_to("libmeshgauge.so.1")
    shutil.copytree(ROOT / "integrations/c/include", prefix / "include", dirs_exist_ok=True)
    for template in (ROOT / "tools/package").iterdir():
        folder = "lib/pkgconfig" if template.suffix == ".pc" else "lib/cmake/meshgauge"
        put(f"{folder}/{template.name}", template.read_text().replace("@VERSION@", version))
    for kind, name in REFERENCES.items():
        put(name, subprocess.check_output([ROOT / "bazel-bin/cli/reference", kind]))
    put("share/meshgauge/report.schema.json", output_of("schema"))
    for name in ("CHANGELOG.md", "LICENSE", "README.md"):
        put(f"share/doc/meshgauge/{name}", (ROOT / name).read_bytes())
    for page in (ROOT / "docs").glob("*.*"):
        put(f"share/doc/meshgauge/docs/{page.name}", page.read_bytes())
    for name, notice in licence_notices().items():
        put(f"share/doc/meshgauge/licenses/{name}", notice)
    files, licences = companion_files()
    for name, content in files.items():
        put(name, content, 0o755)
    for name, notice in licences.items():
        put(f"share/doc/meshgauge/licenses/cad/{name}", notice)


def write_archive(path: Path, version: str) -> None:
    folder = path.with_name(path.name.removesuffix(".tar.gz"))
    lay_out(folder, version)
    with tarfile.open(path, "w:gz", compresslevel=6) as packed:
        packed.add(
            folder,
            folder.name,
            filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False),
        )


def write_python_wheel(path: Path, version: str, companion: str) -> None:
    """`companion` says which meshgauge-cad its extra needs."""
    sources = sorted((ROOT / "integrations/python/meshgauge").iterdir())
    files = {f"meshgauge/{source.name}": source.read_bytes() for source in sources if source.is_file()}
    files["meshgauge/_native.abi3.so"] = stripped(
        ROOT / "bazel-bin/integrations/python/site/meshgauge/_native.abi3.so"
    )
    licences = {"LICENSE": (ROOT / "LICENSE").read_bytes(), **licence_notices()}
    extra = [("Provides-Extra", "cad"), ("Requires-Dist", f'meshgauge-cad {companion} ; extra == "cad"')]
    write_wheel(path, ROOT, files, {"scripts/meshgauge": stripped(TOOL)}, licences, extra)


def write_companion_wheel(path: Path, version: str) -> None:
    files, licences = companion_files()
    programs = {f"data/{name}": content for name, content in files.items()}
    write_wheel(
        path, ROOT / "cli/cad", {}, programs, {"LICENSE": (ROOT / "LICENSE").read_bytes(), **licences}
    )


def main(kind: str, folder: Path) -> None:
    version = re.findall(r'"(\d+\.\d+\.\d+)"', (ROOT / "core/version.h").read_text())[0]
    if kind == "install":
        lay_out(folder, version)
        return
    wheel = f"meshgauge-{version}-{TAG}.whl"
    writers: dict[str, tuple[str, Callable[[Path, str], None]]] = {
        "archive": (f"meshgauge-{version}-linux-x86_64.tar.gz", write_archive),
        "wheel": (wheel, partial(write_python_wheel, companion=f"=={version}")),
        # pip then builds the companion from the same clone, if it is asked for.
        "clone-wheel": (wheel, partial(write_python_wheel, companion=f"@ {(ROOT / 'cli/cad').as_uri()}")),
        "cad-wheel": (f"meshgauge_cad-{version}-{TAG}.whl", write_companion_wheel),
    }
    name, write = writers[kind]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        write(Path(scratch, name), version)
        print(Path(scratch, name).replace(folder / name))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
