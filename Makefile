PYTHON ?= python3
BIN := .venv/bin

# The git and Node examples run only where those programs are installed.
EXAMPLES := wordcount formatter deploy python-executor \
	$(if $(shell command -v git),git) $(if $(shell command -v node),node-executor)

.PHONY: examples test lint docs dist bench

examples: .venv/installed
	$(BIN)/casefile run $(addprefix examples/,$(EXAMPLES))

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed vscode-extension/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd vscode-extension && npm run lint && npm run typecheck

docs: .venv/installed
	$(BIN)/python -m scripts.generate_docs

dist: .venv/installed vscode-extension/node_modules
	$(BIN)/python -m build
	cd vscode-extension && npm run package

bench: .venv/installed
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

vscode-extension/node_modules: vscode-extension/package-lock.json
	cd vscode-extension && npm ci
	touch $@
