.PHONY: bench-releases
bench: bench-releases

bench-releases: build ## Loss and time of local releases, beside ARX's recorded figures
	$(PYTHON) bench/releases.py $(PARTS)
