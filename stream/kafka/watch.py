"""Keeps an eye on Kafka and Redis, so that asking about health never waits for either."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from time import monotonic

from hearout.models.errors import UnavailableError
from hearout.stream import telemetry
from hearout.stream.hub import Health
from hearout.stream.kafka import group, topics
from hearout.stream.kafka.brokers import TIMEOUT, Brokers
from hearout.stream.stores.redis import RedisStore

_INTERVAL = 1.0

_log = logging.getLogger(__name__)


class Watch:
    def __init__(self, brokers: Brokers, store: RedisStore) -> None:
        self._brokers, self._store = brokers, store
        self._names = {"kafka": f"Kafka at {brokers.hosts}", "redis": store.place}
        self._problems: dict[str, str | None] = {}
        self._heard: dict[str, float] = {}
        self._lag = 0
        self._stopped = Event()
        self.informed = Event()
        """Set once both have been tried."""

    @contextmanager
    def running(self) -> Iterator[None]:
        for risk in self._store.risks():
            _log.warning(risk)
        for name, watch in (("kafka", self._watch_kafka), ("redis", self._watch_redis)):
            Thread(target=self._persist, args=(name, watch), name=f"watch-{name}", daemon=True).start()
        try:
            yield
        finally:
            self._stopped.set()

    def health(self) -> Health:
        problems = [
            self._problems.get(name) or f"{place} is not answering."
            for name, place in self._names.items()
            if name not in self._heard or self._problems[name] or monotonic() - self._heard[name] > TIMEOUT
        ]
        return Health(problems, self._lag)

    def _watch_kafka(self) -> None:
        with topics.administering(self._brokers) as admin:
            topics.create(admin, self._brokers)
            while not self._stopped.is_set():
                with suppress(*group.SETTLING):
                    self._lag = topics.lag(admin, self._brokers)
                telemetry.LAG.set(self._lag)
                self._report("kafka", None)

    def _watch_redis(self) -> None:
        self._store.check()
        self._report("redis", None)

    def _persist(self, name: str, watch: Callable[[], None]) -> None:
        while not self._stopped.is_set():
            try:
                watch()
            except UnavailableError as error:
                self._report(name, str(error))
            except Exception:  # a watch that died would leave the process unready for good
                _log.exception("A check failed")
                self._report(name, f"{self._names[name]} could not be checked. The log says why.")

    def _report(self, name: str, problem: str | None) -> None:
        """Records how a check went, and waits for the next."""
        if problem != self._problems.get(name) and not self._stopped.is_set():
            _log.log(logging.ERROR if problem else logging.INFO, problem or f"{self._names[name]} is back.")
        self._problems[name], self._heard[name] = problem, monotonic()
        if len(self._heard) == len(self._names):
            self.informed.set()
        self._stopped.wait(_INTERVAL)
