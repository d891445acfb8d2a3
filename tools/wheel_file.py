"""Writes the wheel: the Python package, and the command as a program that starts no interpreter."""

import base64
import hashlib
import tomllib
import zipfile
from pathlib import Path

TAG = "cp310-abi3-manylinux_2_28_x86_64"


def metadata(root: Path, version: str, licences: list[str]) -> str:
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project["name"]),
        ("Version", version),
        ("Summary", project["description"]),
        ("License-Expression", project["license"]),
        ("Requires-Python", project["requires-python"]),
        ("Description-Content-Type", "text/markdown"),
        *(("License-File", name) for name in licences),
        *(("Requires-Dist", name) for name in project["dependencies"]),
    ]
    return (
        "".join(f"{name}: {value}\n" for name, value in fields)
        + "\n"
        + Path(root, project["readme"]).read_text()
    )


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(
    path: Path, root: Path, version: str, package: dict[str, bytes], tool: bytes, licences: dict[str, bytes]
) -> None:
    info, command = f"meshgauge-{version}.dist-info", f"meshgauge-{version}.data/scripts/meshgauge"
    files = {f"meshgauge/{name}": content for name, content in package.items()}
    files[command] = tool
    files |= {f"{info}/licenses/{name}": text for name, text in licences.items()}
    files[f"{info}/METADATA"] = metadata(root, version, list(licences)).encode()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: meshgauge\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    files[f"{info}/RECORD"] = (
        "".join(record_line(*each) for each in files.items()) + f"{info}/RECORD,,\n"
    ).encode()
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if name == command else 0o100644) << 16
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED)
