WEKA_JAR := .env-bench/weka-stable-3.6.14.jar

.PHONY: bench-classifiers
bench: bench-classifiers

# CLASSIFIERS picks a part: `unseen`, `million`, `car vote --peers=PART`, `standard --folds=1`.
bench-classifiers: build/build.ninja $(WEKA_JAR) ## The learners, beside Weka, scikit-learn and LightGBM
	@cmake --build build --target bench_classifiers
	.env-bench/bin/python bench/classifiers.py $(CLASSIFIERS)

# The system's Maven comes first, since it knows of any mirror.
$(WEKA_JAR): | .env-bench/installed
	PATH="$$PATH:$(CURDIR)/.env-bench/bin" mvn --batch-mode --quiet dependency:copy \
	  -Dartifact=nz.ac.waikato.cms.weka:weka-stable:3.6.14 -DoutputDirectory=$(@D)
