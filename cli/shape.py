"""The options that choose a shape: embedded, or a cluster on Kafka and Redis."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from hearout.cli.options import option
from hearout.models.errors import InputError
from hearout.stream.conversation.settings import Settings

if TYPE_CHECKING:
    from hearout.models.predictor import Predictor
    from hearout.stream.hub import Hub
    from hearout.stream.kafka.brokers import Brokers
    from hearout.stream.kafka.producer import Producer
    from hearout.stream.stores.base import Store
    from hearout.stream.stores.redis import RedisStore

_cluster = functools.partial(option, rich_help_panel="Kafka and Redis")
_file = functools.partial(_cluster, exists=True, dir_okay=False)


class Mechanism(StrEnum):
    plain = "PLAIN"
    scram_256 = "SCRAM-SHA-256"
    scram_512 = "SCRAM-SHA-512"


@dataclass(frozen=True, repr=False)
class KafkaOptions:
    kafka: Annotated[str | None, _cluster("--kafka", "Kafka brokers, as HOST:PORT,HOST:PORT.")] = None
    kafka_prefix: Annotated[str, _cluster("--kafka-prefix", "Begins the names of the topics.")] = "hearout"
    kafka_partitions: Annotated[
        int, _cluster("--kafka-partitions", "Partitions of a new topic: the most workers it can use.", min=1)
    ] = 12
    kafka_tls: Annotated[bool, _cluster("--kafka-tls", "Use TLS, trusting the system's authorities.")] = False
    kafka_ca: Annotated[Path | None, _file("--kafka-ca", "Use TLS, trusting this authority (PEM).")] = None
    kafka_certificate: Annotated[
        Path | None, _file("--kafka-certificate", "Use TLS, with this client certificate and key (PEM).")
    ] = None
    kafka_user: Annotated[str | None, _cluster("--kafka-user", "The SASL user.")] = None
    kafka_password: Annotated[
        str | None, _cluster("--kafka-password", "The SASL password. Prefer the variable.")
    ] = None
    kafka_mechanism: Annotated[Mechanism, _cluster("--kafka-mechanism", "The SASL mechanism.")] = (
        Mechanism.plain
    )
    allow_clear_text: Annotated[
        bool, _cluster("--allow-clear-text", "Let Kafka and Redis passwords travel without TLS.")
    ] = False

    def brokers(self) -> "Brokers":
        from hearout.stream.kafka.brokers import Brokers, Login, tls_context

        if not self.kafka:
            raise InputError("This needs Kafka. Name its brokers with --kafka HOST:PORT.")
        if bool(self.kafka_user) != bool(self.kafka_password):
            raise InputError("--kafka-user and --kafka-password go together. Give both or neither.")
        secured = self.kafka_tls or self.kafka_ca or self.kafka_certificate
        # Loopback is no exception: the first broker names the others, and they may be anywhere.
        if self.kafka_user and not secured and not self.allow_clear_text:
            raise InputError(
                "The Kafka password would travel in clear text. "
                "Add --kafka-tls or --kafka-ca, or on a network that you trust, --allow-clear-text."
            )
        return Brokers(
            self.kafka,
            self.kafka_prefix,
            self.kafka_partitions,
            tls_context(self.kafka_ca, self.kafka_certificate) if secured else None,
            Login(self.kafka_mechanism.value, self.kafka_user, self.kafka_password)
            if self.kafka_user and self.kafka_password
            else None,
        )

    def producer(self) -> "Producer":
        from hearout.stream.kafka.producer import Producer

        return Producer(self.brokers())


@dataclass(frozen=True, repr=False)
class ClusterOptions(KafkaOptions):
    redis: Annotated[
        str | None, _cluster("--redis", "Redis, as redis://HOST:PORT or rediss://:PASSWORD@HOST:PORT.")
    ] = None

    def redis_store(self) -> "RedisStore":
        from hearout.stream.stores.redis import RedisStore

        if not self.redis:
            raise InputError("This needs Redis. Name it with --redis redis://HOST:PORT.")
        return RedisStore(self.redis, self.allow_clear_text)


@dataclass(frozen=True, repr=False)
class ShapeOptions(ClusterOptions):
    data: Annotated[
        Path | None,
        option("--data", "Where conversations are kept, without Redis.", show_default="your data folder"),
    ] = None

    def folder(self) -> Path:
        from platformdirs import user_data_path

        return self.data or user_data_path("hearout", appauthor=False)

    def store(self) -> "Store":
        from hearout.stream.stores.sqlite import SqliteStore

        return self.redis_store() if self.redis or self.kafka else SqliteStore(self.folder())

    def hub(self, predictor: Callable[[], "Predictor"], settings: Settings) -> "Hub":
        """In a cluster the workers run the model, so `predictor` is not called."""
        if self.kafka or self.redis:
            from hearout.stream.kafka.hub import ClusterHub

            return ClusterHub(self.brokers(), self.redis_store())

        from hearout.stream.embedded import EmbeddedHub
        from hearout.stream.engine import Engine

        store = self.store()
        return EmbeddedHub(store, Engine(predictor(), store, settings))
