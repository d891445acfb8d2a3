import json
import os
import resource
import subprocess
from pathlib import Path

import jsonschema
import pytest
from shapes import obj

TOOL = str(Path(os.environ.get("MESHGAUGE_TOOL", "cli/meshgauge")).absolute())


class Tool:
    """Runs the command line, and holds every report against the schema."""

    path = TOOL

    def __init__(self):
        self.validator = jsonschema.Draft202012Validator(json.loads(self.run("schema").stdout))

    def run(self, *arguments, status=0, memory=None, timeout=120, **options):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

        # A sanitizer reserves terabytes of address space.
        if memory and "MESHGAUGE_SANITIZED" not in os.environ:
            options["preexec_fn"] = cap_memory
        done = subprocess.run(
            [TOOL, *(os.fspath(each) for each in arguments)], capture_output=True, timeout=timeout, **options
        )
        assert done.returncode in ((0, 1, 2) if status is None else (status,)), done.stderr
        return done

    def records(self, *arguments, **options):
        records = [json.loads(line) for line in self.run("stats", *arguments, **options).stdout.splitlines()]
        for record in records:
            self.validator.validate(record)
        return records

    def stats(self, *arguments, **options):
        [record] = self.records(*arguments, **options)
        return record

    def error(self, *arguments, **options):
        return self.stats(*arguments, status=2, **options)["error"]

    def usage(self, *arguments, **options):
        done = self.run(*arguments, status=2, **options)
        assert done.stdout == b""
        return done.stderr.decode()


@pytest.fixture(scope="session")
def tool():
    return Tool()


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tool, write):
    """Takes a command line, beside a box.obj, and gives its records."""
    write("box.obj", obj())
    return lambda line, **options: [
        json.loads(each) for each in tool.run(*line.split(), **options).stdout.splitlines()
    ]
