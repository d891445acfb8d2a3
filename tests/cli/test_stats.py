import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from shapes import assert_box, obj

BOX = "data/box.obj"


def test_only_keeps_the_named_sections(tool):
    whole = tool.stats(BOX)
    part = tool.stats("--only", "uv,area", BOX)
    assert list(part) == ["schema", "file", "area", "uv", "warnings"]
    assert part == {name: whole[name] for name in part}


def test_with_adds_sections_wherever_it_stands(tool):
    expected = tool.stats(BOX, "--only", "area,volume,uv")
    assert tool.stats(BOX, "--with", "volume", "--only", "area", "--with", "uv") == expected
    assert tool.stats(BOX, "--only", "area", "--with", "all").keys() >= tool.stats(BOX).keys()
    assert "--with: 'solids' is not a list of counts, " in tool.usage("stats", BOX, "--with", "solids")
    assert "--with: 'parts'" in tool.usage("stats", BOX, "--with", "parts")


def test_numbers_in_options_are_decimal_and_exact(tool):
    assert tool.stats(BOX, "--threads", "none", "--threads", "010", "--timing")["run"]["threads"] == 10
    assert "'0x10' is not a whole number" in tool.usage("stats", BOX, "--threads", "0x10")
    # By way of a long double this would round to 1.
    just_over_a_tie = "1.00000000000000011102230246251565404236316680908203126"
    baseline = json.dumps({"file": {"path": BOX}, "area": {"total": 1}}).encode()
    options = ["--baseline", "-", "--rtol", "0", "--atol", just_over_a_tie]
    verdict = json.loads(tool.run("check", BOX, *options, input=baseline, status=1).stdout)
    assert verdict["failures"][0]["tolerance"] == float(just_over_a_tie) > 1


def test_the_option_reference_is_current():
    written = subprocess.check_output(["cli/reference", "markdown"], text=True)
    assert Path("docs/options.md").read_text() == written, "run ./dev options"


def test_the_schema_and_the_docs_name_every_field(tool):
    schema = json.loads(tool.run("schema").stdout)
    manual = Path("docs/report.md").read_text() + Path("docs/assets.md").read_text()

    def walk(value, node):
        if isinstance(value, list):
            for item in value:
                walk(item, node["items"])
        elif isinstance(value, dict) and "additionalProperties" not in node:
            for name, member in value.items():
                assert re.search(rf"[`.]{name}[`.]", manual), name
                walk(member, node["properties"][name])

    walk(tool.stats(BOX, "--by", "material", "--percentiles", "--timing"), schema)
    walk(tool.stats("tests/cases/nan-attributes.obj"), schema)


def test_an_emitting_material_has_its_power(tool):
    paint, lamp = tool.stats(BOX, "--by", "material")["parts"]
    assert (paint["name"], paint["area"], paint["signed_volume"], "power" in paint) == (
        "paint",
        46,
        20,
        False,
    )
    assert lamp["emission"] == [4, 2, 1]
    assert lamp["power"] == pytest.approx(3.141592653589793 * 6 * (0.2126 * 4 + 0.7152 * 2 + 0.0722))
    assert lamp["bounds"] == {"min": [0, 0, 4], "max": [2, 3, 4]}


@pytest.mark.parametrize(
    "names", ["my lib.mtl", "other.mtl my lib.mtl", '"my lib.mtl"', "C:\\work\\my lib.mtl"]
)
def test_material_libraries_as_exporters_name_them(tool, write, names):
    write("other.mtl", "")
    write("my lib.mtl", "\ufeffnewmtl warm glow \r\n\tKe 0,5\r\n")
    report = tool.stats(write("a.obj", f"mtllib {names}\nusemtl warm glow\n" + obj()), "--by", "material")
    assert_box(report)
    assert report["parts"][0]["emission"] == [0.5, 0.5, 0.5]


def test_a_broken_or_irregular_material_library_is_a_warning(tool, write, tmp_path):
    os.mkfifo(tmp_path / "pipe.mtl")
    write("bad.mtl", "newmtl a\nKe nan 1 1\n")
    path = write("a.obj", "mtllib pipe.mtl\nmtllib bad.mtl\n" + obj())
    assert_box(tool.stats(path, timeout=10), ["missing_material_library", "bad_material"])
    error = tool.error(path, "--strict")
    assert (error["code"], error["line"]) == ("strict", 1)


def test_welding(tool):
    welded = tool.stats("tests/cases/touching-boxes.obj", "--weld")
    assert (welded["file"]["welded"], welded["counts"]["vertices"], welded["topology"]["components"]) == (
        True,
        12,
        1,
    )
    loose = tool.stats("tests/cases/facet-colours.stl", "--no-weld")
    assert (loose["counts"]["vertices"], loose["topology"]["duplicate_vertices"]) == (36, 28)


