PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin

.PHONY: install demo test lint bench

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ara needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH) --editable '.[dev]'
	@touch $@

# Refuted (3) and inconclusive (4) are verdicts, not failures of the demo.
demo: install
	@$(BIN)/ara init >/dev/null
	@$(BIN)/ara run S3-STONE1-C05; code=$$?; case $$code in 0|3|4) ;; *) exit $$code;; esac
	@$(BIN)/ara status
	@echo; echo "To put ara on your path:  source $(BIN)/activate"

test: install
	$(BIN)/pytest -q -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	@touch $@

bench: install .venv-peers/installed
	$(BIN)/python benchmarks/training.py
	$(BIN)/python benchmarks/corpus.py
	$(BIN)/python benchmarks/cli.py
	$(BIN)/python benchmarks/release.py
	$(BIN)/python benchmarks/watching.py
