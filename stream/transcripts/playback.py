"""When each message of a recording is due, if it is played as though live."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hearout.stream.messages import Delete, End, Message, Utterance

WORDS_PER_SECOND = 2.5
_PAUSE = 0.5


def schedule(conversations: Iterable[Sequence[Message]]) -> list[tuple[float, Message]]:
    """Seconds from the start, and the message then due. All begin at once, and an `End` follows each."""
    return list(heapq.merge(*map(_timed, conversations), key=itemgetter(0)))


def _timed(messages: Sequence[Message]) -> Iterator[tuple[float, Message]]:
    origin: float | None = None
    now = finished = 0.0
    for message in messages:
        if isinstance(message, Utterance):
            if message.start is None:
                now = finished
            else:
                origin = message.start - finished if origin is None else origin
                now = max(now, message.start - origin)
            finished = now + (_length(message) if message.final else 0.0)
        yield now, message
    if not isinstance(messages[-1], End | Delete):
        yield now, End(conversation=messages[0].conversation)


def _length(utterance: Utterance) -> float:
    return len(utterance.text.split()) / WORDS_PER_SECOND + _PAUSE
