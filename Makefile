PYTHON ?= python3
BIN := .venv/bin
ROOMS := cli dashboard models stream

.PHONY: demo test lint kafka bench

demo: .venv/.base
	$(BIN)/hearout demo

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .cache/source/hearout
	for room in $(ROOMS); do ln -sfn ../../../$$room .cache/source/hearout/$$room; done
	$(BIN)/mypy
	PYTHONPATH=.cache/source $(BIN)/lint-imports --no-cache

# The Apache Kafka broker that tests and benchmarks start. It needs Maven and Java 17.
kafka: .cache/kafka/.fetched

.cache/kafka/.fetched: tests/kafka-broker/pom.xml
	mvn -q -B -f $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/.cache/kafka
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[train,dev]'
	touch $@
