#!/usr/bin/env bash
# run.sh FUZZER FOLDER [SECONDS] [FORMAT...]: fuzzes each parser in turn. The corpus and any finding stay in FOLDER.
# The format "any" leaves the choice to the content, and so covers detection, decompression and archives.
set -euo pipefail
fuzzer=$1 folder=$2 seconds=${3:-300}
formats=("${@:4}")
((${#formats[@]} > 0)) || formats=(obj stl ply off gltf 3mf collada fbx urdf points any)
tests=$(dirname "$0")/..

for format in "${formats[@]}"; do
  mkdir -p "$folder/$format"
  case $format in
    any) pattern='*' ;;
    gltf) pattern='*.gl*' ;;
    points) pattern='points.*' ;;
    collada) pattern='*.dae' ;;
    3mf) pattern='*.parts' ;; # See fuzzer.cc.
    obj) pattern='*.[om][bt][jl]' ;; # With material libraries.
    *) pattern="*.$format" ;;
  esac
  find "$tests/cases" "$tests/data" "$tests/reported" "$tests/releases" "$tests/fuzz/seeds" -type f -name "$pattern" ! -name '*.json*' -exec cp {} "$folder/$format" \;
  echo "== $format"
  # A refused allocation is an error that the readers report, not a finding.
  if ! MESHGAUGE_FUZZ_FORMAT=$format ASAN_OPTIONS=allocator_may_return_null=1 "$fuzzer" "$folder/$format" \
    -max_total_time="$seconds" -max_len=8192 -timeout=20 -rss_limit_mb=4096 -malloc_limit_mb=1000000 \
    -artifact_prefix="$folder/$format-" >"$folder/$format.log" 2>&1; then
    tail -n 60 "$folder/$format.log"
    exit 1
  fi
  tail -n 1 "$folder/$format.log"
done
