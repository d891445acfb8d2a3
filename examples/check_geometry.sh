#!/usr/bin/env bash
# Fails if a mesh in data/ has changed. To accept a change, run it again with --update.
set -euo pipefail
meshgauge=${MESHGAUGE:-meshgauge}

"$meshgauge" check data --baseline examples/golden.jsonl --expect 'topology.watertight==true' \
  --format table --junit "${XML_OUTPUT_FILE:-/dev/null}" "$@"
