#!/usr/bin/env bash
exec python -B -m pytest -q --basetemp="$TEST_TMPDIR/pytest" --junitxml="$XML_OUTPUT_FILE" "$@"
