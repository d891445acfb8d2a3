"""Lets pip build from a checkout or a git URL. ./dev does the work, with its own toolchain."""

import subprocess
from pathlib import Path

DEV = Path(__file__).resolve().parent.parent / "dev"


class UnsupportedOperation(Exception):
    pass


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: object = None,
    kind: str = "clone",
) -> str:
    # pip's clone is about to be deleted, and Bazel's server and folder for it should not stay behind.
    was_built_before = DEV.with_name("bazel-bin").exists()
    try:
        return Path(
            subprocess.check_output([DEV, "wheel", Path(wheel_directory).resolve(), kind], text=True).strip()
        ).name
    finally:
        if not was_built_before:
            subprocess.run([DEV, "bazel", "clean", "--expunge"], check=False)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the source is the git repository; build a wheel")
