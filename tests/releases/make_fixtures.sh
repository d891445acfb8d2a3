#!/usr/bin/env bash
# make_fixtures.sh TOOL: stores what a new release writes, for tests/cli/test_compatibility.py. Run it once for each.
set -euo pipefail
tool=$(realpath "$1")
cd "$(dirname "$0")"
version=$("$tool" --version | cut -d' ' -f2)
mkdir "$version" "$version/meshes"
cp ../../data/box.{obj,mtl} ../cases/{nan-attributes.obj,open-box.obj,big-endian.ply} ../data/scene.glb "$version/meshes"
cp ../cases/short-vertex.obj "$version/meshes/broken.obj"
tar -C ../.. --owner=0 --group=0 --sort=name --transform 's|^integrations/c|api|' -czf "$version/library.tar.gz" \
  integrations/c/include examples/{measure_file.c,host_buffers.cc}
cd "$version"

# The broken mesh makes the status 2, and meshes that differ make it 1.
expect() { "$tool" "${@:2}" || (($? == $1)); }
# All but the last record and a half.
torn() { expect 2 "$@" | head -n -1 | head -c -40; }

expect 2 stats meshes --percentiles --by material >report.jsonl
"$tool" check meshes --exclude 'broken*' --baseline baseline.jsonl --update --by component >/dev/null
torn stats meshes >partial.jsonl
torn stats meshes --format csv >partial.csv
torn check meshes --expect 'topology.watertight==true' >partial-check.jsonl
torn inspect meshes --for print --format json >partial-inspect.jsonl
torn diff meshes meshes >partial-diff.jsonl
"$tool" stats meshes --exclude 'broken*' --with all --default-unit mm --density 1000 >solid.jsonl
"$tool" sample meshes/box.obj -n 5 --seed 7 --space near --field sdf -o distances.csv >/dev/null
expect 1 diff meshes/box.obj meshes/open-box.obj >diff.json
"$tool" sample meshes/box.obj -n 5 --seed 7 -o samples.csv >/dev/null
for command in $("$tool" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'); do
  echo "$command $("$tool" "$command" --help | sed -nE 's/^  (-[^ ,]+)(, (-[^ ]+))?.*/\1 \3/p' | xargs)"
done >options.txt
