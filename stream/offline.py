"""Runs recorded conversations through the engine, with no server."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from hearout.models.errors import InputError
from hearout.models.predictor import Predictor
from hearout.stream.conversation.settings import Settings
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.events import Event
from hearout.stream.messages import Delivery, End, Message
from hearout.stream.stores.memory import MemoryLedger

_BATCH = 512


def histories(
    conversations: Iterable[Sequence[Message]],
    predictor: Predictor,
    settings: Settings | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[list[Event]]:
    """The events of each conversation, played to its end. `advance` is told the size of each batch."""
    for group in _groups(conversations):
        engine = Engine(predictor, MemoryLedger(), settings)
        ended = (message for id_, messages in group.items() for message in (*messages, End(conversation=id_)))
        deliveries = (Delivery(message, str(at), 0.0) for at, message in enumerate(ended))
        found: dict[str, list[Event]] = defaultdict(list)
        while batch := list(islice(deliveries, _BATCH)):
            outcome = engine.process(batch)
            if outcome.refusals:
                raise InputError(outcome.refusals[0].reason)
            for change in outcome.changes:
                found[change.summary.id] += change.events
            advance(len(batch))
        yield from (found[id_] for id_ in group)


def analyze(
    conversations: Iterable[Sequence[Message]],
    predictor: Predictor,
    settings: Settings | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[Document]:
    return map(Document, histories(conversations, predictor, settings, advance))


def _groups(conversations: Iterable[Sequence[Message]]) -> Iterator[dict[str, Sequence[Message]]]:
    """Short conversations share a batch, unless they share an id."""
    group: dict[str, Sequence[Message]] = {}
    for messages in conversations:
        if messages[0].conversation in group or sum(map(len, group.values())) >= _BATCH:
            yield group
            group = {}
        group[messages[0].conversation] = messages
    yield group
