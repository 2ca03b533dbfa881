"""Runs recorded conversations through the engine, with no server."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hearout.models.errors import InputError
from hearout.models.predictor import Predictor
from hearout.stream import events
from hearout.stream.conversation.settings import Settings
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.messages import Delivery, End, Message
from hearout.stream.stores.memory import MemoryLedger

_BATCH = 1024


def histories(
    conversations: Iterable[Sequence[Message]], predictor: Predictor, settings: Settings | None = None
) -> Iterator[list[events.Event]]:
    """The events of each conversation, played to its end."""
    for messages in conversations:
        id_, engine = messages[0].conversation, Engine(predictor, MemoryLedger(), settings)
        deliveries = (
            Delivery(message, str(at), 0.0) for at, message in enumerate([*messages, End(conversation=id_)])
        )
        history: list[events.Event] = []
        while batch := list(islice(deliveries, _BATCH)):
            outcome = engine.process(batch)
            if outcome.refusals:
                raise InputError(outcome.refusals[0].reason)
            history += [event for change in outcome.changes for event in change.events]
        yield history


def analyze(
    conversations: Iterable[Sequence[Message]], predictor: Predictor, settings: Settings | None = None
) -> Iterator[Document]:
    return map(Document, histories(conversations, predictor, settings))
