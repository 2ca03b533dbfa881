"""One module for each format, and the order in which they are tried.

A text format has `read(source)`, and a JSON format `read(record, source)`. Each returns the transcripts
that it finds, or None for content that is not its own.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from hearout.models.errors import InputError
from hearout.stream.messages import Message, load_json
from hearout.stream.transcripts import utterances
from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import messages
from hearout.stream.transcripts.unpacking import is_json

_TEXT = ("captions", "plain")
_JSON = ()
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
    return messages.conversations(records, source)


def _first(formats: tuple[str, ...], *given: object) -> list[Transcript] | None:
    readings = (import_module(f"{__name__}.{name}").read(*given) for name in formats)
    return next((reading for reading in readings if reading is not None), None)


def _records(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """The objects of a JSON value or of JSON Lines, each with its place in the file."""
    for line, value in _values(source):
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = line or f"Record {number}"
            if not isinstance(record, dict):
                raise InputError(f"{place}: expected a JSON object.")
            yield place, record


def _values(source: Source) -> Iterator[tuple[str, Any]]:
    first, _, rest = source.text.strip().partition("\n")
    several = first.rstrip().endswith(("}", "]")) and rest.lstrip().startswith(("{", "["))
    if not several and (source.suffix != ".jsonl" or first.strip() in ("{", "[")):
        yield "", load_json(source.text)
        return
    for number, line in enumerate(source.lines, 1):
        if line.strip():
            try:
                yield f"Line {number}", load_json(line)
            except InputError as error:
                raise InputError(f"Line {number}: {error}") from error
