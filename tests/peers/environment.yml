# Other mesh and array libraries, for ./dev test-peers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - assimp=6.0.5
  - igl=2.6.1
  - jsonschema=4.26.0
  - lxml=6.1.3
  - networkx=3.7
  - numpy=2.5.4
  - pillow=12.3.0
  - pytest=9.1.1
  - pytorch=2.13.0=cpu_generic*
  - scipy=1.18.1
  - trimesh=5.1.1
  - pip=26.2.1
  - pip:
      - lib3mf==2.5.0
      - manifold3d==4.0.0
      - mujoco==4.2.0
