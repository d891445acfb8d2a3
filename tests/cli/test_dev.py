"""./dev with a stand-in for its toolchain, whose micromamba comes from a server on this machine."""

import functools
import hashlib
import http.server
import os
import shutil
import subprocess
import threading

import pytest

FAKE_MICROMAMBA = b"""#!/bin/sh
echo noise
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho "bazel $*"\\n' > "$2/bin/bazel-real"
printf '#!/bin/sh\\necho "python $*" >&2\\n' > "$2/bin/python"
chmod +x "$2/bin/bazel-real" "$2/bin/python"
"""


@pytest.fixture
def dev(tmp_path, write):
    write("served/micromamba", FAKE_MICROMAMBA)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (tmp_path / "bin").mkdir()
    for name in (
        "bash",
        "chmod",
        "curl",
        "cut",
        "dirname",
        "flock",
        "grep",
        "mkdir",
        "mktemp",
        "mv",
        "rm",
        "sha256sum",
        "touch",
        "wget",
    ):
        if found := shutil.which(name):
            (tmp_path / "bin" / name).symlink_to(found)

    def run(name, checksum, command=("bazel", "version")):
        environment = {
            "PATH": str(tmp_path / "bin"),
            "HOME": str(tmp_path),
            "TMPDIR": str(tmp_path),
            "MESHGAUGE_MICROMAMBA_URL": f"http://127.0.0.1:{server.server_port}/{name}",
            "MESHGAUGE_MICROMAMBA_SHA256": checksum,
        }
        return subprocess.run(["./dev", *command], env=environment, capture_output=True, text=True)

    yield run
    server.shutdown()


def test_it_fetches_once_and_keeps_standard_output_clean(dev):
    first = dev("micromamba", hashlib.sha256(FAKE_MICROMAMBA).hexdigest())
    assert first.returncode == 0, first.stderr
    assert first.stdout.startswith("bazel ")
    assert "fetching micromamba" in first.stderr
    second = dev("gone", "0")
    assert (second.stdout, second.stderr) == (first.stdout, "")


@pytest.mark.parametrize(("name", "cause"), [("micromamba", "checksum"), ("gone", "could not fetch")])
def test_a_bad_download_is_neither_run_nor_kept(dev, tmp_path, name, cause):
    done = dev(name, "0" * 64)
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)
    assert os.listdir(tmp_path / ".cache/meshgauge") == [".lock"]


def test_the_packages_under_test_stay_out_of_dist(dev, tmp_path):
    done = dev("micromamba", hashlib.sha256(FAKE_MICROMAMBA).hexdigest(), ["test-package"])
    assert done.returncode == 0, done.stderr
    folders = [line.split()[-1] for line in done.stderr.splitlines() if "package.py" in line]
    assert [os.path.dirname(folder) for folder in folders] == [str(tmp_path)] * 3
    assert not any(map(os.path.exists, folders))
