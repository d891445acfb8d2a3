"""Draws docs/performance.svg from the table of sizes in docs/performance.md, so that the two can't disagree."""

from pathlib import Path

from matplotlib import pyplot, ticker

DOCS = Path(__file__).resolve().parents[2] / "docs"
LINES = {
    "rapidobj": ("rapidobj, only loading, 16 cores", "#777777"),
    "16 cores": ("meshgauge, full report, 16 cores", "#d55e00"),
    "GPU": ("meshgauge, full report, H100", "#0072b2"),
}


def read_table() -> list[dict[str, float]]:
    table = (DOCS / "performance.md").read_text().partition("| Triangles |")[2].partition("\n\n")[0]
    titles, _, *rows = ([cell.strip() for cell in line.strip("| ").split("|")] for line in table.splitlines())
    return [
        {
            title: float(cell.split()[0].replace(",", "").replace("M", "e6"))
            for title, cell in zip(["Triangles", *titles], row, strict=True)
        }
        for row in rows
    ]


def main() -> None:
    rows = read_table()
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "meshgauge", "font.family": "sans-serif"})
    figure, axes = pyplot.subplots(figsize=(7.5, 4), layout="constrained")
    for title, (label, colour) in LINES.items():
        seconds = [row[title] for row in rows]
        axes.loglog(
            [row["Triangles"] for row in rows], seconds, "o-", label=label, color=colour, markersize=4
        )
    axes.set(xlabel="Triangles in the OBJ file", ylabel="Seconds (lower is better)")
    axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e5e5e5")
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
