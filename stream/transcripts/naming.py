"""Gives conversations their ids, and keeps different conversations from sharing one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from hearout.stream.messages import MAX_NAME, Message, Utterance
from hearout.stream.transcripts.cues import Source

Stored = Mapping[str, tuple[str, float | None]]
"""The text and start of each utterance that a conversation already holds, by id."""


class Taken:
    """Hands out each id once: `meeting`, then `meeting-2`."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._tried: Counter[str] = Counter()

    def claim(self, wanted: str, suits: Callable[[str], bool] = lambda _: True) -> str:
        free = (id_ for id_ in _numbered(wanted, self._tried[wanted] + 1) if id_ not in self._ids)
        id_ = next(filter(suits, free))
        self._ids.add(id_)
        self._tried[wanted] += 1
        return id_


def ids(own: Sequence[str | None], source: Source) -> list[str]:
    """An id for each of a file's conversations, given those that the file has for them."""
    chosen, taken = source.options.conversation, Taken()
    if len(own) == 1:
        return [chosen or taken.claim(own[0] or source.stem)]
    prefix = f"{chosen}-" if chosen else ""
    return [
        taken.claim(prefix + id_ if id_ else f"{chosen or source.stem}-{number}")
        for number, id_ in enumerate(own, 1)
    ]


def renamed(messages: Sequence[Message], id_: str) -> list[Message]:
    return [each if each.conversation == id_ else replace(each, conversation=id_) for each in messages]


def continues(messages: Sequence[Message], stored: Stored) -> bool:
    """Whether sending these would only repeat or extend what is stored."""
    texts = defaultdict(set)
    for each in messages if stored else ():
        if isinstance(each, Utterance) and each.final and each.id:
            texts[each.id].add(each.text)
    shared = texts.keys() & stored.keys()
    if not shared:  # a later part of a conversation has ids of its own
        return "_1" not in texts
    return all(stored[id_][0] in texts[id_] for id_ in shared)


def _numbered(id_: str, first: int) -> Iterator[str]:
    for number in count(first):
        suffix = f"-{number}" if number > 1 else ""
        yield id_[: MAX_NAME - len(suffix)] + suffix
