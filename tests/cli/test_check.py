import json
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
from shapes import CORNERS, QUADS, boxes, obj, torus

TALLER = obj([(x, y, z * 1.000001) for x, y, z in CORNERS])


@pytest.fixture
def models(write, tmp_path, monkeypatch, tool):
    write("models/a.obj", obj())
    write("models/b.obj", obj(faces=QUADS[1:]))
    monkeypatch.chdir(tmp_path)
    return write("base", tool.run("stats", "models", "--percentiles", "--by", "component").stdout)


def verdicts(tool, *arguments, status=0):
    return [json.loads(line) for line in tool.run("check", *arguments, status=status).stdout.splitlines()]


def failed_fields(tool, *arguments):
    return [
        failure["field"]
        for verdict in verdicts(tool, *arguments, status=1)
        for failure in verdict["failures"]
    ]


def test_rules(tool, models):
    done = tool.run(
        "check", "--expect", "topology.watertight==true", "--expect", "area.total>=50", "models", status=1
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert first == {"schema": 1, "file": {"path": "models/a.obj"}, "passed": True, "failures": []}
    assert [(each["field"], each["expected"], each["actual"]) for each in second["failures"]] == [
        ("topology.watertight", True, False),
        ("area.total", 50, 46),
    ]
    assert "models/b.obj: area.total: expected >= 50, got 46.0 (off by 4)" in done.stderr.decode()


def test_a_verdict_shows_the_files_warnings(tool):
    [verdict] = verdicts(tool, "tests/cases/missing-mtl.obj", "--expect", "area.total>0")
    assert [each["code"] for each in verdict["warnings"]] == ["missing_material_library"]


def test_tolerances(tool, models, write):
    verdicts(tool, "./models/", "--baseline", models, "--rtol", "0", "--atol", "0")
    write("models/a.obj", TALLER)
    done = tool.run("check", "models", "--baseline", models, status=1)
    assert "models/a.obj: volume.signed: expected 24.0, got 24.00002" in done.stderr.decode()
    assert "times the tolerance" in done.stderr.decode()
    verdicts(tool, "models", "--baseline", models, "--rtol", "1e-5")
    loose = [
        "models",
        "--baseline",
        models,
        "--rtol",
        "1e-5",
        "--tolerance",
        "area=1e-9",
        "--tolerance",
        "area.total=1",
    ]
    assert {name.split(".")[0] for name in failed_fields(tool, *loose)} == {"area"}
    assert "area.total" not in failed_fields(tool, *loose)
    verdicts(tool, *loose, "--ignore", "area")
    verdicts(tool, "models", "--baseline", models, "--only", "topology", "--ignore", "parts")


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_reordered_faces_pass_and_a_small_change_fails_at_any_scale(tool, write, scale):
    corners, quads = torus(30, 20)
    triangles = [each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))]
    corners = [(scale * x * size, scale * y, scale * z) for size in (1, 2) for x, y, z in corners]
    triangles += [tuple(index + 600 for index in each) for each in triangles]
    path = write("a.obj", obj(corners, triangles))
    baseline = write("base", tool.run("stats", path, "--by", "component").stdout)
    random.Random(1).shuffle(triangles)
    for order in (triangles, sorted(triangles, reverse=True)):
        verdicts(tool, write("a.obj", obj(corners, order)), "--baseline", baseline)
    moved = write("a.obj", obj([(x, y, z + 1e-8 * scale) for x, y, z in corners], triangles))
    assert "area.centroid[2]" in failed_fields(tool, moved, "--baseline", baseline)


def test_nothing_passes_by_accident(tool, models, write):
    write("models/c.obj", obj())
    Path("models/b.obj").unlink()
    failures = [each["failures"] for each in verdicts(tool, "models", "--baseline", models, status=1)]
    assert [[each["code"] for each in own] for own in failures] == [[], ["no_entry"], ["missing_mesh"]]
    verdicts(tool, "models/a.obj", "--baseline", models)
    assert failed_fields(
        tool, "models/a.obj", "--baseline", write("bare", '{"file": {"path": "models/a.obj"}}')
    ) == ["baseline"]
    [verdict] = verdicts(tool, write("bad.obj", "v 1\n"), "--expect", "area.total>0", status=2)
    assert (verdict["passed"], verdict["error"]["line"]) == (False, 1)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["models"], "nothing to check"),
        (["--baseline", "base"], "name a file"),
        (["models", "--baseline", "gone"], "gone: cannot open"),
        (["models", "--baseline", "base", "--ignore", "aera"], "'area'"),
        (["models", "--baseline", "base", "--tolerance", "area.totl=1"], "'area.total'"),
        (["models", "--baseline", "misspelt"], "misspelt:2: there is no field 'area.totl'"),
        (["models", "--baseline", "torn"], "cut short"),
        (["models", "--baseline", "base", "-o", "base"], "also the baseline"),
        (["models", "--expect", "area.total>0", "--include", "x"], "nothing was checked"),
        (["models", "--expect", "area.total>0", "--where", "area.total<0"], "nothing was checked"),
    ],
)
def test_usage_errors(tool, models, write, arguments, hint):
    write("misspelt", '\n{"file": {"path": "a"}, "area": {"totl": 1}}')
    write("torn", models.read_bytes()[:-9])
    assert hint in tool.usage("check", *arguments)


