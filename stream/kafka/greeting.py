"""Waits for a broker to let us in, before a client is made.

When kafka-python can't connect, it reports a timeout whatever the cause, and leaves its thread and sockets
behind. An outage would in time use up the process's files.
"""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiokafka import errors
from aiokafka.conn import collect_hosts, create_conn

from hearout.models.errors import UnavailableError
from hearout.stream.kafka.brokers import Brokers

_SECURITY = ("security_", "ssl_", "sasl_")


def greet(brokers: Brokers) -> None:
    """Raises `UnavailableError` for a bad certificate or login, and `TimeoutError` if no broker answers."""
    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's may have a loop of its own
            thread.submit(asyncio.run, _any_broker(brokers.client_settings())).result()
    except ssl.SSLCertVerificationError as error:
        cause = error.verify_message.rstrip(".")
        raise UnavailableError(
            f"The certificate of Kafka at {brokers.hosts} is not trusted: {cause}. "
            "Check --kafka-ca, and the names in --kafka."
        ) from error
    except errors.BrokerResponseError as error:
        raise UnavailableError(
            f"Kafka at {brokers.hosts} refused the login ({type(error).__name__}). "
            "Check --kafka-user, --kafka-password and --kafka-mechanism."
        ) from error


async def _any_broker(settings: dict[str, Any]) -> None:
    security = {name: value for name, value in settings.items() if name.startswith(_SECURITY)}
    attempts = [
        _knock(host, port, security) for host, port, _ in collect_hosts(settings["bootstrap_servers"])
    ]
    await next(asyncio.as_completed(attempts, timeout=settings["bootstrap_timeout_ms"] / 1000))


async def _knock(host: str, port: int, security: dict[str, Any]) -> None:
    while True:
        try:
            connection = await create_conn(host, port, **security)
        except (OSError, errors.KafkaError) as error:
            if isinstance(error, ssl.SSLCertVerificationError | errors.BrokerResponseError):
                raise
            await asyncio.sleep(0.25)
        else:
            await connection.close()
            return
