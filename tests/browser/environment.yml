# For ./dev test-page. The browser itself is the system's Chromium.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.15
  - pytest=9.1.1
  - pip
  - pip:
      - playwright==1.55.0
