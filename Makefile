PYTHON ?= python3
BIN := .venv/bin
ROOMS := cli dashboard models stream
DATA ?= data/train

.PHONY: demo test lint kafka soak bench

demo: .venv/.base
	$(BIN)/hearout demo

test: .venv/.dev
	$(BIN)/pytest -n 3 --dist loadfile

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .cache/source/hearout
	for room in $(ROOMS); do ln -sfn ../../../$$room .cache/source/hearout/$$room; done
	$(BIN)/mypy
	PYTHONPATH=.cache/source $(BIN)/lint-imports --no-cache
	npm run lint

soak: .venv/.dev kafka
	$(BIN)/pytest -s tests/faults/soak.py

bench: .venv/.dev kafka
	$(BIN)/python -m benchmarks.speed $(DATA)

# The Apache Kafka broker that tests and benchmarks start. It needs Maven and Java 17.
kafka: .cache/kafka/.fetched

.cache/kafka/.fetched: tests/kafka-broker/pom.xml
	mvn -q -B -f $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/.cache/kafka
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --no-compile -e '.[papers,dev]'
	touch $@
