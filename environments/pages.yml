# What drives a browser through the reports. `make test-pages` adds Playwright, from PyPI.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pytest
