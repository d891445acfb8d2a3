# OpenCASCADE, for the program that reads STEP and IGES. ./dev installs it when that is first needed.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - occt=8.0.0=*novtk*
  - libstdcxx=15.2.0
