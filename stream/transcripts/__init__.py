"""Reads recorded conversations, in whichever format their content shows."""

from pathlib import Path

from hearout.models.errors import InputError
from hearout.stream.messages import Message
from hearout.stream.transcripts import formats, markup
from hearout.stream.transcripts.cues import ReadOptions, Source
from hearout.stream.transcripts.unpacking import MAX_BYTES, contents, text_of

__all__ = ["MAX_BYTES", "ReadOptions", "read", "read_file"]

_AS_FOUND = ReadOptions()


def read(data: bytes, name: str, options: ReadOptions = _AS_FOUND) -> list[list[Message]]:
    """The messages of each conversation in a file, in the order to send them. Raises only `InputError`.

    They are utterances with ids, in time order. Only a file of hearout's own messages keeps the order of
    its lines, and may hold interim text and the other kinds of message.
    """
    try:
        return formats.conversations(Source(markup.unfenced(text_of(data)), name, options))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def read_file(path: Path, options: ReadOptions = _AS_FOUND) -> list[list[Message]]:
    return read(contents(path), str(path), options)
