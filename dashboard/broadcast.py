"""Hands each commit to those who watch. It never waits for a viewer, and encodes once for them all."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

from hearout.dashboard.tokens import Grant
from hearout.stream.conversation.state import Summary
from hearout.stream.events import encode
from hearout.stream.hub import Notice

_QUEUED_BYTES = 2**20
_QUEUED_SUMMARIES = 20_000
_COALESCE_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Frames:
    """Consecutive events of one conversation, as text."""

    last: int
    texts: list[str]
    size: int = 0


class Viewer:
    """One conversation's newest commits. A viewer that falls behind loses them, and must read the store."""

    def __init__(self, grant: Grant) -> None:
        self.grant = grant
        self._queue: deque[Frames | None] = deque()
        self._size = 0
        self._filled = asyncio.Event()

    def offer(self, frames: Frames | None) -> None:
        if frames is None or self._size > _QUEUED_BYTES:
            self._queue, self._size = deque([None]), 0
        else:
            self._queue.append(frames)
            self._size += frames.size
        self._filled.set()

    async def take(self) -> Frames | None:
        """None says to read the store."""
        while not self._queue:
            self._filled.clear()
            await self._filled.wait()
        if frames := self._queue.popleft():
            self._size -= frames.size
        return frames


class Watcher:
    """The latest summary of each conversation that has changed since this watcher last looked."""

    def __init__(self) -> None:
        self._changed: dict[str, str] = {}
        self._missed = False
        self._filled = asyncio.Event()

    def offer(self, changed: dict[str, str] | None) -> None:
        if changed is None or len(self._changed) > _QUEUED_SUMMARIES:
            self._missed = True
        else:
            self._changed.update(changed)
        self._filled.set()

    async def take(self) -> str | None:
        """A JSON array, or None if changes were missed."""
        await self._filled.wait()
        self._filled.clear()
        changed, self._changed = self._changed, {}
        return None if self._missed else f"[{','.join(changed.values())}]"


class Broadcast:
    def __init__(self) -> None:
        self._viewers: dict[str, set[Viewer]] = {}
        self._watchers: dict[Watcher, str | None] = {}
        self._changed: dict[str, Summary] = {}

    def __len__(self) -> int:
        return sum(map(len, self._viewers.values())) + len(self._watchers)

    @contextmanager
    def viewing(self, conversation: str, grant: Grant) -> Iterator[Viewer]:
        viewer, viewers = Viewer(grant), self._viewers.setdefault(conversation, set())
        viewers.add(viewer)
        try:
            yield viewer
        finally:
            viewers.remove(viewer)
            if not viewers:
                del self._viewers[conversation]

    @contextmanager
    def watching(self, team: str | None) -> Iterator[Watcher]:
        """With no team, it hears of every team's conversations."""
        watcher = Watcher()
        self._watchers[watcher] = team
        try:
            yield watcher
        finally:
            del self._watchers[watcher]

    def hear(self, notice: Notice | None) -> None:
        if notice is None:
            for watcher in self._watchers:
                watcher.offer(None)
            for viewer in chain.from_iterable(self._viewers.values()):
                viewer.offer(None)
            return
        summary = notice.summary
        if viewers := self._viewers.get(summary.id):
            texts = [event.decode() for event in notice.events]
            frames = Frames(summary.number, texts, sum(map(len, texts)))
            for viewer in viewers:
                if viewer.grant.reaches(summary.team):
                    viewer.offer(frames)
        if self._watchers:
            if not self._changed:
                asyncio.get_running_loop().call_later(_COALESCE_SECONDS, self._flush)
            self._changed[summary.id] = summary

    def _flush(self) -> None:
        by_team: dict[str | None, dict[str, str]] = defaultdict(dict)
        for id_, summary in self._changed.items():
            by_team[None][id_] = by_team[summary.team][id_] = encode(summary).decode()
        self._changed = {}
        for watcher, team in self._watchers.items():
            if team in by_team:
                watcher.offer(by_team[team])
