"""Tables of points, as spreadsheets, scanners and people write them."""

import pytest
from arrays import load

pytestmark = pytest.mark.usefixtures("own_folder")

# Within the box, 2.5 above its lid, and 3 and 4 off an edge.
POINTS = [(1, 1.5, 2), (1, 1.5, 6.5), (-3, -4, 2)]
DISTANCES = [-1, 2.5, 5]
ERRORS = ["#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NV", "#WERT!", "#¡VALOR!", "#Н/Д", "#SPILL!"]


def rows(pattern):
    return "".join(pattern.format(n=n, x=x, y=y, z=z) + "\n" for n, (x, y, z) in enumerate(POINTS, start=1))


PLAIN, SPACED, NAMED = rows("{x},{y},{z}"), rows("{x} {y} {z}"), "name,x,y,z\n" + rows("P{n},{x},{y},{z}")
SCAN = rows("{x} {y} {z} -40 200 10 10")
READ = {
    "colours.xyz": rows("{x} {y} {z} 200 10 10"),
    "intensity.xyz": rows("{x},{y},{z},0.5"),
    "normals.txt": rows("{x},{y},{z},0.6,0,-0.8"),
    "colours.txt": rows("{x}\t{y}\t{z}\t0\t0\t255"),
    "scan.pts": "3\n" + SCAN,
    "two-scans.pts": "1\n" + SCAN.replace("\n", "\n2\n", 1),
    "molecule.xyz": "3\nstep 1 time 0.5\n" + rows("C {x} {y} {z}"),
    "count.txt": "//X;Y;Z;Intensity\n3\n" + rows("{x};{y};{z};0.5"),
    "title.csv": "Probe points,,\n,,\nx,y,z\n" + PLAIN,
    "title-only.csv": "Probe points,,\n,,\n" + PLAIN,
    "title-only.xyz": "Scan 2 of the bracket\n" + SPACED,
    "title-with-axes.csv": "The x y z of 3 points\nx,y,z\n" + PLAIN,
    "preamble.csv": "Date,2024-01-31\nOffset,0,0,0\nx,y,z\n" + PLAIN,
    "units.csv": "x,y,z\nmm,[mm],millimetres\n" + PLAIN,
    "units.txt": "name x y z\nmm mm mm\n" + rows("P{n} {x} {y} {z}"),
    "units-in-names.txt": "X (mm) Y (mm) Z (mm)\n" + SPACED,
    "long-names.csv": "pos_x,Y coordinate,z_mm\n" + PLAIN,
    "bare-names-win.csv": "center_x,x,y,z\n" + rows("9,{x},{y},{z}"),
    "typed-header.txt": "# x, y, z\n" + SPACED,
    "sep.csv": "sep=;\r\nx;y;z\r\n" + rows("{x};{y};{z}").replace(".", ","),
    "sep-odd.csv": '"sep=:"\nx:y:z\n' + rows("{x}:{y}:{z}"),
    "decimal-commas.txt": SPACED.replace(".", ","),
    "aligned.txt": rows("  {x}\t\t{y} \t{z}"),
    "names.csv": rows("P{n},{x},{y},{z}"),
    "trailing.csv": rows("{x},{y},{z},") + ",,,\n,,,\n",
    "blank-lines.csv": PLAIN.replace("\n", "\n\n"),
    "comments.csv": "x,y,z\n" + PLAIN.replace("\n", "\n# note,,\n#####\n#TODO\n#7,8,9\n", 1),
    "total.csv": NAMED + "Total,-1,-1,10.5\n",
    "statistics.csv": NAMED + ",,,\nAverage:,-0.33,-0.33,3.5\nMin,-3,-4,2\nStd dev,2.3,3.2,2.6\n",
    "total-last.csv": "x,y,z,name\n" + rows("{x},{y},{z},P{n}") + "-1,-1,10.5,Grand Total\n",
    "total-station.csv": NAMED.replace("P1", "min").replace("P2", "max").replace("P3", "Total station"),
    "grades.csv": "x,y,z,fit\n" + rows("{x},{y},{z},average"),
    "inches.csv": "part,x,y,z\n" + rows('5" bolt,{x},{y},{z}'),
    "ditto.csv": "x,y,z,note\n" + rows('{x},{y},{z},"'),
    "two-line-cell.csv": "x,y,z,note\n" + rows('{x},{y},{z},"a, b\nc"'),
}
REFUSED = {
    **{
        f"error-{n}.csv": (f"x,y,z\n1,2,3\n{e},{e},{e}\n4,5,6\n", 3, "spreadsheet")
        for n, e in enumerate(ERRORS)
    },
    "error-first.csv": ("#N/A,#N/A,#N/A\n" + PLAIN, 1, "spreadsheet"),
    "error-only.tsv": ("#N/A\t#N/A\t#N/A\n", 1, "spreadsheet"),
    "error-below-header.csv": ("# x y z\n#NV #NV #NV\n" + SPACED, 2, "spreadsheet"),
    "error-last.csv": (PLAIN + "#REF!\n", 4, "spreadsheet"),
    "error-in-one-cell.csv": (PLAIN + "#DIV/0!,2,3\n", 4, "spreadsheet"),
    "error-in-later-cell.csv": ("1,#DIV/0!,3\n" + PLAIN, 1, "spreadsheet"),
    "narrow-column.csv": (PLAIN + "####,2,3\n", 4, "spreadsheet"),
    "empty-row.csv": ("x,y,z\n1,2,3\n,,\n4,5,6\n", 3, "line up"),
    "empty-row.tsv": ("1\t2\t3\n\t\t\n4\t5\t6\n", 2, "line up"),
    "empty-first-row.csv": (",,\n" + PLAIN, 1, "line up"),
    "missing-first-row.csv": ("NA,NA,NA\n" + PLAIN, 1, "no point"),
    "broken-first-row.csv": ("1,,3\n" + PLAIN, 1, "y is empty"),
    "thousands.csv": ('x,y,z\n"1,234",2,3\n', 2, "thousands"),
    "point-after-total.csv": (NAMED + "Total,-1,-1,10.5\nTotal station,7,8,9\n", 5, "line up"),
    "numbered-six.xyz": (rows("{n} {x} {y} {z} 0.5 7"), 1, "rows' numbers"),
    "dashes.csv": ("x,y,z\n-,-,-\n" + PLAIN, 2, "not a number"),
    "subtotal.csv": (NAMED + "Subtotal,-1,-1,10.5\nP4,1,1,1\n", 5, "line up"),
    "other-total.csv": (NAMED + "Total,7,8,9\n", 5, "'Total'"),
    "maximum.csv": (NAMED + "Max,1,1.5,6.5\n", 5, "'Max'"),
    "nameless-total.csv": (NAMED + ",-1,-1,10.5\n", 5, "without a name"),
    "cut-short.pts": ("4\n" + SCAN, 1, "counts 4 points, but 3"),
    "too-long.pts": ("2\n" + SCAN, 1, "counts 2 points, but 3"),
    "numbered.xyz": (rows("{n} {x} {y} {z}"), 1, "rows' numbers"),
    "four-columns.csv": (rows("{x},{y},{z},7"), 1, "4 values"),
    "commas.xyz": ("1,5,2,5,3,5\n", 1, "decimal marks"),
    "other-names.csv": ("north,east,height\n" + PLAIN, 1, "names the columns"),
    "axis-twice.csv": ("Nominal,,,Actual,,\nx,y,z,x,y,z\n1,2,3,4,5,6\n", 2, "twice"),
    "sorted-header.csv": ("A,1,2,3\n" + NAMED, 1, "above the header"),
    "mixed-units.csv": ("x,y,z\nm,m,mm\n" + PLAIN, 2, "different units"),
}


