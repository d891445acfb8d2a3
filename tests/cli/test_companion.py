"""How the tool copes with meshgauge-cad, for which a script stands in. tests/peers has the real one."""

import os
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("own_folder")

# It does what the file's last word says, and otherwise answers with one triangle.
STAND_IN = r"""
import os, signal, struct, time

def cbor(value):
    head = lambda kind, count: bytes([kind << 5 | 24, count])
    if isinstance(value, bool): return bytes([0xF4 + value])
    if isinstance(value, int): return head(0, value)
    if isinstance(value, bytes): return head(2, len(value)) + value
    if isinstance(value, str): return head(3, len(value)) + value.encode()
    if isinstance(value, list): return head(4, len(value)) + b"".join(map(cbor, value))
    return head(5, len(value)) + b"".join(cbor(key) + cbor(each) for key, each in value.items())

def send(message): os.write(0, struct.pack("Q", len(message)) + message)
def receive(): return os.read(0, struct.unpack("Q", os.read(0, 8) or os._exit(0))[0])

print("started", file=open("starts", "a"), flush=True)
send(b"meshgauge-cad 1")
while receive():
    word = receive().split()[-1]
    if word == b"crash": os.kill(os.getpid(), signal.SIGKILL)
    if word == b"hang": time.sleep(100)
    if word == b"swell": os._exit(3)
    part = dict(positions=struct.pack("9d", 0, 0, 0, 2, 0, 0, 0, 3, 0), triangles=struct.pack("3I", 0, 1, 2), colours=[])
    instance = dict(part=0, name="a", assembly="", colour="", placement=[1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0])
    gaps = ["face 7 of 'a'"] if word == b"gap" else []
    send(cbor(dict(error_code="", error="", unit=1, parts=[part], instances=[instance], missing_faces=gaps, has_hidden_parts=False)))
"""


@pytest.fixture
def records(tool, write):
    write("stand-in", f"#!{sys.executable}\n{STAND_IN}").chmod(0o755)

    def run(*words, companion="./stand-in", **options):
        for number, word in enumerate(words):
            write(f"parts/{number}.step", f"ISO-10303-21;\n{word}")
        environment = os.environ | {"MESHGAUGE_CAD": companion, "MESHGAUGE_CAD_SECONDS": "3"}
        return tool.records("parts", "--threads", "1", env=environment, **options)

    return run


def test_one_process_serves_many_files(records):
    assert [each["area"]["total"] for each in records("a", "b", "c")] == [3, 3, 3]
    assert Path("starts").read_text() == "started\n"


@pytest.mark.parametrize(
    ("word", "code"), [("crash", "corrupt"), ("hang", "limit"), ("swell", "out_of_memory")]
)
def test_a_failure_costs_one_record(records, word, code):
    assert [each.get("error", {}).get("code") for each in records("a", word, "b", status=2)] == [
        None,
        code,
        None,
    ]


def test_a_missing_face_is_named(records):
    [[warning]] = [each["warnings"] for each in records("gap")]
    assert warning["code"] == "missing_faces" and "face 7 of 'a'" in warning["message"]


@pytest.mark.parametrize(("companion", "words"), [("./gone", "cannot start"), ("/bin/true", "didn't start")])
def test_a_wrong_program_is_named(records, companion, words):
    assert words in records("a", companion=companion, status=2)[0]["error"]["message"]


@pytest.mark.parametrize("options", [[], ["--input-format", "step"]])
def test_without_it_the_message_says_how_to_get_it(tool, write, options):
    error = tool.error(write("a.step", "ISO-10303-21;\n"), *options)
    assert error["code"] == "unsupported" and "meshgauge[cad]" in error["message"]
