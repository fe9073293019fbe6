PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
AIRFLOW := .venvs/airflow
PACKED := .venvs/packed
SOURCES := pyproject.toml setup.py $(shell find lib/serendip -type f -not -path '*/__pycache__/*')

.PHONY: install ner-model demo lint test test-integration dist airflow chromium
.DELETE_ON_ERROR:
# Both wheels are built in build/.
.NOTPARALLEL:

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# spaCy's entity model is no package of an index. Without it, the tests of geotagging are skipped.
ner-model: install
	-$(BIN)/python -c 'from importlib.util import find_spec; exit(not find_spec("en_core_web_sm"))' || \
	if command -v micromamba; then \
		micromamba create --yes --quiet --no-deps --prefix $(abspath .venvs/ner) -c conda-forge spacy-model-en_core_web_sm && \
		cp -r .venvs/ner/en_core_web_sm* $(VENV)/lib/python*/site-packages/; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi

demo: install
	$(BIN)/serendip demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint ner-model
	$(BIN)/pytest

test-integration: ner-model dist airflow chromium
	$(BIN)/pytest -m integration tests/integration

dist: dist/serendip.zip dist/environment.tar.gz

# A pure-Python wheel can be imported as it is, but --py-files and Numba's cache go by the suffix.
dist/serendip.zip: $(SOURCES) | $(INSTALLED)
	rm -rf build/lib dist/*.whl dist/without-spark
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .
	SERENDIP_WITHOUT_SPARK=1 $(BIN)/pip wheel --quiet --no-deps --wheel-dir dist/without-spark .
	cp dist/*.whl $@

# The cluster brings its own pyspark.
dist/environment.tar.gz: dist/serendip.zip
	$(PYTHON) -m venv --without-pip $(PACKED)
	$(BIN)/pip --python $(PACKED) uninstall --quiet --quiet --yes serendip
	$(BIN)/pip --python $(PACKED) install --quiet --no-compile dist/without-spark/*.whl
	tar -C $(PACKED) --use-compress-program 'gzip -1' -cf $@ .

# The report is tested in a browser. Where there is none, this installs Debian's, which needs root.
chromium:
	command -v chromium || (apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium)

airflow: $(AIRFLOW)/.installed

# Airflow's Spark provider installs another pyspark, so it cannot share Serendip's environment.
$(AIRFLOW)/.installed: conf/airflow/requirements.txt
	$(PYTHON) -m venv $(AIRFLOW)
	$(AIRFLOW)/bin/pip install --quiet --no-compile --requirement $<
	$(AIRFLOW)/bin/pip install --quiet --no-deps --editable .
	touch $@
