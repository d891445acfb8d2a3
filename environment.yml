# The compiler, Bazel and every library. ./dev installs this into the user's cache folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
  - openjdk=21.0.10
  - gxx_linux-64=14.4.0
  - sysroot_linux-64=2.28
  - binutils=2.46.1
  - cuda-version=13.0
  - cuda-nvcc=13.0.88
  - cuda-cudart-static=13.0.96
  - cuda-cccl=13.0.85
  - bzip2=1.0.8
  - cli11=2.7.2
  - dlpack=1.3
  - draco=1.5.7
  - expat=2.8.5
  - fast_float=8.1.0
  - fmt=12.2.0
  - isa-l=2.29.0 # The last with a static library.
  - libarchive=3.8.9 # Only its tar reader is linked.
  - libjpeg-turbo=3.1.4.1 # The last with a static library.
  - liblzma-static=5.8.3
  - libpng=1.6.59
  - libtinyobjloader=2.0.0rc13
  - nlohmann_json=3.12.0
  - utfcpp=4.09
  - zlib=1.3.2 # For libpng.
  - zstd-static=1.5.7
  # Tests and benchmarks only.
  - gtest=1.18.0
  - meshoptimizer=1.0.1
  - python=3.12.15 # Its headers also serve the Python module.
  - pytest=9.1.1
  - jsonschema=4.26.0
