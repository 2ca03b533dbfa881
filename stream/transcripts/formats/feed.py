"""A recording of a live feed, one of the vendor's messages to a line."""

from collections.abc import Sequence
from typing import Any

from hearout.models.errors import InputError
from hearout.stream import feeds
from hearout.stream.messages import Message
from hearout.stream.transcripts.cues import Source
from hearout.stream.transcripts.formats import messages

_OPENING = 20


def conversations(
    records: Sequence[tuple[str, dict[str, Any]]], source: Source
) -> list[list[Message]] | None:
    vendor = next(filter(None, (feeds.vendor_of(record) for _, record in records[:_OPENING])), None)
    if not vendor:
        return None
    recording = feeds.Recording(vendor, source.stem)
    for place, record in records:
        try:
            recording.convert(record)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    return messages.gathered({said[0].conversation: list(said) for said in recording.transcripts()}, source)
