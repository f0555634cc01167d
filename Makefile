PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test lint

run: .venv/ready
	@.venv/bin/consensum run
	@echo "## A summary by coverage, of a synthetic item"; echo
	@.venv/bin/consensum summarize sample/test.jsonl --item "Farro Reed" --ontology sample/ontology.csv
	@echo; echo "## Summaries by the trained model"; echo
	@head -n 3 work/summaries/condense-abstract.jsonl
	@echo; echo "To open MLflow: .venv/bin/consensum ui"

test: lint
	.venv/bin/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/lint-imports --no-cache
	.venv/bin/mypy

.venv/ready: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	test -x .venv/bin/uv || .venv/bin/python -m pip install --quiet uv
	.venv/bin/uv pip install --quiet --python .venv/bin/python --compile-bytecode -c constraints.txt -e '.[dev]'
	.venv/bin/python -m compileall -q src
	.venv/bin/consensum prepare
	touch $@
