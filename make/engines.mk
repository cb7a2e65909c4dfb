# Exported models and plans, run in PostgreSQL, DuckDB, SQLite, Spark, JPMML and SWI-Prolog.

.PHONY: test-engines

ENGINES := $(CURDIR)/.env-engines
ENGINES_PYTHON := PATH=$(ENGINES)/bin:$$PATH JAVA_HOME=$(ENGINES)/lib/jvm $(ENGINES)/bin/python

test-engines: build .env-engines/jpmml-installed ## Exports, in the real engines
	ROUGHCUT_ENGINES=1 $(ENGINES_PYTHON) -m pytest -q tests/engines

# JPMML's makers publish it on PyPI only. Of its three bridges to Java, the environment has JPype.
.env-engines/jpmml-installed: .env-engines/installed
	$(ENGINES)/bin/python -m pip install --quiet --no-deps jpmml-evaluator==0.16.0
	@touch $@
