PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-floors lint docs bench

demo: $(VENV)/.has-tsvista
	$(BIN)/tsvista features examples/sensors.csv
	$(BIN)/tsvista reproduce mhvg --quick -o demo

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# The tests, with each dependency at the oldest version that pyproject.toml allows.
test-floors: $(VENV)/.has-tsvista
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)-floors
	$(BIN)/uv pip install --quiet --python $(VENV)-floors --resolution lowest-direct \
		--editable ".[graphs,dask,devices]" --group test
	$(VENV)-floors/bin/python -m pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The site, in site/. A warning, such as of a broken link or a page that no list names, is an error.
docs: $(VENV)/.has-docs
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --doctree-dir $(VENV)/doctrees docs site

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(VENV)/.has-tsvista: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

$(VENV)/.has-%: $(VENV)/.has-tsvista
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[graphs,dask,devices]" --group $*
	touch $@
