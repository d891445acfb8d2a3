# Other mesh libraries, for ./dev test-peers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - igl=2.6.1
  - jsonschema=4.26.0
  - numpy=2.5.4
  - pytest=9.1.1
  - scipy=1.18.1
  - trimesh=5.1.1
