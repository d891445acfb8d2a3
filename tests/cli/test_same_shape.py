"""diff --align, the signature, and duplicates."""

import json
import math
import random
import tarfile
from pathlib import Path

import pytest
from shapes import CORNERS, QUADS, TRIANGLES, obj, posed, scaled_box, torus, words

pytestmark = pytest.mark.usefixtures("own_folder")

# A box with a smaller one at a corner. No turn or mirror takes it onto itself.
PART = CORNERS + [(2 + x / 2, y / 3, z / 8) for x, y, z in CORNERS]
FACES = TRIANGLES + [[8 + index for index in face] for face in TRIANGLES]
DIAGONAL = math.hypot(3, 3, 4)


def shuffled(faces, seed=0):
    return random.Random(seed).sample(faces, len(faces))


def subdivided(corners, faces):
    """With a vertex in the middle of each face."""
    middles = [
        [sum(corners[index][axis] for index in face) / len(face) for axis in range(3)] for face in faces
    ]
    fans = [
        (face[side - 1], face[side], len(corners) + number)
        for number, face in enumerate(faces)
        for side in range(len(face))
    ]
    return corners + middles, fans


def with_spike(corners, faces, foot, tip):
    x, y, z = foot
    spike = [(x - 0.02, y, z), (x + 0.02, y, z), (x, y + 0.02, z), tip]
    first = len(corners)
    return corners + spike, faces + [(first + side, first + (side + 1) % 3, first + 3) for side in range(3)]


def mirrored(corners, faces):
    return [(-x, y, z) for x, y, z in corners], [face[::-1] for face in faces]


def furthest_from_its_place(matrix, moved, original):
    return max(
        math.dist([math.sumprod(row, [*point, 1]) for row in matrix[:3]], place)
        for point, place in zip(moved, original, strict=False)
    )


def groups_of(records):
    return [[Path(file["path"]).stem for file in each["files"]] for each in records if "files" in each]


@pytest.fixture(autouse=True)
def part(write):
    write("part.obj", obj(PART, FACES))


@pytest.mark.parametrize(("motion", "scale"), [("rigid", 1), ("similar", 25.4), ("similar", 1e-4)])
@pytest.mark.parametrize("seed", range(3))
def test_a_copy_with_other_triangles_goes_back_to_its_place(run, write, motion, scale, seed):
    corners, faces = subdivided(PART, FACES)
    moved = posed(corners, seed, scale)
    write("b.obj", obj(moved, shuffled(faces)))
    [record] = run(f"diff part.obj b.obj --align {motion}")
    assert furthest_from_its_place(record["alignment"]["matrix"], moved, corners) < 1e-5
    assert (record["alignment"]["scale"], record["alignment"]["mirrored"]) == (
        pytest.approx(1 / scale),
        False,
    )


def test_a_rigid_alignment_does_not_scale(run, write):
    write("b.obj", obj(posed(PART, 0, 1.1), FACES))
    [record] = run("diff part.obj b.obj --align rigid", status=1)
    assert record["alignment"]["scale"] == 1


def test_a_mirror_image_needs_the_option(run, write, tool):
    corners, faces = mirrored(PART, FACES)
    write("b.obj", obj(posed(corners, 1), shuffled(faces)))
    assert not run("diff part.obj b.obj --align rigid", status=1)[0]["alignment"]["mirrored"]
    assert run("diff part.obj b.obj --align rigid --mirror")[0]["alignment"]["mirrored"]
    assert "--mirror needs --align" in tool.usage("diff", "part.obj", "b.obj", "--mirror")


@pytest.mark.parametrize("seed", range(4))
def test_an_edit_does_not_pull_the_rest_out_of_place(run, write, seed):
    lump = [(x / 4, 1 + y / 6, 4 + z / 2) for x, y, z in CORNERS]
    moved = posed(PART + lump, seed)
    write("b.obj", obj(moved, shuffled(FACES + [[16 + index for index in face] for face in TRIANGLES])))
    [record] = run("diff part.obj b.obj --align rigid", status=1)
    assert furthest_from_its_place(record["alignment"]["matrix"], moved, PART) < 1e-4
    assert record["b_to_a"]["lower"] == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_one_small_feature_decides_the_turn_of_a_round_part(run, write, seed):
    corners, faces = with_spike(*torus(48, 12), (1, 0, 0.25), (1, 0, 0.3))
    write("a.obj", obj(corners, faces))
    moved = posed(corners, seed)
    write("b.obj", obj(moved, shuffled(faces, seed)))
    [record] = run("diff a.obj b.obj --align rigid")
    assert furthest_from_its_place(record["alignment"]["matrix"], moved, corners) < 1e-4


