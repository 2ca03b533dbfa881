"""What the JSON formats share: checking a record's shape, and gathering words into cues."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import Cue

_Shape = TypeVar("_Shape")
_PAUSE = 2.0
_LONG_TURN = 60

Label = str | int | None


def shaped(record: Any, shape: type[_Shape], vendor: str) -> _Shape:
    try:
        return msgspec.convert(record, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"It looks like {vendor} JSON, but: {str(error).replace('$.', '')}") from error


def label(value: Label) -> str | None:
    """0 is a speaker."""
    return None if value is None else str(value)


def first(record: dict[str, Any], name: str) -> dict[str, Any]:
    """The first object of a record's list, or an empty one."""
    match record.get(name):
        case [dict() as found, *_]:
            return found
    return {}


def joined(words: Iterable[Cue]) -> list[Cue]:
    """A cue ends at a new speaker or a pause. Where that leaves it long or unnamed, a sentence ends it."""
    runs: list[list[Cue]] = []
    for word in words:
        if runs and _goes_on(runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [
        Cue(" ".join(word.text for word in run), run[0].speaker, run[0].start, run[-1].end) for run in runs
    ]


def _goes_on(run: list[Cue], word: Cue) -> bool:
    last = run[-1]
    paused = word.start is not None and last.end is not None and word.start - last.end >= _PAUSE
    finished = last.text.endswith((".", "?", "!")) and (last.speaker is None or len(run) >= _LONG_TURN)
    return word.speaker == last.speaker and not paused and not finished
