import os
import sys
from typing import NamedTuple

import pytest

from hearout.cli.app import main
from hearout.stream.kafka.brokers import Brokers
from tests.services import Kafka, Redis, fresh_prefix


class Result(NamedTuple):
    failed: bool
    said: str


@pytest.fixture
def hearout(monkeypatch, capsys):
    """Runs a command in this process."""
    for name in [name for name in os.environ if name.startswith("HEAROUT_")]:
        monkeypatch.delenv(name)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hearout", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        code = ended.value.code
        return Result(bool(code), "".join(capsys.readouterr()) + (code if isinstance(code, str) else ""))

    return run


@pytest.fixture(scope="package")
def kafka(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka"), {"log.flush.interval.messages": 1}) as running:
        yield running


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path, "--maxmemory", "200mb") as running:
        yield running


@pytest.fixture
def brokers(kafka):
    return Brokers(kafka.hosts, fresh_prefix(), partitions=2)


@pytest.fixture
def at_kafka(brokers):
    return ["--kafka", brokers.hosts, "--kafka-prefix", brokers.prefix]


@pytest.fixture
def at_cluster(at_kafka, redis):
    return [*at_kafka, "--redis", redis.url]
