"""Where Kafka is, how to log in, and what hearout's topics are called."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kafka.errors import KafkaError

from hearout.models.errors import InputError, UnavailableError

TIMEOUT = 10.0
"""Seconds that Kafka has to answer."""


@dataclass(frozen=True)
class Login:
    mechanism: str
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Brokers:
    hosts: str
    prefix: str = "hearout"
    partitions: int = 12
    tls: ssl.SSLContext | None = None
    login: Login | None = None

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:\d{1,5})?", host) for host in self.servers):
            raise InputError("--kafka is not a list of brokers. Write it like HOST:9092,HOST:9092.")
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", self.prefix):
            raise InputError("--kafka-prefix may hold only letters, digits, dots, dashes and underscores.")

    @property
    def servers(self) -> list[str]:
        return [host.strip() for host in self.hosts.split(",")]

    @property
    def utterances(self) -> str:
        return f"{self.prefix}.utterances"

    @property
    def events(self) -> str:
        return f"{self.prefix}.events"

    @property
    def dead_letters(self) -> str:
        return f"{self.prefix}.dead-letters"

    @property
    def group(self) -> str:
        """The workers' consumer group."""
        return f"{self.prefix}-workers"

    def client_settings(self) -> dict[str, Any]:
        """What every kafka-python client takes."""
        protocol = "SSL" if self.tls else "PLAINTEXT"
        settings = {
            "bootstrap_servers": self.servers,
            "security_protocol": f"SASL_{protocol}" if self.login else protocol,
            "ssl_context": self.tls,
            "bootstrap_timeout_ms": int(TIMEOUT * 1000),
            "reconnect_backoff_max_ms": 1000,
        }
        if self.login:
            settings["sasl_mechanism"] = self.login.mechanism
            settings["sasl_plain_username"] = self.login.user
            settings["sasl_plain_password"] = self.login.password
        return settings

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns kafka-python's errors into ours."""
        try:
            yield
        except (KafkaError, OSError) as error:
            raise UnavailableError(
                f"Kafka at {self.hosts} can't be used ({type(error).__name__}). "
                "Check that it is running, and the --kafka options for TLS and the login."
            ) from error


def tls_context(authority: Path | None, certificate: Path | None) -> ssl.SSLContext:
    """Checks the broker's certificate and its name."""
    try:
        context = ssl.create_default_context(cafile=authority)
        if certificate:
            context.load_cert_chain(certificate)
    except OSError as error:
        raise InputError(
            f"Can't read --kafka-ca or --kafka-certificate: {error}. "
            "Each must be PEM, and the certificate's file must hold its key too."
        ) from error
    return context
