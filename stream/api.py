"""hearout inside a Python program: analyse files, or feed utterances and receive events."""

import threading
import time
from collections.abc import Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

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
    """Loads the model once. Any thread may call it."""

    def __init__(
        self, model: str | PathLike[str] | None = None, threads: int = 1, settings: Settings | None = None
    ) -> None:
        self._predictor = Predictor(None if model is None else Path(model), threads)
        self._settings = settings
        self._ledgers: dict[str, MemoryLedger] = {}
        self._keys, self._lock = count(), threading.Lock()

    def analyze(self, path: str | PathLike[str], options: ReadOptions | None = None) -> list[Document]:
        """A document for each conversation in a file, as `hearout analyze` gives."""
        conversations = transcripts.read_file(Path(path), options or ReadOptions())
        with self._lock:
            found = offline.analyze(conversations, self._predictor, self._settings)
            return [document for document in found if not document.deleted]

    def feed(self, message: Message | Mapping[str, Any]) -> list[events.Event]:
        """Takes a message, or the JSON object for one, and returns the events that it causes."""
        checked = _checked(message)
        with self._lock:
            ledger = self._ledgers.setdefault(checked.conversation, MemoryLedger())
            delivery = Delivery(checked, str(next(self._keys)), time.time())
            outcome = Engine(self._predictor, ledger, self._settings).process([delivery])
        if outcome.refusals:
            raise InputError(outcome.refusals[0].reason)
        return [event for change in outcome.changes for event in change.events]

    def document(self, conversation: str) -> Document:
        """A conversation that was fed, as it now stands."""
        with self._lock:
            stored = self._ledgers.get(conversation, MemoryLedger()).events(conversation)
        document = Document(map(events.decode, stored))
        if document.deleted or not document.number:
            raise InputError(f"There is no conversation {conversation!r}. Feed it an utterance first.")
        return document

    def forget(self, conversation: str) -> None:
        """Frees the memory of a conversation that was fed. Its id may then be used again."""
        with self._lock:
            self._ledgers.pop(conversation, None)


def _checked(message: Message | Mapping[str, Any]) -> Message:
    """A constructor checks no types or limits, so a message goes through the same door as JSON."""
    try:
        # Recognisers give their times as NumPy numbers.
        data = msgspec.json.encode(dict(message) if isinstance(message, Mapping) else message, enc_hook=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The message holds something other than text and numbers ({error}).") from error
    return messages.decode(data)
