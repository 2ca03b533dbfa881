"""Follows the store for each receiver. The event log is the queue, so a backlog takes no memory."""

import asyncio
import logging
import random
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

import httpx
from msgspec import Struct, msgpack

from hearout.models.errors import UnavailableError
from hearout.stream import events
from hearout.stream.stores.base import Store, table_of
from hearout.stream.webhooks import announcements
from hearout.stream.webhooks.announcements import Account, Announcement
from hearout.stream.webhooks.reading import read_back
from hearout.stream.webhooks.receivers import TIMEOUT, Failure, Receiver

_log = logging.getLogger(__name__)
_BATCH = 200
_OUTAGES = "webhook outages"


@dataclass(frozen=True)
class Pace:
    """In seconds, but for `refusals`."""

    poll: float = 0.25
    first_wait: float = 1.0
    longest_wait: float = 300.0
    refusals: int = 300
    """Attempts at a message that its receiver refuses, which take about a day."""

    def wait(self, failures: int, asked: float) -> float:
        doubled = self.first_wait * 2 ** min(failures - 1, 32) * random.uniform(1, 1.25)
        return float(min(max(doubled, asked), self.longest_wait))


class _Outage(Struct):
    failures: int = 0
    due: float = 0.0


@dataclass(frozen=True)
class _Work:
    account: Account
    announcements: list[Announcement]
    reached: int
    """The event up to which they cover the conversation."""


class Dispatcher:
    def __init__(
        self, store: Store, receivers: Sequence[Receiver], topics: Collection[str], pace: Pace | None = None
    ) -> None:
        """`topics` are the first words of the types to send. Everything from now on will be announced."""
        named = {each.name: each for each in receivers}
        self._couriers = [_Courier(store, each, topics, pace or Pace()) for each in named.values()]
        with suppress(UnavailableError):  # `run` tries again
            for name in named:
                store.follow(name)

    async def run(self) -> None:
        """Runs until it is cancelled."""
        logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs each address in full
        async with httpx.AsyncClient(timeout=TIMEOUT) as client, asyncio.TaskGroup() as tasks:
            for courier in self._couriers:
                tasks.create_task(courier.run(client))


class _Courier:
    """Serves one receiver, one message at a time, so that it hears of each conversation in order."""

    def __init__(self, store: Store, receiver: Receiver, topics: Collection[str], pace: Pace) -> None:
        self._store, self._receiver, self._topics, self._pace = store, receiver, topics, pace
        self._name, self._holder, self._outage = receiver.name, uuid4().hex, _Outage()

    async def run(self, client: httpx.AsyncClient) -> None:
        try:
            while True:
                try:
                    await self._serve(client)
                except UnavailableError as error:
                    _log.warning("Webhooks are waiting for the store. %s", error)
                except Exception:
                    _log.exception("Webhooks to %s failed, and will be tried again.", self._receiver.url.host)
                await asyncio.sleep(5 * self._pace.first_wait)
        finally:
            with suppress(UnavailableError):  # it then runs out
                await asyncio.to_thread(self._store.claim, self._name, self._holder, 0)

    async def _serve(self, client: httpx.AsyncClient) -> None:
        await asyncio.to_thread(self._store.follow, self._name)
        while True:
            if not await asyncio.to_thread(self._may_post) or await self._round(client) < _BATCH // 2:
                await asyncio.sleep(self._pace.poll)

    def _may_post(self) -> bool:
        """Of the servers that share a store, one at a time serves a receiver, and none while it is down."""
        kept = self._store.records(_OUTAGES).get(self._name)
        self._outage = msgpack.decode(kept, type=_Outage) if kept else _Outage()
        return self._store.claim(self._name, self._holder, 2 * TIMEOUT) and self._outage.due <= time.time()

    async def _round(self, client: httpx.AsyncClient) -> int:
        """Returns how many conversations it brought up to date."""
        reached: dict[str, int] = {}
        for conversation, after in (await asyncio.to_thread(self._store.behind, self._name, _BATCH)).items():
            work = await asyncio.to_thread(self._work, conversation, after)
            if work and await self._deliver(client, conversation, work):
                reached[conversation] = work.reached
            if self._outage.due > time.time():
                break
        if reached:
            await asyncio.to_thread(self._store.advance, self._name, reached)
        return len(reached)

    def _work(self, conversation: str, after: int) -> _Work | None:
        """None when it must wait, as for the next attempt at a message that the receiver refused."""
        kept = self._store.records(table_of(conversation)).get(self._name)
        account = msgpack.decode(kept, type=Account) if kept else Account()
        if account.due > time.time():
            return None
        news = [events.decode(event) for event in self._store.events(conversation, after)]
        reached = news[-1].number if news else after
        if news and isinstance(news[-1], events.Deleted):
            if kept:  # it was written just as the conversation went
                self._store.put(table_of(conversation), self._name, None)
        elif any(announcements.matters(event, account) for event in news) and self._hears(conversation):
            if not (excerpt := read_back(self._store, conversation, news, account)):
                return None
            before = (account.doubted, account.backdrop)
            found = list(announcements.pending(excerpt, news, account))
            if (account.doubted, account.backdrop) != before:
                self._keep(conversation, account)
            wanted = [each for each in found if each.type.partition(".")[0] in self._topics]
            return _Work(account, wanted, reached)
        return _Work(account, [], reached)

    async def _deliver(self, client: httpx.AsyncClient, conversation: str, work: _Work) -> bool:
        """A crash after a post and before its record repeats that one message, under the same id."""
        account = work.account
        for announcement in work.announcements:
            if not await asyncio.to_thread(self._may_post):
                return False
            failure = await self._receiver.post(client, announcement)
            await asyncio.to_thread(self._note_outage, None if failure and failure.refused else failure)
            if failure and not failure.refused:
                return False
            done = not failure or self._gives_up(announcement, account, failure)
            if done:
                announcement.enter(account)
                account.refusals = 0
            await asyncio.to_thread(self._keep, conversation, account)
            if not done:
                return False
        return True

    def _gives_up(self, announcement: Announcement, account: Account, failure: Failure) -> bool:
        account.refusals += 1
        about = (self._receiver.url.host, announcement.type, announcement.id, failure.reason)
        if account.refusals >= self._pace.refusals:
            _log.error("%s keeps refusing the webhook %s %s (%s). It will not be sent again.", *about)
            return True
        account.due = time.time() + self._pace.wait(account.refusals, failure.retry_after)
        _log.warning("%s refused the webhook %s %s (%s). It will be sent again.", *about)
        return False

    def _note_outage(self, failure: Failure | None) -> None:
        """A receiver that is down gets one attempt after each wait, however much is waiting for it."""
        if failure:
            failures = self._outage.failures + 1
            wait = self._pace.wait(failures, failure.retry_after)
            self._outage = _Outage(failures, time.time() + wait)
            host = self._receiver.url.host
            _log.warning(
                "A webhook to %s failed (%s). The next attempt is in %.0f s.", host, failure.reason, wait
            )
            self._store.put(_OUTAGES, self._name, msgpack.encode(self._outage))
        elif self._outage.failures:
            self._outage = _Outage()
            self._store.put(_OUTAGES, self._name, None)

    def _hears(self, conversation: str) -> bool:
        return self._receiver.team in (None, self._store.summaries([conversation])[conversation].team)

    def _keep(self, conversation: str, account: Account) -> None:
        """An account holds the title and people's names, which must not outlive a deletion."""
        if not self._store.summaries([conversation])[conversation].deleted:
            self._store.put(table_of(conversation), self._name, msgpack.encode(account))
