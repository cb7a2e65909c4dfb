PREFIX ?= $(HOME)/.local

# With the flags of build/, a wheel's objects come from the compiler cache.
SHARE_OBJECTS := CMAKE_ARGS=-DROUGHCUT_STRICT=ON

.PHONY: install package test-install bench-python

install: build ## The program, the C++ library and its CMake package, under PREFIX
	cmake --install build --prefix "$(PREFIX)"

package: .env/installed .env-python311/installed ## A wheel with the module and the program, in dist/
	rm -f dist/roughcut-*.whl
	$(SHARE_OBJECTS) $(PYTHON) -m pip wheel --no-build-isolation --no-deps --wheel-dir dist .

test-install: build package ## Try the wheel, pip install from git, and find_package elsewhere
	$(SHARE_OBJECTS) $(PYTHON) -m pytest -q --durations=3 tests/install

bench: bench-python

bench-python: build/build.ninja .env-bench/installed ## Python calls, beside the engine and mlxtend
	@cmake --build build --target roughcut_python
	PYTHONPATH=build/python $(PYTHON) bench/python_calls.py large small
	PYTHONPATH=build/python .env-bench/bin/python bench/python_calls.py mlxtend
