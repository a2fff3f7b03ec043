PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test

demo: .venv/.installed
	mkdir -p runs
	$(BIN)/nonet solve examples/newspaper.jpg -o runs/solved.jpg
	@echo "The solution is drawn in runs/solved.jpg"

test: .venv/.installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.installed-for-tests: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[cluster,dev,train,video]"
	touch $@ .venv/.installed
