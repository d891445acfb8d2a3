#!/usr/bin/env bash
# Stands for meshgauge-cad under ./dev run, so that it is built only when a file first needs it.
exec "$(dirname "$0")/../../dev" run-cad
