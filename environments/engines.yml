# The engines that exported models and plans are tested in. `make test-engines` installs them.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pytest
  - pandas=2
  - pyarrow
  - pyspark=4
  - openjdk=21
  - postgresql
  - psycopg
  - python-duckdb
  - swi-prolog
  - jpype1
