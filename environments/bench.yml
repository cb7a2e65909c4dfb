# The peers that `make bench` times. `make` installs them under .env-bench/.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - setuptools
  - c-compiler
  - lightgbm=4.7
  - scikit-learn
  - pandas
  - pyarrow
  - mlxtend
  - openjdk=17
  - maven
