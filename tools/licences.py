"""The licence texts of conda packages."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# Where some have their licences instead of in their packages' records.
ELSEWHERE = {
    "libgcc": "share/licenses/gcc-libs/*",
    "libgomp": "share/licenses/gcc-libs/*",
    "libstdcxx": "share/licenses/libstdc++/*",
    "utfcpp": "include/utf8.h",
}
# Or the package whose record has them.
SIBLINGS = {"libfreetype6": "freetype"}


def packages_in(prefix: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(record.read_text()) for record in sorted((prefix / "conda-meta").glob("*.json")))


def notices(prefix: Path, is_shipped: Callable[[dict[str, Any]], bool]) -> dict[str, bytes]:
    """By file name."""
    found = {}
    packages = {package["name"]: package for package in packages_in(prefix)}
    for package in filter(is_shipped, packages.values()):
        holder = packages[SIBLINGS.get(package["name"], package["name"])]
        paths = sorted(Path(holder["extracted_package_dir"], "info/licenses").rglob("*"))
        if pattern := ELSEWHERE.get(package["name"]):
            paths += sorted(prefix.glob(pattern))
        texts = [path.read_bytes() for path in paths if path.is_file()]
        if not texts:
            sys.exit(f"package: no licence text was found for {package['name']}")
        title = f"{package['name']} {package['version']}: {package['license']}\n\n"
        found[f"{package['name']}.txt"] = title.encode() + b"\n".join(texts)
    return found
