# The same book through conda, with graph-tool:
#   conda env create -f environment.yml && conda activate crawlbook && crawlbook build
name: crawlbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - graph-tool
  # Compiled libraries come from conda, so that they match graph-tool's build.
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy
  - pandas>=2.2
  - pyarrow>=17
  - scipy>=1.13
  - pip
  - pip:
      - --editable .
