#!/usr/bin/env bash
# bundle/run [tests] [parity] [sanitize] [bench [SUITE...]]: checks meshgauge on a GPU host. Default: all four.
# It needs bash and, for bench, Python 3.11. sanitize needs compute-sanitizer.
set -euo pipefail
cd "$(dirname "$0")"
export MESHGAUGE_REQUIRE_GPU=1 PYTHONPATH=$PWD/site
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

gpu_test() { LD_LIBRARY_PATH=$PWD/lib:${LD_LIBRARY_PATH:-} "$@" --gtest_brief=1; }

# same_bytes FILE [OPTIONS...]: the CPU's report, beside the GPU's at several block sizes and thread counts.
same_bytes() {
  ./meshgauge stats "$@" --device cpu >"$scratch/cpu"
  for launch in "" "--block-size 32 --threads 3" "--block-size 1024 --threads 7"; do
    # shellcheck disable=SC2086
    ./meshgauge stats "$@" --device gpu $launch | cmp - "$scratch/cpu"
  done
}

# same_file COMMAND NAME: what it writes of an open mesh, and its record.
same_file() {
  for device in cpu gpu; do
    # shellcheck disable=SC2086
    ./meshgauge $1 "$scratch/open.obj" -o "$scratch/$2" --device $device >"$scratch/$device"
    cat "$scratch/$2" >>"$scratch/$device"
  done
  cmp "$scratch/cpu" "$scratch/gpu"
  echo "same file and record: $1"
}

parity() {
  # The last one is over 4 GiB.
  for mesh in "50000000 plain" "3000000 "{quads,attributes,digits,shuffled,stl,ply} "80000000 digits"; do
    # shellcheck disable=SC2086
    ./make_torus $mesh >"$scratch/mesh"
    [[ $mesh == 3* ]] && options=(--percentiles --by component --with all) || options=()
    same_bytes "$scratch/mesh" "${options[@]}"
    ./meshgauge stats "$scratch/mesh" --device gpu --timing | grep -q '"genus":1.*"reader":"gpu"'
    echo "same bytes, read on the GPU: $mesh, $(stat -c %s "$scratch/mesh") bytes"
  done
  ./make_torus 3000000 plain | head -n -50000 >"$scratch/open.obj"
  for command in "convert" "repair" "repair --unite" "repair --remesh 300" "repair --remesh 200 --offset 1%" \
    "simplify --triangles 1%" "simplify --max-distance 0.1%"; do
    same_file "$command" out.ply
  done
  for command in "sample -n 3000000 --space near" "sample -n 200000 --space inside" "grid -n 150 --normalize box"; do
    same_file "$command --field sdf,winding,closest,triangle" out.npz
  done
  for show in shaded defects thickness; do
    same_file "render --show $show" out.png
  done
  # With broken files among them, so the status is 2.
  local samples=(tests/{cases,data,reported,solids})
  for device in cpu gpu; do
    ./meshgauge stats "${samples[@]}" "${samples[@]}" --archives --with all --device $device >"$scratch/$device" 2>/dev/null || (($? == 2))
  done
  cmp "$scratch/cpu" "$scratch/gpu"
  echo "same bytes in groups: $(wc -l <"$scratch/gpu") files"
}

examples() {
  ./device_buffers
  if python3 -c 'import pytest, torch' 2>/dev/null; then
    python3 -B -m pytest -q tests/python/test_torch.py
  else
    echo "skipped: the Python package, because there is no PyTorch or no pytest"
  fi
}

sanitize() {
  local -x MESHGAUGE_EXACT_GPU_MEMORY=1
  # The tests that are left out make failing calls on purpose.
  gpu_test compute-sanitizer --tool memcheck --error-exitcode 1 ./gpu_test --gtest_filter='-Device.*'
  gpu_test compute-sanitizer --tool racecheck --error-exitcode 1 ./gpu_test \
    --gtest_filter='*.OneMeshOfEachKind:Commands.*:LibraryOnGpu.*'
}

(($# > 0)) || set -- tests parity sanitize bench
while (($# > 0)); do
  echo "== $1"
  case $1 in
    tests)
      gpu_test ./gpu_test
      examples
      ;;
    parity) parity ;;
    sanitize) sanitize ;;
    bench)
      python3 -B run.py --tool ./meshgauge --programs "$PWD" --rapidobj "$PWD/rapidobj_load" "${@:2}"
      break
      ;;
    *)
      echo "usage: bundle/run [tests] [parity] [sanitize] [bench [SUITE...]]" >&2
      exit 2
      ;;
  esac
  shift
done
