"""Lays out what ./dev has built: `package.py archive` writes dist/, and `package.py install PREFIX` copies."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / "bazel-bin/cli/meshgauge"
TOOLCHAIN = Path(os.environ["MESHGAUGE_TOOLCHAIN"])

# The packages whose code ends up in the binaries.
LINKED = [
    "cli11",
    "cccl",
    "cuda-cudart-static_linux-64",
    "draco",
    "fast_float",
    "libstdcxx",
    "libtinyobjloader",
    "nlohmann_json",
    "zlib",
    "zstd",
]
OPTION = re.compile(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", re.MULTILINE)


def output_of(*arguments: str) -> str:
    return subprocess.check_output([TOOL, *arguments], text=True)


def help_by_command() -> dict[str, str]:
    """The manual and the completions come from --help, so that they can't fall behind it."""
    listing = output_of("--help").partition("Commands:\n")[2].partition("\n\n")[0]
    return {name: output_of(name, "--help") for name in re.findall(r"^  (\w+)", listing, re.MULTILINE)}


def options_in(help_text: str) -> dict[str, str]:
    """Each option, and the values that it can be completed with."""
    options = {"--help": ""}
    for names, kind in OPTION.findall(help_text):
        choices = [each for each in kind.split("|") if "|" in kind and ":" not in each]
        options |= dict.fromkeys(names.split(", "), " ".join(choices))
    if "--field" in options:
        options["--field"] = " ".join(dict.fromkeys(re.findall(r"(?:triangle|vertex)\.\w+", help_text)))
    return options


def manual(version: str, helps: dict[str, str]) -> str:
    def section(title: str, text: str) -> str:
        escaped = textwrap.dedent(text).strip().replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
        return (
            f'.SH "{title.upper()}"\n.in 0\n.nf\n'
            + "".join(f"\\&{line}\n" for line in escaped.splitlines())
            + ".fi\n"
        )

    description, usage, *others = output_of("--help").split("\n\n")
    page = f'.TH MESHGAUGE 1 "" "meshgauge {version}"\n.SH NAME\nmeshgauge \\- measure meshes\n'
    page += section("synopsis", usage.replace("Usage:", " " * 6)) + section("description", description)
    page += "".join(section(*each.split(":\n", 1)) for each in others)
    return page + "".join(section(f"meshgauge {name}", text) for name, text in helps.items())


def completions(helps: dict[str, str]) -> dict[str, str]:
    commands = " ".join([*helps, "--help", "--version"])
    options = {name: options_in(text) for name, text in helps.items()}
    # Matched against "COMMAND PREVIOUS_WORD FIRST_LETTER", in bash and zsh alike.
    cases = "".join(
        "".join(
            f"    '{name} {option} '*) offers='{values}' ;;\n" for option, values in own.items() if values
        )
        + f"    '{name} '*' -') offers='{' '.join(own)}' ;;\n"
        for name, own in options.items()
    )
    bash = f"""_meshgauge() {{
  local offers=
  case "${{COMP_WORDS[1]}} $3 ${{2:0:1}}" in
{cases}  esac
  ((COMP_CWORD > 1)) || offers='{commands}'
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$2")
}}
complete -o default -F _meshgauge meshgauge
"""
    zsh = f"""#compdef meshgauge
local offers=
case "$words[2] $words[CURRENT-1] $PREFIX[1]" in
{cases}esac
((CURRENT > 2)) || offers='{commands}'
if [[ -n $offers ]]; then compadd -- $=offers; else _files; fi
"""
    fish = f"complete -c meshgauge -n __fish_use_subcommand -f -a '{commands}'\n" + "".join(
        f"complete -c meshgauge -n '__fish_seen_subcommand_from {name}' {'-l' if option[1] == '-' else '-s'} {option.lstrip('-')}"
        + (f" -x -a '{values}'\n" if values else "\n")
        for name, own in options.items()
        for option, values in own.items()
    )
    return {
        "share/bash-completion/completions/meshgauge": bash,
        "share/zsh/site-functions/_meshgauge": zsh,
        "share/fish/vendor_completions.d/meshgauge.fish": fish,
    }


def licence_notices() -> dict[str, bytes]:
    notices = {}
    for record in (TOOLCHAIN / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if package["name"] in LINKED:
            folder = Path(package["extracted_package_dir"], "info/licenses")
            texts = [path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()]
            if package["name"] == "libstdcxx":
                texts += [path.read_bytes() for path in TOOLCHAIN.glob("share/licenses/libstdc++/*")]
            if texts:
                notices[package["name"]] = (
                    f"{package['name']} {package['version']}: {package['license']}\n\n".encode()
                    + b"\n".join(texts)
                )
    if missing := set(LINKED) - set(notices):
        sys.exit(f"package: no licence text was found for {sorted(missing)}")
    return notices


def lay_out(prefix: Path, version: str) -> None:
    def put(name: str, content: str | bytes, mode: int = 0o644) -> None:
        path = prefix / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # A program that is running keeps its old file.
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(mode)

    put("bin/meshgauge", TOOL.read_bytes(), 0o755)
    subprocess.run(["strip", prefix / "bin/meshgauge"], check=True)
    put("lib/libmeshgauge.a", (ROOT / "bazel-bin/api/libmeshgauge.a").read_bytes())
    put("lib/libmeshgauge.so.1", (ROOT / "bazel-bin/api/libmeshgauge.so").read_bytes(), 0o755)
    (prefix / "lib/libmeshgauge.so").unlink(missing_ok=True)
    (prefix / "lib/libmeshgauge.so").symlink_to("libmeshgauge.so.1")
    shutil.copytree(ROOT / "api/include", prefix / "include", dirs_exist_ok=True)
    for template in (ROOT / "tools/package").iterdir():
        folder = "lib/pkgconfig" if template.suffix == ".pc" else "lib/cmake/meshgauge"
        put(f"{folder}/{template.name}", template.read_text().replace("@VERSION@", version))
    helps = help_by_command()
    put("share/man/man1/meshgauge.1", manual(version, helps))
    for name, text in completions(helps).items():
        put(name, text)
    put("share/meshgauge/report.schema.json", output_of("schema"))
    for name in ("LICENSE", "README.md"):
        put(f"share/doc/meshgauge/{name}", (ROOT / name).read_bytes())
    for page in (ROOT / "docs").glob("*.*"):
        put(f"share/doc/meshgauge/docs/{page.name}", page.read_bytes())
    for name, notice in licence_notices().items():
        put(f"share/doc/meshgauge/licenses/{name}.txt", notice)


def main() -> None:
    version = output_of("--version").split()[1]
    if sys.argv[1] == "install":
        lay_out(Path(sys.argv[2]), version)
        return
    name = f"meshgauge-{version}-linux-x86_64"
    archive = ROOT / f"dist/{name}.tar.gz"
    archive.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        lay_out(Path(folder, name), version)
        with tarfile.open(Path(folder, "archive"), "w:gz", compresslevel=6) as packed:
            packed.add(
                Path(folder, name),
                name,
                filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False),
            )
        Path(folder, "archive").replace(archive)
    print(archive)


if __name__ == "__main__":
    main()
