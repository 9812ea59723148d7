PYTHON ?= python3
CORES ?= all
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --python-version 3.11 --no-header --no-annotate
# ANTs and SAMSEG need older NumPy and SciPy than the rest, so the raw route has its own environment and pins.
RAW := .venv-imaging

.PHONY: run imaging test test-long test-raw test-cluster lint format pins schema

run: $(VENV)/base
	@$(BIN)/python -m viewalign.orchestration.demo
	@$(BIN)/viewalign run config.yaml --cores $(CORES)

imaging: $(RAW)/ready

# In their own order, the long workflow tests start early, and short ones fill the end.
test: $(VENV)/dev
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-long: $(VENV)/dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/long

# All but the first show that the rest of a study works with this environment's older NumPy.
test-raw: $(RAW)/ready
	$(RAW)/bin/pytest tests/raw_images tests/end_to_end/test_prediction.py tests/spectral/test_analysis.py tests/released

# Needs root, Debian's slurm-wlm, munge and iproute2, and conda on the PATH.
test-cluster: $(VENV)/dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/cluster

example-raw_images: $(RAW)/ready
	$(RAW)/bin/python examples/raw_images/prepare.py
	$(RAW)/bin/viewalign run examples/raw_images/config.yaml --cores $(CORES)

benchmark-raw_images benchmark-t1_anatomy: benchmark-%: $(RAW)/ready
	$(RAW)/bin/python benchmarks/$*.py $(ARGS)

# For instance `make example-ad_csf`, for the folder examples/ad_csf.
example-%: $(VENV)/examples
	$(BIN)/python examples/$*/prepare.py
	$(BIN)/viewalign run examples/$*/config.yaml --cores $(CORES)

# For instance `make benchmark-sparse_codes`, for benchmarks/sparse_codes.py.
benchmark-%: $(VENV)/benchmarks
	$(BIN)/python benchmarks/$*.py $(ARGS)

lint: $(VENV)/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	PATH="$(abspath $(BIN)):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

format: $(VENV)/dev
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	PATH="$(abspath $(BIN)):$$PATH" snakefmt Snakefile workflow

pins: $(VENV)/dev
	$(PIN) --universal --extra benchmarks --extra dev --extra examples --extra slurm --output-file constraints.txt
	$(PIN) --extra imaging --output-file constraints-imaging.txt

schema: $(VENV)/base
	$(BIN)/python docs/schema_pages.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(RAW)/ready: pyproject.toml constraints-imaging.txt
	$(PYTHON) -m venv $(RAW)
	$(RAW)/bin/python -m pip install --quiet --constraint constraints-imaging.txt --editable '.[imaging]' pytest
	touch $@

$(VENV)/base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/examples $(VENV)/benchmarks: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$(@F)]'
	touch $@

$(VENV)/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[dev,examples,slurm]'
	touch $@
