"""Feeds' messages on their way to the inbox. Memory lives in the store, so any server can take the next."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from uuid import uuid4
from weakref import WeakValueDictionary

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.events import Line
from hearout.stream.feeds import memory
from hearout.stream.feeds.patience import patiently
from hearout.stream.feeds.readings import Reading
from hearout.stream.feeds.timeline import Timeline, standing
from hearout.stream.messages import MAX_NAME, Message, Utterance
from hearout.stream.stores.base import Store, table_of

Submit = Callable[[Sequence[Message]], Awaitable[None]]

_CATCH_UP_SECONDS = 5
_LEASE_SECONDS = 15


class _BehindError(UnavailableError):
    """A message changes earlier speech, which is still in the inbox."""


@dataclass(frozen=True)
class Source:
    team: str | None
    relayed: bool
    conversation: str | None = None
    """Takes the place of the vendor's own name for it."""
    customer: str | None = None

    @property
    def key(self) -> str:
        """Of its memory. Each team has its own, so that none can move another's clock."""
        return f"feed:{self.team or ''}"


class Intake:
    def __init__(self, store: Store) -> None:
        self._store, self._holder = store, uuid4().hex
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def take(self, source: Source, readings: Sequence[Reading], submit: Submit) -> int:
        """Returns how many messages they made. If it raises, the same readings may be given again."""
        count = 0
        for conversation, batch in (await asyncio.to_thread(self._sorted, source, readings)).items():
            async with self._alone(conversation):
                place = partial(asyncio.to_thread, partial(self._place, conversation, source, batch))
                sent, kept = await patiently(place, _BehindError, _CATCH_UP_SECONDS)
                await submit(sent)
                if kept:  # only now, or a second attempt would be taken for a repeat
                    await asyncio.to_thread(self._store.put, table_of(conversation), source.key, kept)
            count += len(sent)
        return count

    @asynccontextmanager
    async def _alone(self, conversation: str) -> AsyncIterator[None]:
        """Keeps this server's other requests, and other servers, from the conversation's memory."""
        claim = partial(self._store.claim, f"feed:{conversation}", self._holder)
        async with self._locks.setdefault(conversation, asyncio.Lock()):
            while not await asyncio.to_thread(claim, _LEASE_SECONDS):
                await asyncio.sleep(0.01)
            try:
                yield
            finally:
                with suppress(UnavailableError):  # it then runs out
                    await asyncio.to_thread(claim, 0)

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
        self, conversation: str, source: Source, readings: list[Reading]
    ) -> tuple[list[Message], bytes | None]:
        """The messages, and the memory if they changed it."""
        before = self._store.records(table_of(conversation)).get(source.key) or memory.encode(memory.Memory())
        kept = memory.decode(before)
        sent: list[Message] = []
        read = 0

        def said() -> dict[str, Utterance]:
            nonlocal read
            history = self._history(conversation, kept)
            read = len(history)
            return standing([*_spoken(conversation, source.team, history), *sent])

        timeline = Timeline(conversation, kept, said, source.relayed, source.customer)
        for reading in readings:
            sent += timeline.follow(reading)
        if finals := [each for each in sent if isinstance(each, Utterance) and each.final]:
            kept.last = _mark(finals[-1])
            kept.since = read if finals[-1].revision == kept.relabels else 0
        after = memory.encode(kept)
        return sent, None if after == before else after

    def _history(self, conversation: str, kept: memory.Memory) -> list[events.Event]:
        """Its events, once they hold all that the feed has sent."""
        history = [events.decode(event) for event in self._store.events(conversation)]
        recent = reversed(history[kept.since :])
        marks = (_mark(event.utterance) for event in recent if isinstance(event, events.Said))
        deleted = history and isinstance(history[-1], events.Deleted)
        if kept.last and kept.last not in marks and not deleted:
            raise _BehindError(
                "This message changes speech that is still in the inbox. Send it again shortly."
            )
        return history


def _spoken(conversation: str, team: str | None, history: list[events.Event]) -> list[Utterance]:
    document = Document(history)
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


def _mark(said: Utterance | Line) -> str:
    return memory.digest(said.id, said.speaker or None, said.start, said.text)
