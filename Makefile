PYTHON ?= python3
BIN := .venv/bin
DEMO := --sandbox --db out/demo.db

.PHONY: demo test bench

# The job's own output would go beside the job file, so it is run without one.
demo: .venv/has-nightcrawl
	sed 's/^outputs:.*/name: demo/' jobs/demo.yaml | $(BIN)/nightcrawl run - --new $(DEMO)
	$(BIN)/nightcrawl export demo -o out/demo.xlsx $(DEMO)
	$(BIN)/nightcrawl export demo -o out/demo.csv $(DEMO)
	$(BIN)/nightcrawl export demo -o out/demo.parquet $(DEMO)
	$(BIN)/nightcrawl report demo -o out/demo.html $(DEMO)
	@echo
	@echo "Open the sheet, out/demo.xlsx, or the report, out/demo.html."
	@echo "For a job of your own, run 'source .venv/bin/activate' and follow docs/tutorial.md."

test: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# For example: make bench MEASURES="cpu limits"
bench: .venv/has-bench
	$(BIN)/python benchmarks/run.py $(MEASURES)

# pip comes last, so a venv that failed half-way is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Nightcrawl needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-nightcrawl: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-test .venv/has-bench: .venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