def test_an_error_goes_to_both_streams(tool):
    done = tool.run("stats", "tests/cases/short-vertex.obj", status=2)
    error = json.loads(done.stdout)["error"]
    assert done.stderr.decode() == f"tests/cases/short-vertex.obj:6: {error['message']}\n"
    assert tool.error("no/such.obj")["code"] == "unreadable"


def test_gpu_never_falls_back(tool):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert tool.error(BOX, "--device", "gpu", env=hidden)["code"] == "no_device"
    devices = json.loads(tool.run("devices", env=hidden).stdout)
    assert devices["gpus"] == []
    assert "no usable GPU" in devices["gpu_error"]


def test_timing_names_the_reader_and_threads_follow_the_affinity(tool):
    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    run = tool.stats(BOX, "--timing", "--reader", "tinyobjloader", preexec_fn=one_core)["run"]
    assert (run["device"], run["reader"], run["threads"]) == ("cpu", "tinyobjloader", 1)


def test_a_terminal_gets_indented_json_and_no_control_characters(tool, write):
    path = write("a.obj", "g \x1b[2J\x9b\x7f\n" + obj())
    ours, theirs = pty.openpty()
    subprocess.run([tool.path, "stats", path, "--only", "counts", "--by", "group"], stdout=theirs, check=True)
    text = os.read(ours, 1 << 16).decode()
    assert text.startswith('{\r\n  "schema": 1')
    assert not re.search("[\x1b\x9b\x7f]", text)
    assert json.loads(text)["parts"][0]["name"] == "\x1b[2J\x9b\x7f"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--only", "aera"],
        ["--device", "gpu:x"],
        ["--threads", "0"],
        ["--block-size", "2048"],
        ["--shard", "2/2"],
        ["--resume"],
        ["--nope"],
    ],
)
def test_bad_usage_names_the_option(tool, arguments):
    assert arguments[0] in tool.usage("stats", BOX, *arguments)


def test_help_and_version(tool):
    assert re.fullmatch(rb"meshgauge \d+\.\d+\.\d+\n", tool.run("--version").stdout)
    assert b"Examples:" in tool.run("stats", "--help").stdout
    assert "stats" in tool.usage()
    assert "name a file" in tool.usage("stats")


def test_help_fits_a_narrow_terminal_and_its_examples_use_real_options(tool):
    overview = tool.run("help").stdout.decode()
    commands = re.findall(r"^  (\w+)", overview.partition("Commands:")[2].partition("\n\n")[0], re.MULTILINE)
    assert commands == re.findall(r"^## (\w+)", Path("docs/options.md").read_text(), re.MULTILINE)
    assert "stats" in commands
    for command in commands:
        text = tool.run("help", command).stdout.decode()
        assert max(map(len, (overview + text).splitlines())) < 80
        options, _, examples = text.partition("Examples:")
        assert set(re.findall(r"--[a-z-]+", examples)) <= set(re.findall(r"--[a-z-]+", options))


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["stat", BOX], "there is no command 'stat'; did you mean 'stats'?"),
        ([BOX], "a command such as 'stats' must come before"),
        (["stats", BOX, "--percentile"], "there is no option '--percentile'; did you mean '--percentiles'?"),
        (["sample", BOX, "--cont=1", "-o", "a.csv"], "there is no option '--cont'; did you mean '--count'?"),
        (["diff", BOX, BOX, "third"], "'third' is one argument too many"),
        (["stats", BOX, "--only"], "--only needs a value"),
    ],
)
def test_a_slip_gets_a_suggestion(tool, arguments, hint):
    assert tool.usage(*arguments).startswith("meshgauge: " + hint)


def test_the_bytes_are_the_same_without_avx2(tool):
    baseline = {**os.environ, "MESHGAUGE_NO_AVX2": "1"}
    assert tool.run("stats", "data", env=baseline).stdout == tool.run("stats", "data").stdout


def test_a_full_output_is_an_error(tool):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([tool.path, "stats", BOX], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"No space left" in done.stderr) == (2, True)


@pytest.mark.skipif("MESHGAUGE_SANITIZED" in os.environ, reason="a sanitizer brings its own libraries")
def test_the_tool_needs_only_glibc(tool):
    needed = set(
        re.findall(r"\[lib(.+?)\.so", subprocess.check_output(["readelf", "-d", tool.path], text=True))
    )
    assert "c" in needed
    assert needed <= {"c", "m", "dl", "rt", "pthread"}
