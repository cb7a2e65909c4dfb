# Only its headers are used. The stable ABI that nanobind needs begins with Python 3.12, so the
# wheel holds a second module for 3.11.
channels:
  - conda-forge
dependencies:
  - python=3.11