STYLES = {
    "lines": lambda records: "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records),
    "indented": lambda records: "".join(json.dumps(each, indent=2) + "\n" for each in records),
    "array": lambda records: json.dumps(records, indent=4).replace("\n", "\r\n") + "\r\n",
}


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_baselines_as_people_keep_them_and_updates_keep_them_so(tool, models, write, style):
    def entry(name, total):
        return {"file": {"path": f"models/{name}.obj"}, "area": {"total": total}}

    elsewhere = {"file": {"path": "other/x.obj"}, "counts": {"faces": 1}}
    verdicts(tool, "models", "--baseline", write("base", "\ufeff" + style([entry("a", 52), entry("b", 46)])))
    write("base", style([elsewhere, entry("b", 46.00000000001), entry("gone", 1), entry("a", 7)]))
    assert [
        each.get("updated", False) for each in verdicts(tool, "models", "--baseline", "base", "--update")
    ] == [True, False, True]
    assert models.read_bytes().decode() == style([elsewhere, entry("b", 46.00000000001), entry("a", 52.0)])


def test_update_starts_a_baseline_and_an_unreadable_mesh_keeps_its_entry(tool, models, write):
    verdicts(tool, "models", "--baseline", "new", "--update", "--only", "topology")
    expected = tool.run("stats", "models", "--only", "topology").stdout
    assert Path("new").read_bytes() == expected
    write("models/a.obj", "v 1\n")
    verdicts(tool, "models", "--baseline", "new", "--update", status=2)
    assert Path("new").read_bytes() == expected


def test_junit_other_formats_and_resume(tool, models, write):
    write('models/<c&"\x1b.obj', "v 1\n")
    command = ["check", "models", "--expect", "topology.watertight==true"]
    whole = tool.run(*command, status=2).stdout
    tool.run(*command, "-o", write("out", whole[:-20]), "--resume", "--junit", "results.xml", status=2)
    assert Path("out").read_bytes() == whole
    suite = ElementTree.parse("results.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert suite[0].get("name") == 'models/<c&"\\x1b.obj'
    assert "line 1: a vertex needs three coordinates" in suite[0].find("error").text
    assert "topology.watertight" in suite[2].find("failure").text
    assert "cannot resume" in tool.usage(
        "check", "models", "--expect", "area.total>0", "-o", "out", "--resume"
    )
    assert (
        b"1,models/b.obj,false,topology.watertight,,,\n"
        in tool.run(*command, "--format", "csv", status=2).stdout
    )
    assert b"FAILED  models/b.obj" in tool.run(*command, "--format", "table", status=2).stdout


def test_diff_passes_only_identical_meshes_or_those_within_the_limit(tool, write):
    same = json.loads(tool.run("diff", "tests/cases/clean-box.obj", "tests/cases/big-endian.ply").stdout)
    assert (same["identical"], same["hausdorff"], same["chamfer"], same["changes"]) == (
        True,
        {"lower": 0, "upper": 0},
        0,
        [],
    )
    pair = ["tests/cases/clean-box.obj", write("b.obj", obj([(x, y, z * 1.125) for x, y, z in CORNERS]))]
    done = tool.run("diff", *pair, status=1)
    result = json.loads(done.stdout)
    assert result["hausdorff"]["lower"] <= 0.5 <= result["hausdorff"]["upper"] < 0.5006
    assert {"field": "volume.signed", "a": 24, "b": pytest.approx(27)} in result["changes"]
    assert result["chamfer"] == result["a_to_b"]["mean"] + result["b_to_a"]["mean"]
    assert b"apart near" in done.stderr
    tool.run("diff", *pair, "--max-distance", "9.3%")
    tool.run("diff", *pair, "--max-distance", "9.2%", status=1)


def test_a_stray_vertex_widens_no_limit(tool, write):
    stray = write("a.obj", obj([*CORNERS, (1e9, 0, 0)]))
    taller = write("b.obj", obj([(x, y, z * 1.125) for x, y, z in CORNERS]))
    result = json.loads(tool.run("diff", stray, taller, "--max-distance", "0.1%", status=1).stdout)
    assert (result["max_distance"], result["accuracy"]) == pytest.approx((29**0.5 / 1e3, 29**0.5 / 1e4))
    baseline = write("base", tool.run("stats", stray, "--only", "area").stdout)
    write("a.obj", obj([*((x + 1e-5, y, z) for x, y, z in CORNERS), (1e9, 0, 0)]))
    assert failed_fields(tool, stray, "--baseline", baseline) == ["area.centroid[0]"]


def test_a_baseline_notices_when_its_tensor_becomes_impossible(tool, write):
    path = write("a.obj", obj())
    entry = {"file": {"path": str(path)}, "volume": {"inertia": tool.stats(path)["volume"]["inertia"]}}
    # One corner is pulled through the bottom, so a part of the shell counts as negative mass.
    write("a.obj", obj([*CORNERS[:6], (2, 3, -5), CORNERS[7]]))
    assert tool.stats(path)["volume"]["enclosed"] is None
    assert failed_fields(tool, path, "--baseline", write("base", json.dumps(entry))) == ["volume.inertia"]


@pytest.mark.parametrize("bad", ["short-vertex.obj", "missing.obj"])
def test_diff_names_the_input_that_is_at_fault(tool, bad):
    pair = ["data/box.obj", f"tests/cases/{bad}"]
    for order in (pair, pair[::-1]):
        assert json.loads(tool.run("diff", *order, status=2).stdout)["file"]["path"] == pair[1]


def test_a_baseline_holds_each_item_of_the_build(tool, write):
    mesh = write("plate.obj", boxes((1, (0, 0, 0)), (2, (9, 0, 0))))
    baseline = write("baseline.jsonl", tool.run("stats", mesh, "--only", "build").stdout)
    tool.run("check", mesh, "--baseline", baseline)
    write("plate.obj", boxes((1, (0, 0, 0)), (2, (10, 0, 0))))
    verdict = json.loads(tool.run("check", mesh, "--baseline", baseline, status=1).stdout)
    assert [each["field"] for each in verdict["failures"]] == ["build.items[0].center[0]"]
    tool.run("check", mesh, "--baseline", baseline, "--ignore", "build.items.center")
