"""Runs the `console` blocks of the tutorial and of the reference pages, and holds them against what they show.

A page is one bash session on a terminal, which starts in a folder with a copy of the sample meshes. A line that
starts with `$ ` is a command, and the lines after it are its output, where `...` stands for any number of lines.
"""

import contextlib
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest

# install.md and performance.md are left out: what they show depends on the machine.
PAGES = [
    "../README",
    "tutorial",
    "print-and-urdf",
    "arrays",
    "collections",
    "collision",
    "convert",
    "duplicates",
    "formats",
    "inspect",
    "pictures",
    "points",
    "repair",
    "report",
    "robots",
    "simplify",
    "solid",
    "testing-geometry",
    "training",
]

# Ends a command's output with a NUL, and leaves its status for `echo $?`.
SEPARATOR = "\nstatus=$?; printf '\\0'; (exit $status)\n"


def examples_in(page):
    """Each command, with the output that is shown for it."""
    examples = []
    for block in re.findall(r"^```console\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        before, *steps = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert before == "", "a console block starts with a command"
        examples += [tuple(step.split("\n", 1)) for step in steps]
    return examples


def outputs_of(commands, **options):
    """What each command leaves on a terminal, once any progress bar has been wiped."""
    ours, theirs = pty.openpty()
    script = "".join(command + SEPARATOR for command in commands)
    written = b""
    with subprocess.Popen(
        ["bash", "-c", script], stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs, **options
    ):
        os.close(theirs)
        with contextlib.suppress(OSError):  # A terminal's end of file is EIO.
            while chunk := os.read(ours, 1 << 16):
                written += chunk
    os.close(ours)
    *outputs, rest = written.decode().replace("\r\n", "\n").split("\0")
    assert rest == ""
    return [re.sub(r"\r[^\r\n]*\x1b\[K", "", output) for output in outputs]


def without_times(text):
    return re.sub(r"(?<=B\) in )[^,\n]+", "TIME", text)


def messages_last(text):
    """Where a message falls among the results depends on which files finish together, so pages may show it last."""
    lines = text.splitlines(keepends=True)
    return "".join(sorted(lines, key=lambda line: re.match(r"\S+: ", line) is not None))


def shows(shown, real):
    lines = without_times(shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)+?" if line.strip() == "..." else re.escape(line) for line in lines)
    return any(re.fullmatch(pattern, without_times(text)) for text in (real, messages_last(real)))


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_print_what_the_page_shows(tool, tmp_path, page):
    examples = examples_in(Path(f"docs/{page}.md").read_text())
    assert examples
    shutil.copytree("data", tmp_path / "clone/data", copy_function=shutil.copyfile)
    (tmp_path / "clone/examples").mkdir()
    shutil.copyfile("examples/bracket.obj", tmp_path / "clone/examples/bracket.obj")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/meshgauge").symlink_to(tool.path)
    environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "TMPDIR": str(tmp_path), "LC_ALL": "C"}

    outputs = outputs_of(
        [command for command, _ in examples], cwd=tmp_path / "clone", env=os.environ | environment
    )

    for (command, shown), real in zip(examples, outputs, strict=True):
        assert shows(shown, real), f"$ {command}\n{real}\nbut docs/{page}.md shows\n{shown}"


@pytest.mark.parametrize(
    ("shown", "agrees"),
    [
        ("a\nb\nc\n", True),
        ("a\n  ...\n", True),
        ("...\nb\n...\n", True),
        ("", False),
        ("a\nb\n", False),
        ("a\n...\nd\n", False),
        ("...\nc\n...\na\n", False),
    ],
)
def test_only_the_lines_that_are_left_out_may_differ(shown, agrees):
    assert shows(shown, "a\nb\nc\n") == agrees
