#!/usr/bin/env bash
# build_rapidobj.sh PYTHON OUTPUT: builds a program that loads an OBJ with rapidobj and does nothing else. The Python
# binding also copies the faces on one thread, so it understates the library. Its source package has the header.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
version=$("$1" -c 'from importlib.metadata import version; print(version("rapidobj"))')
"$1" -m pip download --quiet --no-deps --no-binary rapidobj --dest "$scratch" "rapidobj==$version"
tar -xzf "$scratch"/rapidobj-*.tar.gz --strip-components=1 -C "$scratch"
x86_64-conda-linux-gnu-g++ -std=c++17 -O3 -DNDEBUG -pthread -static-libstdc++ -static-libgcc -I"$scratch/src" -o "$2" -xc++ - <<'END'
#include "rapidobj.hpp"
int main(int, char** argv) {
  const rapidobj::Result result = rapidobj::ParseFile(argv[1]);
  std::_Exit(result.error ? 2 : 0);
}
END
