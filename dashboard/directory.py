"""Who owns each conversation and which are open, kept from notices so that speech reads no store."""

import asyncio
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from hearout.models.errors import UnavailableError
from hearout.stream.conversation.state import Summary
from hearout.stream.hub import Notice
from hearout.stream.stores.base import Query, Store

EVERY = 10**9
"""A query's limit that leaves nothing out."""


class Directory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: dict[str, Summary] = {}
        self._promised: dict[str, Summary] = {}
        self._meanwhile: list[Summary] | None = None
        self._stale = asyncio.Event()
        self._stale.set()

    def __len__(self) -> int:
        return len(self._open) + len(self._promised)

    def open(self) -> list[Summary]:
        return list(self._open.values())

    def is_open(self, conversation: str) -> bool:
        return conversation in self._open or conversation in self._promised

    async def summaries(self, conversations: Collection[str]) -> dict[str, Summary]:
        """Those that exist, as they will be once the inbox is handled. One yet to begin has number 0."""
        known = self.held(conversations)
        if others := [id_ for id_ in conversations if id_ not in known]:
            known |= await asyncio.to_thread(self._store.summaries, others)
            known |= self.held(conversations)
        return known

    @contextmanager
    def promising(self, summaries: Collection[Summary]) -> Iterator[None]:
        """Around a send that begins or deletes these, so that later messages are checked against it."""
        self._promised.update((summary.id, summary) for summary in summaries)
        try:
            yield
        except BaseException:
            for summary in summaries:
                self._promised.pop(summary.id, None)
            raise

    def hear(self, notice: Notice | None) -> None:
        if notice is None:
            self._stale.set()
            return
        self._note(notice.summary)
        if self._meanwhile is not None:
            self._meanwhile.append(notice.summary)

    async def run(self) -> None:
        """Reads the store at the start, and whenever notices may have been missed."""
        while await self._stale.wait():
            self._stale.clear()
            self._meanwhile = []
            try:
                stored = await asyncio.to_thread(self._read, list(self._promised))
            except UnavailableError:
                self._stale.set()
            else:
                self._open = {}
                for summary in (*stored, *self._meanwhile):
                    self._note(summary)
            self._meanwhile = None
            await asyncio.sleep(1)

    def _read(self, promised: list[str]) -> list[Summary]:
        page = self._store.find(Query(ended=False, limit=EVERY))
        return [*page.conversations, *self._store.summaries(promised).values()]

    def held(self, conversations: Iterable[str]) -> dict[str, Summary]:
        """Those that are open or promised, which takes no store."""
        found = ((id_, self._promised.get(id_) or self._open.get(id_)) for id_ in conversations)
        return {id_: summary for id_, summary in found if summary}

    def _note(self, summary: Summary) -> None:
        id_ = summary.id
        promised = self._promised.get(id_)
        if promised and (summary.deleted >= promised.deleted or summary.team != promised.team):
            del self._promised[id_]
        if id_ in self._open and self._open[id_].number > summary.number:
            return
        if summary.ended:
            self._open.pop(id_, None)
        else:
            self._open[id_] = summary
