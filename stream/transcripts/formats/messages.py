"""hearout's own messages, as they would be posted."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args

from msgspec.structs import replace

from hearout.models.errors import InputError
from hearout.stream.messages import Message, Retract, Utterance, parse
from hearout.stream.transcripts import naming, roles
from hearout.stream.transcripts.cues import ReadOptions, Source

_TYPES = tuple(kind.__name__.lower() for kind in get_args(Message))


class Numbering:
    """Gives final utterances that have no id the one that the engine would, so that a repeat is known."""

    def __init__(self) -> None:
        self._arrivals = 0
        self._present: set[str] = set()
        self._seen: dict[Utterance, Utterance] = {}

    def __call__(self, message: Message) -> Message:
        if isinstance(message, Retract):
            self._present.discard(message.id)
        if not isinstance(message, Utterance) or not message.final:
            return message
        if message in self._seen:
            return self._seen[message]
        self._arrivals += message.id not in self._present
        id_ = message.id or f"_{self._arrivals}"
        self._present.add(id_)
        numbered = replace(message, id=id_)
        if message.id or message.start is not None:
            self._seen[message] = numbered
        return numbered


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("conversation"), str) or "final" in record or record.get("type") in _TYPES


def is_silence(record: dict[str, Any]) -> bool:
    """Recognisers close a stretch without speech with an empty text."""
    text = record.get("text")
    return isinstance(text, str) and not text.strip() and record.get("final", True) is True


def conversations(records: Sequence[tuple[str, dict[str, Any]]], source: Source) -> list[list[Message]]:
    named = any("conversation" in record for _, record in records)
    grouped: dict[str, list[Message]] = defaultdict(list)
    for place, record in records:
        if is_silence(record):
            continue
        try:
            message = parse(record if named else {**record, "conversation": source.stem})
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        grouped[message.conversation].append(message)
    return gathered(grouped, source)


def gathered(grouped: dict[str, list[Message]], source: Source) -> list[list[Message]]:
    for id_, messages in grouped.items():
        if not any(isinstance(message, Utterance) for message in messages):
            raise InputError(f"Conversation {id_!r} has no utterance.")
    return [
        naming.renamed(cast(list(map(Numbering(), messages)), source.options), id_)
        for id_, messages in zip(naming.ids(list(grouped), source), grouped.values(), strict=True)
    ]


def cast(messages: list[Message], options: ReadOptions) -> list[Message]:
    assigned = iter(roles.assign([each for each in messages if isinstance(each, Utterance)], options))
    return [replace(each, role=next(assigned)) if isinstance(each, Utterance) else each for each in messages]
