PYTHON ?= python3
DATA ?= ../shared/data
PAGES ?= ../shared/pages
PORT ?= 8000
BIN := .venv/bin
# requirements.txt is used as constraints: it pins the versions, and the extras choose the packages.
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt --editable

.PHONY: install demo test lint bench bench-quality bench-speed refit

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "IICON needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) .
	@touch $@

.venv/installed-all: .venv/installed
	$(PIP_INSTALL) ".[train,test]"
	@touch $@

demo: .venv/installed
	@$(BIN)/iicon demo --port $(PORT)

# One more process than a small machine has cores, as many tests wait for servers.
test: .venv/installed-all
	$(BIN)/pytest --numprocesses 3 --dist worksteal
	TEST_ON_POSTGRESQL=1 $(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/installed-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: bench-quality bench-speed

bench-quality: .venv/installed
	$(BIN)/python -m benchmarks.quality $(DATA)
	$(BIN)/python -m benchmarks.pages $(PAGES)

bench-speed: .venv/installed-all .venv-peers/installed
	$(BIN)/python -m benchmarks.speed $(DATA) $(PAGES) .venv-peers/bin/python $(OPTIONS)

.venv-peers/installed: benchmarks/speed/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	@touch $@

refit: .venv/installed
	$(BIN)/iicon train blend --output ranking/coefficients \
		$(addprefix $(DATA)/,nyt-2014.jsonl nyt-2015.jsonl c3.jsonl globe.jsonl yahoo.jsonl)
	$(BIN)/iicon train screening --output ranking/coefficients \
		$(addprefix $(DATA)/,nyt-2014.jsonl nyt-2015.jsonl c3.jsonl spam.jsonl)
	$(BIN)/iicon train related --output ranking/coefficients $(DATA)/nyt-2014.jsonl
