# Other mesh libraries for ./dev bench peers, and what draws the chart.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - assimp=6.0.5
  - cgal-cpp=6.2.1
  - igl=2.6.1
  - isa-l=2.31.1
  - matplotlib-base=3.11.2
  - meshoptimizer=1.0.1
  - networkx=3.7
  - numpy=2.5.4
  - pillow=12.3.0
  - pycollada=0.9.3
  - scipy=1.18.1
  - trimesh=5.1.1
  # Open3D loads these.
  - libegl=1.7.0
  - libgl=1.7.0
  - libidn2=2.3.8
  - libusb=1.0.30
  - pip=26.2.1
  - pip:
      - cascadio==0.1.1
      - coacd==1.0.14
      - embreex==4.4.0.post1
      - lib3mf==2.5.0
      - manifold3d==4.0.0
      - open3d-cpu==0.20.0
      - pymeshfix==0.18.1
      - pymeshlab==2025.7.post1
      - rapidobj==0.1.5
