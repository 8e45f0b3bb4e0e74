PYTHON ?= python3
BIN := .venv/bin
TEXT ?= She gave the whole plan up. A hard decision was finally made. Who spilled the beans?
export TEXT

.PHONY: install run test lint

install: .venv/installed-all

# The package and one pipeline, without torch.
.venv/installed-base: setup.cfg pyproject.toml scripts/install-host
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	scripts/install-host $(BIN)/python en_core_web_sm
	touch $@

.venv/installed-all: .venv/installed-base
	$(BIN)/pip install --quiet --editable ".[transformers,dask,dev]"
	scripts/install-host $(BIN)/python de_core_news_sm
	touch $@

run: .venv/installed-base
	@printf '%s\n' "$$TEXT" | $(BIN)/python -m spacy vmwe tag - --model en_core_web_sm --to text

test: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
