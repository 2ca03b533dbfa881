"""hearout inside a Python program: analyse files, or feed utterances and receive events."""

import threading
import time
from collections.abc import Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from hearout.models.errors import HearoutError, InputError
from hearout.models.predictor import Predictor
from hearout.stream import events, messages, offline, transcripts
from hearout.stream.conversation.settings import Settings
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.messages import Delivery, End, Message, Retract, Utterance
from hearout.stream.stores.memory import MemoryLedger
from hearout.stream.transcripts import ReadOptions

__all__ = [
    "Analyzer",
    "Document",
    "End",
    "HearoutError",
    "InputError",
    "ReadOptions",
    "Retract",
    "Settings",
    "Utterance",
    "events",
]


class Analyzer:
    """Loads the model once. Conversations that are fed stay in memory. Any thread may call it."""

    def __init__(
        self, model: str | PathLike[str] | None = None, threads: int = 1, settings: Settings | None = None
    ) -> None:
        predictor = Predictor(None if model is None else Path(model), threads)
        self._engine = Engine(predictor, MemoryLedger(), settings)
        self._keys, self._lock = count(), threading.Lock()

    def analyze(self, path: str | PathLike[str], options: ReadOptions | None = None) -> list[Document]:
        """A document for each conversation in a file, as `hearout analyze` gives."""
        conversations = transcripts.read_file(Path(path), options or ReadOptions())
        with self._lock:
            found = offline.analyze(conversations, self._engine.predictor, self._engine.settings)
            return [document for document in found if not document.deleted]

    def feed(self, message: Message | Mapping[str, Any]) -> list[events.Event]:
        """Takes a message, or the JSON object for one, and returns the events that it causes."""
        # A constructor checks no types or limits, so a message goes through the same door as JSON.
        checked = (
            messages.parse(dict(message))
            if isinstance(message, Mapping)
            else messages.decode(messages.encode(message))
        )
        with self._lock:
            outcome = self._engine.process([Delivery(checked, str(next(self._keys)), time.time())])
        if outcome.refusals:
            raise InputError(outcome.refusals[0].reason)
        return [event for change in outcome.changes for event in change.events]

    def document(self, conversation: str) -> Document:
        """A conversation that was fed, as it now stands."""
        with self._lock:
            document = Document(map(events.decode, self._engine.ledger.events(conversation)))
        if document.deleted or not document.number:
            raise InputError(f"There is no conversation {conversation!r}. Feed it an utterance first.")
        return document
