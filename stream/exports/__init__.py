"""A conversation as a file that people or their tools can read, with their edits and names in place."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from hearout.models.errors import InputError
from hearout.stream.document import Document
from hearout.stream.exports import markdown, minutes, page, tables, training, word

_CSV = "text/csv; charset=utf-8"
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_WRITERS: dict[str, tuple[str, Callable[[Document], bytes]]] = {
    "md": ("text/markdown; charset=utf-8", lambda document: markdown.write(minutes.outline(document))),
    "html": ("text/html; charset=utf-8", lambda document: page.write(minutes.outline(document))),
    "docx": (_DOCX, lambda document: word.write(minutes.outline(document))),
    "json": ("application/json", lambda document: msgspec.json.encode(document.as_json()) + b"\n"),
    "decisions.csv": (_CSV, tables.decisions),
    "action_items.csv": (_CSV, tables.action_items),
    "scores.csv": (_CSV, tables.scores),
    "training.jsonl": ("application/x-ndjson", training.write),
}
FORMATS = tuple(_WRITERS)


@dataclass(frozen=True)
class Export:
    content: bytes
    media_type: str
    extension: str
    """What follows the dot in the file's name, such as `md` or `decisions.csv`."""


def export(document: Document, format: str) -> Export:
    if format not in _WRITERS:
        raise InputError(f"There is no export format {format!r}. Choose from {', '.join(FORMATS)}.")
    media_type, write = _WRITERS[format]
    return Export(write(document), media_type, format)
