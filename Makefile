# Needs only Python 3 and make. Everything else is installed under .env/ on first use.

ENV := $(CURDIR)/.env
export PATH := $(ENV)/bin:$(PATH)
export CCACHE_DIR ?= $(CURDIR)/.cache/ccache
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := true

CONFIGURE := cmake -G Ninja --log-level=WARNING --toolchain $(CURDIR)/cmake/environment.cmake
PYTHON := $(ENV)/bin/python

.PHONY: build test test-cpp test-python demo lint format reference help bench clean

build: build/build.ninja ## The optimized program, at build/bin/roughcut
	@cmake --build build --target roughcut_cli

test: test-cpp test-python ## Unit, property and end-to-end tests

test-cpp: build/build.ninja
	@cmake --build build
	ctest --test-dir build --output-on-failure --parallel

test-python: build/build.ninja
	@cmake --build build
	$(PYTHON) -m pytest -q

demo: build ## Both stories, on small tables
	@$(PYTHON) examples/demo.py

lint: build/build.ninja ## clang-format, clang-tidy, ruff and mypy
	$(PYTHON) tools/lint.py

format: .env/installed ## Rewrite the sources in the project's style
	$(PYTHON) tools/lint.py --format

reference: build ## Write docs/commands.md from the program's help
	$(PYTHON) tools/command_reference.py build/bin/roughcut > docs/commands.md

help: ## This list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 20

clean:
	rm -rf build build-wheel dist

build/build.ninja: | .env/installed
	$(CONFIGURE) -S . -B build -DCMAKE_BUILD_TYPE=Release -DROUGHCUT_DEVELOPER=ON

.env/installed: environment.yml
	python3 tools/make_env.py $< $(@D)
	@touch $@

# Further environments, for the checks that `make test` leaves out.
.env-%/installed: environments/%.yml
	python3 tools/make_env.py $< $(@D)
	@touch $@

bench: ## Every benchmark, beside its peers

include $(wildcard make/*.mk)
