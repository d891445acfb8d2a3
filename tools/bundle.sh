#!/usr/bin/env bash
# Copies what ./dev bundle has built into bundle/, which runs on a GPU host that has no toolchain.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -rf bundle
mkdir -p bundle/{lib,tests}
cp bazel-bin/cli/meshgauge bazel-bin/tests/gpu_test bazel-bin/tools/bench/{empty,kernels,make_torus,tinyobj_area} bundle/
cp -L "$MESHGAUGE_TOOLCHAIN"/lib/{libgtest.so.1.*,libgtest_main.so.1.*,libstdc++.so.6,libgcc_s.so.1} bundle/lib/
cp bazel-bin/examples/device_buffers bundle/
cp -rL bazel-bin/integrations/python/site bundle/
rm -f bundle/site/meshgauge/*.params
chmod -R u+w bundle
find bundle -type f -not -name '*.py*' -not -name py.typed -exec strip {} +
cp -r tests/cases tests/data tests/reported tests/solids bundle/tests/
cp -r tests/python bundle/tests/
cp -r data examples bundle/
cp tools/bench/*.py bundle/
cp tests/gpu_host.sh bundle/run
echo "bundle/ is ready: copy it to the GPU host, and run bundle/run there" >&2