@pytest.mark.parametrize("name", READ)
def test_a_table_gives_the_results_of_a_clean_one(run, write, name):
    write(name, READ[name])
    run(f"query box.obj {name} -o out.npy")
    assert load("out.npy") == ("f8", (3,), DISTANCES)


@pytest.mark.parametrize("name", REFUSED)
def test_a_doubtful_row_is_an_error_at_its_line(run, write, name):
    content, line, cause = REFUSED[name]
    write(name, content)
    [record] = run(f"query box.obj {name} -o out.npy", status=2)
    assert record["error"]["line"] == line
    assert cause in record["error"]["message"]


def test_a_cloud_has_no_rows_to_keep_in_line_and_has_the_unit_that_it_states(run, write):
    write("scan.csv", "x,y,z\ncm,cm,cm\n0,0,0\n,,\n0.2,0.3,0.5\n")
    [record] = run("diff scan.csv box.obj --one-way --default-unit mm --to mm --max-distance 1.001")
    assert record["a_to_b"]["lower"] == pytest.approx(1)


def test_points_in_another_unit_than_the_mesh_are_refused(run, write):
    write("p.csv", "x,y,z\nmm,mm,mm\n" + rows("{x}e1,{y}e1,{z}e1"))
    [record] = run("query box.obj p.csv --unit cm -o out.npy", status=2)
    assert "give --to mm" in record["error"]["message"]
    run("query box.obj p.csv --unit cm --to mm -o out.npy")
    assert load("out.npy") == ("f8", (3,), [10 * each for each in DISTANCES])
