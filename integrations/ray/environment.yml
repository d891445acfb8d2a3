# For ./dev ray and ./dev test-ray.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - pytest=9.1.1
  - pip
  - pip:
      - ray[data]==2.54.0
      - pyarrow==22.0.0
      - pandas==2.3.3
