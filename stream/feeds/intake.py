"""Feeds' messages on their way to the inbox. Memory lives in the store, so a restart loses no place."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.feeds import memory
from hearout.stream.feeds.readings import Reading
from hearout.stream.feeds.timeline import Timeline, standing
from hearout.stream.messages import MAX_NAME, Message, Retract, Utterance
from hearout.stream.stores.base import Store

Submit = Callable[[Sequence[Message]], Awaitable[None]]

_RECENT_BYTES = 8 * 2**20
_MESSAGE_BYTES = 500


@dataclass(frozen=True)
class Source:
    team: str | None
    relayed: bool
    conversation: str | None = None
    """Takes the place of the vendor's own name for it."""
    customer: str | None = None


class Intake:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._recent: deque[tuple[str, Utterance | Retract]] = deque()
        """The newest speech of all feeds, which the engine may not have stored yet."""
        self._recent_bytes = 0

    async def take(self, source: Source, readings: Sequence[Reading], submit: Submit) -> int:
        """Returns how many messages they made. If it raises, the same readings may be given again."""
        count = 0
        for conversation, batch in (await asyncio.to_thread(self._sorted, source, readings)).items():
            table = _table("feed", source.team, conversation)
            async with self._locks.setdefault(table, asyncio.Lock()):
                sent, kept = await asyncio.to_thread(self._place, table, conversation, source, batch)
                await submit(sent)
                self._note(table, sent)
                if kept:  # only now, or a second attempt would be taken for a repeat
                    await asyncio.to_thread(self._store.put, table, "memory", kept)
            count += len(sent)
        return count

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
            table = _table("feed alias", team, reading.alias)
            known = self._store.records(table).get("name", b"").decode()
            if name and name != known:
                self._store.put(table, "name", name.encode())
            name = name or known
        return f"{team}-{name}" if team and name else name

    def _place(
        self, table: str, conversation: str, source: Source, readings: list[Reading]
    ) -> tuple[list[Message], bytes | None]:
        """The messages, and the memory if they changed it."""
        before = self._store.records(table).get("memory") or memory.encode(memory.Memory())
        sent: list[Message] = []

        def said() -> dict[str, Utterance]:
            recent = [message for owner, message in self._recent.copy() if owner == table]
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

    def _note(self, table: str, sent: list[Message]) -> None:
        for message in sent:
            if isinstance(message, Retract) or (isinstance(message, Utterance) and message.final):
                self._recent.append((table, message))
                self._recent_bytes += _size(message)
        while self._recent_bytes > _RECENT_BYTES:
            self._recent_bytes -= _size(self._recent.popleft()[1])


def _size(message: Utterance | Retract) -> int:
    return _MESSAGE_BYTES + (len(message.text) if isinstance(message, Utterance) else 0)


def _table(purpose: str, team: str | None, name: str) -> str:
    """A table for each conversation, because a store reads tables whole."""
    return f"{purpose}:{events.encode([team, name]).decode()}"
