"""A ledger that lasts as long as the process, for offline analysis."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from hearout.stream import events
from hearout.stream.stores.base import Change, Loaded


class MemoryLedger:
    def __init__(self) -> None:
        self._heads: dict[str, Loaded] = defaultdict(Loaded)
        self._events: dict[str, dict[int, bytes]] = defaultdict(dict)

    def load(self, marks: Mapping[str, Sequence[bytes]]) -> dict[str, Loaded]:
        heads = {id_: self._heads[id_] for id_ in marks}
        return {
            id_: Loaded(head.version, head.state, head.marks.intersection(marks[id_]))
            for id_, head in heads.items()
        }

    def commit(self, changes: Sequence[Change]) -> set[str]:
        stale = {
            change.summary.id
            for change in changes
            if self._heads[change.summary.id].version != change.version
        }
        for change in changes:
            if (id_ := change.summary.id) not in stale:
                marks = self._heads[id_].marks
                if change.summary.deleted:
                    marks.clear()
                    self._events[id_].clear()
                marks.update(change.marks)
                self._heads[id_] = Loaded(change.version + 1, change.state, marks)
                self._events[id_].update((event.number, events.encode(event)) for event in change.events)
        return stale

    def events(self, conversation: str, after: int = 0) -> list[bytes]:
        return [data for number, data in self._events.get(conversation, {}).items() if number > after]
