"""Feeds' messages on their way to the inbox. Memory lives in the store, so a restart loses no place."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from uuid import uuid4
from weakref import WeakValueDictionary

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.feeds import memory
from hearout.stream.feeds.readings import Reading
from hearout.stream.feeds.timeline import Timeline, standing
from hearout.stream.messages import MAX_NAME, Message, Retract, Utterance
from hearout.stream.stores.base import Store, table_of

Submit = Callable[[Sequence[Message]], Awaitable[None]]

_LEASE_SECONDS = 10
_RECENT_BYTES = 8 * 2**20
_MESSAGE_BYTES = 500


@dataclass(frozen=True)
class Source:
    team: str | None
    relayed: bool
    conversation: str | None = None
    """Takes the place of the vendor's own name for it."""
    customer: str | None = None


@dataclass(frozen=True)
class _Feed:
    conversation: str
    key: str
    """Of its memory. Each team has its own, so that none can move another's clock."""


class Intake:
    def __init__(self, store: Store) -> None:
        self._store, self._holder = store, uuid4().hex
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._recent: deque[tuple[_Feed, Utterance | Retract]] = deque()
        """The newest speech of all feeds, which the engine may not have stored yet."""
        self._recent_bytes = 0

    async def take(self, source: Source, readings: Sequence[Reading], submit: Submit) -> int:
        """Returns how many messages they made. If it raises, the same readings may be given again."""
        count = 0
        for conversation, batch in (await asyncio.to_thread(self._sorted, source, readings)).items():
            feed = _Feed(conversation, f"feed:{source.team or ''}")
            async with self._alone(conversation):
                sent, kept = await asyncio.to_thread(self._place, feed, source, batch)
                await submit(sent)
                self._note(feed, sent)
                if kept:  # only now, or a second attempt would be taken for a repeat
                    await asyncio.to_thread(self._store.put, table_of(conversation), feed.key, kept)
            count += len(sent)
        return count

    @asynccontextmanager
    async def _alone(self, conversation: str) -> AsyncIterator[None]:
        """Keeps this server's other requests, and other servers, from the conversation's memory."""
        claim = partial(asyncio.to_thread, self._store.claim, f"feed:{conversation}", self._holder)
        async with self._locks.setdefault(conversation, asyncio.Lock()):
            while not await claim(_LEASE_SECONDS):
                await asyncio.sleep(0.01)
            try:
                yield
            finally:
                with suppress(UnavailableError):  # it then runs out
                    await claim(0)

    def _sorted(self, source: Source, readings: Sequence[Reading]) -> dict[str, list[Reading]]:
        batches = defaultdict(list)
        for reading in readings:
            if conversation := source.conversation or self._name(source.team, reading):
                if len(conversation) > MAX_NAME:
                    raise InputError(f"A conversation's id has at most {MAX_NAME} characters.")
                batches[conversation].append(reading)
            elif reading.finals or reading.drafts:
                raise InputError("The message names no conversation. Add ?conversation=ID to the address.")
        return batches

    def _name(self, team: str | None, reading: Reading) -> str | None:
        """Two teams may each have a meeting 7, so a vendor's name follows the team's."""
        name = reading.conversation
        if reading.alias:
            table = f"alias:{reading.alias}:{team or ''}"  # one each, because a store reads tables whole
            known = self._store.records(table).get("name", b"").decode()
            if name and name != known:
                self._store.put(table, "name", name.encode())
            name = name or known
        return f"{team}-{name}" if team and name else name

    def _place(
        self, feed: _Feed, source: Source, readings: list[Reading]
    ) -> tuple[list[Message], bytes | None]:
        """The messages, and the memory if they changed it."""
        conversation = feed.conversation
        before = self._store.records(table_of(conversation)).get(feed.key) or memory.encode(memory.Memory())
        sent: list[Message] = []

        def said() -> dict[str, Utterance]:
            recent = [message for owner, message in self._recent.copy() if owner == feed]
            return standing([*self._stored(conversation, source.team), *recent, *sent])

        timeline = Timeline(conversation, memory.decode(before), said, source.relayed, source.customer)
        for reading in readings:
            sent += timeline.follow(reading)
        after = memory.encode(timeline.memory)
        return sent, None if after == before else after

    def _stored(self, conversation: str, team: str | None) -> list[Utterance]:
        document = Document(map(events.decode, self._store.events(conversation)))
        return [
            Utterance(
                conversation=conversation,
                id=line.id,
                text=line.text,
                speaker=line.speaker,
                start=line.start,
                end=line.end,
                role=line.role,
            )
            for line in document.transcript()
            if team in (None, document.about.team)
        ]

    def _note(self, feed: _Feed, sent: list[Message]) -> None:
        for message in sent:
            if isinstance(message, Retract) or (isinstance(message, Utterance) and message.final):
                self._recent.append((feed, message))
                self._recent_bytes += _size(message)
        while self._recent_bytes > _RECENT_BYTES:
            self._recent_bytes -= _size(self._recent.popleft()[1])


def _size(message: Utterance | Retract) -> int:
    return _MESSAGE_BYTES + (len(message.text) if isinstance(message, Utterance) else 0)
