"""Writes a wheel, whose programs start no interpreter."""

import base64
import hashlib
import tomllib
import zipfile
from collections.abc import Sequence
from pathlib import Path

TAG = "cp310-abi3-manylinux_2_28_x86_64"
Fields = Sequence[tuple[str, str]]


def metadata(root: Path, version: str, more: Fields) -> str:
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project["name"]),
        ("Version", version),
        ("Summary", project["description"]),
        ("License-Expression", project["license"]),
        ("Requires-Python", project["requires-python"]),
        ("Description-Content-Type", "text/markdown"),
        *(("Requires-Dist", name) for name in project.get("dependencies", [])),
        *more,
    ]
    readme = Path(root, project["readme"]).read_text() if "readme" in project else ""
    return "".join(f"{name}: {value}\n" for name, value in fields) + "\n" + readme


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(
    path: Path,
    root: Path,
    modules: dict[str, bytes],
    programs: dict[str, bytes],
    licences: dict[str, bytes],
    fields: Fields = (),
) -> None:
    """`root` has its pyproject.toml. The paths of `programs` start with where pip puts them, such as scripts/."""
    name, version = path.name.split("-")[:2]
    info, data = f"{name}-{version}.dist-info", f"{name}-{version}.data"
    files = modules | {f"{data}/{each}": content for each, content in programs.items()}
    files |= {f"{info}/licenses/{each}": text for each, text in licences.items()}
    files[f"{info}/METADATA"] = metadata(
        root, version, [*fields, *(("License-File", each) for each in licences)]
    ).encode()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: meshgauge\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    files[f"{info}/RECORD"] = (
        "".join(record_line(*each) for each in files.items()) + f"{info}/RECORD,,\n"
    ).encode()
    with zipfile.ZipFile(path, "w") as wheel:
        for each, content in files.items():
            member = zipfile.ZipInfo(each)
            member.external_attr = (0o100755 if each.startswith(data) else 0o100644) << 16
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED)
