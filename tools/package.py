"""Lays out what ./dev has built: `package.py archive|wheel FOLDER` prints the file's path, and `install PREFIX` copies."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from wheel_file import TAG, write_wheel

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / "bazel-bin/cli/meshgauge"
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
# Where some have their licences instead of in their packages' records.
NOTICES_ELSEWHERE = {"libstdcxx": "share/licenses/libstdc++/*", "utfcpp": "include/utf8.h"}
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
    notices = {}
    for record in (TOOLCHAIN / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if package["name"] in LINKED:
            folder = Path(package["extracted_package_dir"], "info/licenses")
            texts = [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()]
            if pattern := NOTICES_ELSEWHERE.get(package["name"]):
                texts += [path.read_bytes() for path in TOOLCHAIN.glob(pattern)]
            if texts:
                notices[package["name"]] = (
                    f"{package['name']} {package['version']}: {package['license']}\n\n".encode()
                    + b"\n".join(texts)
                )
    if missing := set(LINKED) - set(notices):
        sys.exit(f"package: no licence text was found for {sorted(missing)}")
    return notices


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
        put(f"share/doc/meshgauge/licenses/{name}.txt", notice)


def write_archive(path: Path, version: str) -> None:
    folder = path.with_name(path.name.removesuffix(".tar.gz"))
    lay_out(folder, version)
    with tarfile.open(path, "w:gz", compresslevel=6) as packed:
        packed.add(
            folder,
            folder.name,
            filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False),
        )


def write_python_wheel(path: Path, version: str) -> None:
    sources = [
        source for source in sorted((ROOT / "integrations/python/meshgauge").iterdir()) if source.is_file()
    ]
    package = {source.name: source.read_bytes() for source in sources}
    package["_native.abi3.so"] = stripped(
        ROOT / "bazel-bin/integrations/python/site/meshgauge/_native.abi3.so"
    )
    licences = {f"{name}.txt": text for name, text in sorted(licence_notices().items())}
    write_wheel(
        path, ROOT, version, package, stripped(TOOL), {"LICENSE": (ROOT / "LICENSE").read_bytes(), **licences}
    )


def main(kind: str, folder: Path) -> None:
    version = output_of("--version").split()[1]
    if kind == "install":
        lay_out(folder, version)
        return
    name, write = {
        "archive": (f"meshgauge-{version}-linux-x86_64.tar.gz", write_archive),
        "wheel": (f"meshgauge-{version}-{TAG}.whl", write_python_wheel),
    }[kind]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        write(Path(scratch, name), version)
        print(Path(scratch, name).replace(folder / name))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
