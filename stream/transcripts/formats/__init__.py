"""One module for each format, and the order in which they are tried.

A text format has `read(source)`, and a JSON format `read(record, source)`. Each returns the transcripts
that it finds, or None for content that is not its own.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from hearout.models.errors import InputError
from hearout.stream.messages import Message, load_json
from hearout.stream.transcripts import utterances
from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import messages
from hearout.stream.transcripts.unpacking import is_json

_TEXT = ("captions", "table", "zoom", "meet", "teams", "headed", "script", "plain")
_JSON = ("stc3", "deepgram", "aws", "assemblyai", "whisper", "zendesk", "intercom", "chatwoot", "objects")
_ENVELOPES = ("data", "result", "response", "output", "transcript")
_ENVELOPE_FIELDS = frozenset((*_ENVELOPES, "code", "id", "meta", "ok", "status", "success"))
_NAN = re.compile(r'(?<!\\)": ?NaN\b')
_UNKNOWN = "It is in no transcript format that hearout knows. Export it as WebVTT, CSV or `Name: text` lines."


def conversations(source: Source) -> list[list[Message]]:
    if not source.text.strip():
        raise InputError("It is empty.")
    found = _from_json(source) if is_json(source.text) else _from_text(source)
    if not found:
        raise InputError("It holds no speech.")
    return found


def _from_text(source: Source) -> list[list[Message]]:
    transcripts = _first(_TEXT, source)
    if transcripts is None:
        raise InputError(_UNKNOWN)
    return utterances.conversations(transcripts, source)


def _from_json(source: Source) -> list[list[Message]]:
    records = list(_records(source))
    if any(messages.recognises(record) for _, record in records):
        return messages.conversations(records, source)
    from hearout.stream.transcripts.formats import feed

    if (recorded := feed.conversations(records, source)) is not None:
        return recorded
    readings = [_reading(place if len(records) > 1 else "", record, source) for place, record in records]
    if all(reading is None for reading in readings):  # then each record may be one utterance
        readings = [_reading("", {"messages": [record for _, record in records]}, source)]
    elif None in readings:
        raise InputError(f"{records[readings.index(None)][0]} is not a conversation, as the others are.")
    return utterances.conversations([each for reading in readings for each in reading or []], source)


def _unwrapped(value: Any) -> Any:
    """APIs put their answer in an envelope or two."""
    while isinstance(value, dict):
        inner = [value[name] for name in _ENVELOPES if isinstance(value.get(name), dict)]
        if not inner or not _ENVELOPE_FIELDS.issuperset(value):
            break
        value = inner[0]
    return value


def _reading(place: str, record: dict[str, Any], source: Source) -> list[Transcript] | None:
    try:
        return _first(_JSON, record, source)
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else error) from error


def _first(formats: tuple[str, ...], *given: object) -> list[Transcript] | None:
    readings = (import_module(f"{__name__}.{name}").read(*given) for name in formats)
    return next((reading for reading in readings if reading is not None), None)


def _records(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """The objects of a JSON value or of JSON Lines, each with its place in the file."""
    for line, value in _values(source):
        match value := _unwrapped(value):
            case {"conversations": list() as page} | {"tickets": list() as page}:
                value = page
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = line or f"Record {number}"
            if not isinstance(record, dict):
                raise InputError(f"{place}: expected a JSON object.")
            yield place, record


def _values(source: Source) -> Iterator[tuple[str, Any]]:
    first, _, rest = source.text.strip().partition("\n")
    several = first.rstrip().endswith(("}", "]")) and rest.lstrip().startswith(("{", "["))
    if not several and (source.suffix != ".jsonl" or first.strip() in ("{", "[")):
        yield "", load_json(_NAN.sub('": null', source.text))  # WhisperX's, for a word that it can't align
        return
    for number, line in enumerate(source.lines, 1):
        if line.strip():
            try:
                yield f"Line {number}", load_json(line)
            except InputError as error:
                raise InputError(f"Line {number}: {error}") from error
