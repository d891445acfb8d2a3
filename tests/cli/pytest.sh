#!/usr/bin/env bash
# Whether the build happens to hold meshgauge-cad must not matter. tests/peers has its tests.
export MESHGAUGE_CAD=
exec python -B -m pytest -q --basetemp="$TEST_TMPDIR/pytest" --junitxml="$XML_OUTPUT_FILE" "$@"
