"""For the tests that no file comes to harm."""

from pathlib import Path

FAILING_DISK = Path("tests/failing_disk.so").absolute()


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
