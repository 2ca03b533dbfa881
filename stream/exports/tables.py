"""Tables as CSV that a spreadsheet opens without running anything."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from hearout.models.labels import ACTS, QUALITIES, RATINGS
from hearout.stream.document import Document
from hearout.stream.exports.minutes import expected

_SIGN = "[-=+@＝＋－＠]"
# A spreadsheet that expects semicolons ignores the quotes, and starts cells and rows in the middle of ours.
_FORMULA = re.compile(rf'^(?=[\t\r]|\s*{_SIGN})|(?<=[;\t\r\n])(?="*{_SIGN})')


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Text that would start a formula gets a leading apostrophe. Numbers stay numbers, and None is empty."""
    table = StringIO()
    csv.writer(table).writerows(map(_cell, row) for row in (header, *rows))
    return table.getvalue().encode("utf-8-sig")  # without the mark, Excel reads UTF-8 as a legacy code page


def decisions(document: Document) -> bytes:
    return _cards(document, "decisions", ("text", "question", "proposed_by", "agreed_by"))


def action_items(document: Document) -> bytes:
    return _cards(document, "action_items", ("text", "owner", "due"))


def scores(document: Document) -> bytes:
    """A row for each turn of a chat, or for each utterance of a meeting."""
    return _turns(document) if document.about.kind == "helpdesk" else _acts(document)


def _cards(document: Document, kind: str, columns: Sequence[str]) -> bytes:
    shown, columns = document.as_json(), ("id", *columns, "start", "confidence", "locked")
    rows = ([shown["id"], *(card[name] for name in columns)] for card in shown.get(kind, []))
    return to_csv(("conversation", *columns), rows)


def _acts(document: Document) -> bytes:
    shown, columns = document.as_json(), ("id", "start", "speaker", "text")
    rows = (
        [shown["id"], *(line[name] for name in columns), *map((line["acts"] or {}).get, ACTS)]
        for line in shown["utterances"]
    )
    return to_csv(("conversation", *columns, *ACTS), rows)


def _turns(document: Document) -> bytes:
    shown, rows = document.as_json(), []
    for number, turn in enumerate(shown["turns"], 1):
        lines = [document.lines[id_] for id_ in turn["utterances"]]
        speakers = list(dict.fromkeys(filter(None, (document.name(line.speaker) for line in lines))))
        said = [turn["role"], lines[0].start, speakers, "\n".join(line.text for line in lines)]
        scored: list[object] = [None] * (len(QUALITIES) + 2)
        if quality := turn["quality"]:
            scored = [
                max(turn["nuggets"], key=turn["nuggets"].get),
                *(expected(quality[name]) for name in QUALITIES),
                round(sum(quality["S"][: RATINGS.index(0)]), 3),
            ]
        rows.append([shown["id"], number, *said, *scored])
    header = ("conversation", "turn", "role", "start", "speaker", "text", "nugget", *QUALITIES, "risk")
    return to_csv(header, rows)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