def test_a_symmetric_part_that_was_only_shifted_is_not_turned(run, write):
    write("b.obj", obj([(x + 5, y, z) for x, y, z in CORNERS], shuffled(QUADS)))
    [record] = run("diff box.obj b.obj --align rigid")
    assert sum(record["alignment"]["matrix"], []) == pytest.approx(
        [1, 0, 0, -5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_scan_of_one_end_finds_its_place(run, write, seed):
    run("sample part.obj -n 3000 -o all.csv")
    points = [
        [float(word) for word in line.split(",")[:3]] for line in Path("all.csv").read_text().split()[1:]
    ]
    seen = [point for point in points if point[0] > 1.2 and point[2] < 2.5]
    scan = posed(seen, seed)
    write("scan.xyz", "\n".join(map(words, scan)))
    [record] = run("diff scan.xyz part.obj --one-way --align rigid")
    assert furthest_from_its_place(record["alignment"]["matrix"], seen, scan) < 1e-4


@pytest.mark.parametrize(
    ("corners", "faces", "advice"),
    [
        (posed(PART, 0), FACES, "--align rigid allows"),
        (posed(PART, 0, 1.7), FACES, "--align similar allows"),
        (*mirrored(PART, FACES), "--align rigid --mirror allows"),
    ],
)
def test_a_plain_diff_says_that_a_mesh_has_only_moved(tool, write, corners, faces, advice):
    write("b.obj", obj(corners, faces))
    done = tool.run("diff", "part.obj", "b.obj", status=1)
    assert advice in json.loads(done.stdout)["hint"]
    assert advice in done.stderr.decode()


def test_an_edited_mesh_gets_no_such_hint(run, write):
    corners, faces = with_spike(PART, FACES, (1, 1, 4), (1, 1, 4.01))
    write("b.obj", obj(posed(corners, 0), faces))
    assert "hint" not in run("diff part.obj b.obj", status=1)[0]


def test_a_baseline_says_that_a_mesh_seems_only_to_have_moved(run, write):
    run("check part.obj --baseline golden.jsonl --update --with signature")
    write("part.obj", obj(posed(PART, 0), FACES))
    assert "--align" in run("check part.obj --baseline golden.jsonl", status=1)[0]["hint"]
    write("part.obj", obj(PART[:8] + [(x, y + 1, z) for x, y, z in PART[8:]], FACES))
    assert "hint" not in run("check part.obj --baseline golden.jsonl", status=1)[0]


def test_the_signature_follows_its_formula_in_any_pose(tool, write):
    # Over a cube of side 2, the mean of x^2 is (1 + 2/3) / 3, and that of r^4 is 133/45.
    cube = [(x, 2 * y / 3, z / 2) for x, y, z in CORNERS]
    first = tool.stats(write("cube.obj", obj(cube)), "--only", "signature")["signature"]
    assert [first["radius"], *first["centroid"]] == pytest.approx([math.sqrt(5 / 3), 1, 1, 1])
    outer_radius = (133 / 45) ** 0.25 / math.sqrt(5 / 3)
    assert first["shape"][:11] == pytest.approx([3**-0.5] * 6 + [1 / outer_radius, math.sqrt(5) / 3, 0, 0, 0])
    corners, faces = subdivided(*mirrored(PART, FACES))
    write("b.obj", obj(posed(corners, 3, 7), faces))
    a, b = (each["signature"] for each in tool.records("part.obj", "b.obj", "--only", "signature"))
    assert [*b["shape"], b["radius"]] == pytest.approx([*a["shape"], 7 * a["radius"]])
    assert tool.stats(write("point.obj", "v 1 2 3\n"), "--only", "signature")["signature"] is None


@pytest.fixture
def collection(run, write, own_folder):
    fine_corners, fine_faces = subdivided(PART, FACES)
    for name, (corners, faces) in {
        "a": (PART, FACES),
        "b-fine": (fine_corners, fine_faces),
        "c-turned": (posed(PART, 0), shuffled(FACES)),
        "d-large": (posed(fine_corners, 1, 40), shuffled(fine_faces)),
        "e-left": mirrored(PART, FACES),
        "f-revised": with_spike(PART, FACES, (1, 1, 4), (1, 1, 4.05)),
        "ring": torus(12, 8),
    }.items():
        write(f"set/{name}.obj", obj(corners, faces))
    run("convert set/ring.obj --rotate 10,20,30 -o set/ring-turned.stl")


@pytest.mark.usefixtures("collection")
@pytest.mark.parametrize(
    ("options", "letters", "has_rings"),
    [
        ("", "abcd", True),
        ("--mirror", "abcde", True),
        ("--align rigid", "abc", True),
        ("--align none", "ab", False),
        ("--max-distance 1%", "abcdf", True),
    ],
)
def test_what_counts_as_a_duplicate(run, options, letters, has_rings):
    first, *others = groups_of(run(f"duplicates set {options}"))
    assert "".join(name[0] for name in first) == letters
    assert others == ([["ring-turned", "ring"]] if has_rings else [])


@pytest.mark.usefixtures("collection")
def test_each_duplicate_has_its_way_onto_the_first(run):
    first, *_, large = run("duplicates set")[0]["files"]
    assert (first["scale"], first["max_distance"]) == (1, 0)
    assert furthest_from_its_place(large["matrix"], posed(PART, 1, 40), PART) < 1e-5
    assert large["scale"] == pytest.approx(1 / 40)
    assert large["max_distance"] < 1e-4 * DIAGONAL


@pytest.mark.usefixtures("collection")
def test_shards_join_to_the_same_groups_at_any_thread_count(run, tool):
    for shard in range(3):
        run(f"stats set --only signature --shard {shard}/3 -o {shard}.jsonl")
    whole = tool.run("duplicates", "set", "--threads", "1").stdout
    assert tool.run("duplicates", "set", "--threads", "5").stdout == whole
    assert tool.run("duplicates", *(f"--from={shard}.jsonl" for shard in (2, 0, 1, 0))).stdout == whole
    assert "--from" in tool.usage("duplicates", "set", "--shard", "0/3")


@pytest.mark.usefixtures("collection")
def test_a_saved_signature_is_no_proof(run, write):
    run("stats set --only signature -o saved.jsonl")
    write("set/c-turned.obj", obj())
    Path("set/b-fine.obj").unlink()
    records = run("duplicates --from saved.jsonl", status=2)
    assert records[0]["file"]["path"] == "set/b-fine.obj"
    assert groups_of(records)[0] == ["a", "d-large"]


def test_statuses_and_unreadable_files(run, write, tool):
    assert run("duplicates part.obj box.obj --fail") == []
    write("large.obj", scaled_box(3))
    assert groups_of(run("duplicates . --fail", status=1)) == [["box", "large"]]
    write("bad.obj", "v x\n")
    error, *groups = run("duplicates .", status=2)
    assert (error["error"]["code"], groups_of(groups)) == ("bad_number", [["box", "large"]])
    assert "standard input" in tool.usage("duplicates", "box.obj", "-", input=b"")
    tool.usage("duplicates", "box.obj", "large.obj", "-o", "box.obj")
    assert Path("box.obj").read_text() == obj()


def test_another_name_for_a_file_is_not_its_duplicate(run):
    Path("a-link.obj").symlink_to("box.obj")
    assert run("duplicates a-link.obj box.obj ./box.obj") == []


def test_members_of_an_archive_are_compared_too(run, write):
    with tarfile.open("set.tar.gz", "w:gz") as archive:
        for seed in range(3):
            archive.add(write(f"{seed}.obj", obj(posed(PART, seed), FACES)), f"{seed}.obj")
    assert groups_of(run("duplicates set.tar.gz")) == [["0", "1", "2"]]
    run("stats set.tar.gz --only signature -o saved.jsonl")
    assert groups_of(run("duplicates --from saved.jsonl")) == [["0", "1", "2"]]


def test_a_chain_of_near_copies_is_not_one_group(run, write):
    """Each box is 0.02 longer than the one before, and the limit allows for 0.054 or a little more."""
    for step in range(12):
        write(f"set/{step:02}.obj", obj([(x, y, z * (1 + step / 200)) for x, y, z in CORNERS]))
    groups = groups_of(run("duplicates set --align rigid"))
    assert len(groups) >= 2
    assert all((int(group[-1]) - int(group[0])) * 0.01 <= 0.005 * math.hypot(2, 3, 4.24) for group in groups)


def test_hundreds_of_turned_cubes_are_one_group(run, write):
    cube = [(x, 2 * y / 3, z / 2) for x, y, z in CORNERS]
    for seed in range(200):
        write(f"set/{seed}.obj", obj(posed(cube, seed, 1 + seed), shuffled(QUADS, seed)))
    assert [len(group) for group in groups_of(run("duplicates set"))] == [200]
