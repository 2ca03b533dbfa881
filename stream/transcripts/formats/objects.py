"""Any list of JSON objects that have a text field: labelled meetings, and hearout's own documents too."""

from typing import Any

from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import columns, titles
from hearout.stream.transcripts.formats.shapes import joined

_LISTS = (
    "utterances",
    "segments",
    "sentences",
    "entries",
    "messages",
    "transcript",
    "turns",
    "cues",
    "data",
    "words",
)


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    name = next((name for name in _LISTS if _holds_objects(record.get(name))), None)
    if name is None:
        return None
    fields = list(dict.fromkeys(field for each in record[name] for field in each))[:200]
    if fields:
        titles.text_column(fields, source.options)
    header = [fields[at] for at in sorted(set(titles.known(fields, source.options).values()))]
    rows = [[_cell(each.get(field)) for field in header] for each in record[name]]
    found = columns.transcripts(header, rows, source) if header else []
    if name == "words":
        found = [Transcript(joined(each.cues), each.id) for each in found]
    id_ = _cell(record.get("id")) if name == "utterances" else ""
    return [Transcript(each.cues, each.id or id_ or None) for each in found]


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _cell(value: object) -> str:
    if isinstance(value, list):  # a message in parts
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        value = " ".join(part for part in parts if isinstance(part, str))
    if isinstance(value, dict):
        value = value.get("name", value.get("text"))
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()
