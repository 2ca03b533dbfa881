"""Makes transcripts of rows under titled columns, whether of a table or of JSON objects."""

from collections import defaultdict

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream.transcripts import names, roles, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats import numbers, plain, titles

_Row = defaultdict[str, str]
"""The cells of the known columns, by field."""

_BLANK = frozenset(("-", "--", "n/a", "na", "#n/a", "#value!", "#ref!", "#div/0!", "nan", "none", "null"))
_EDGES = ("start", "end")
_YES = ("true", "yes", "y", "1")
_NOTES = ("note", "private", "internal", "private note", "internal note")


def transcripts(header: list[str], cells: list[list[str]], source: Source) -> list[Transcript]:
    text_at, places = titles.text_column(header, source.options), _places(header, cells, source)
    rows = [row for row in (_row(each, places) for each in cells if each[text_at]) if _is_public(row)]
    if (
        len(rows) > 2
        and not source.options.text_column
        and all(stamps.is_number(row["text"]) for row in rows)
    ):
        option = source.options.called("text_column")
        raise InputError(f"The column {header[text_at]!r} holds only numbers. Name another with {option}.")
    sides = _sides({row["role"] for row in rows})
    if "role" in places and "speaker" not in places and (sides or "role" in header[places["role"]].lower()):
        for row in rows:
            row["speaker"] = row["role"]
    if not any(row["speaker"] for row in rows):
        if dialogues := _dialogues(rows, source):
            return dialogues
        _take_names(rows)
    _undress(rows, header[places["start"]] if "start" in places else "", source)
    grouped: dict[str, list[_Row]] = defaultdict(list)
    conversation = ""
    for row in rows:  # a spreadsheet may name it in its first row only
        grouped[conversation := row["conversation"] or conversation].append(row)
    times = {id_: _times(members) for id_, members in grouped.items()}
    options = stamps.with_date_order([start for each in times.values() for start, _ in each], source.options)
    found = []
    for id_, members in grouped.items():
        cues = [
            Cue(row["text"], row["speaker"], id=row["id"], role=sides.get(row["role"])) for row in members
        ]
        stamps.place(cues, times[id_], options)
        found.append(Transcript(cues, id_ or None))
    return found


def _places(header: list[str], cells: list[list[str]], source: Source) -> dict[str, int]:
    """From and To are people in a chat, and times in subtitles."""
    places = titles.known(header, source.options)
    if "start" not in places and {"from", "to"} <= places.keys():
        values = [row[places[edge]] for row in cells for edge in ("from", "to")]
        if all(stamps.seconds(value) is not None for value in values if value) and "date" not in places:
            start, end = places["from"], places["to"]
            return {field: at for field, at in places.items() if at != start} | {"start": start, "end": end}
    return places


def _row(cells: list[str], places: dict[str, int]) -> _Row:
    row = defaultdict(
        str, {field: cells[at] for field, at in places.items() if cells[at].lower() not in _BLANK}
    )
    row["text"] = cells[places["text"]]
    if flag := row["inbound"] or row["outbound"]:
        row["role"] = "inbound" if (flag.lower() in _YES) == bool(row["inbound"]) else "outbound"
    return row


def _is_public(row: _Row) -> bool:
    hidden = row["private"].lower() in _YES or row["role"].lower().replace("_", " ") in _NOTES
    return not hidden and (row["public"] or "yes").lower() in _YES


def _sides(words: set[str]) -> dict[str, Role | None]:
    """A column of job titles is no reason to see a helpdesk chat."""
    sides = {word: roles.role_named(word) for word in words if word and not roles.is_system(word)}
    if {"customer", "agent"} <= {word.lower() for word in words}:
        return {word: side or "helpdesk" for word, side in sides.items()}
    return sides if all(sides.values()) and "customer" in sides.values() else {}


def _dialogues(rows: list[_Row], source: Source) -> list[Transcript]:
    """Helpdesk reports give each chat one row, with all its lines in one cell."""
    if sum(row["text"].count(":") > 1 for row in rows) * 2 <= len(rows):
        return []
    read = [
        (plain.turns(row["text"].split("\n"), source) or [Transcript([Cue(row["text"])])])[0] for row in rows
    ]
    if sum(len({cue.speaker for cue in each.cues} - {None}) > 1 for each in read) * 2 <= len(rows):
        return []
    for each, row in zip(read, rows, strict=True):
        for cue in each.cues if row["customer"] in {cue.speaker for cue in each.cues} else ():
            cue.role = "customer" if cue.speaker == row["customer"] else "helpdesk"
    return [
        Transcript(each.cues, row["conversation"] or row["id"] or None)
        for each, row in zip(read, rows, strict=True)
    ]


def _take_names(rows: list[_Row]) -> None:
    named = names.split([row["text"] for row in rows])
    if sum(bool(speaker) for speaker, _ in named) * 2 > len(rows):
        for row, (speaker, text) in zip(rows, named, strict=True):
            row.update(speaker=speaker or "", text=text)


def _undress(rows: list[_Row], title: str, source: Source) -> None:
    """Rewrites times that are plain numbers, so that each can be read alone."""
    edges = [row[edge] for row in rows for edge in _EDGES]
    meant = numbers.ungrouped(edges) | numbers.dates(edges, of_days=False)
    days = numbers.dates([row["date"] for row in rows], of_days=True)
    for row in rows if meant or days else ():
        row.update({edge: meant.get(row[edge], row[edge]) for edge in _EDGES})
        row["date"] = days.get(row["date"], row["date"])
    spans = [(row["start"], row["end"], row["text"]) for row in rows]
    options = source.options
    if (options.time_unit or titles.unit(title) or numbers.unit(title, spans, options)) == "ms":
        for row in rows:
            row.update({edge: f"{row[edge]}ms" for edge in _EDGES if stamps.is_number(row[edge])})


def _times(rows: list[_Row]) -> list[tuple[str, str]]:
    """A date of its own matters only where it changes, or holds the time too."""
    if not any(row["start"] for row in rows):
        return [(row["date"] if ":" in row["date"] else "", "") for row in rows]
    dated = len({row["date"] for row in rows} - {""}) > 1

    def written(date: str, time: str) -> str:
        clock = ":" in time and stamps.seconds(time) is not None
        return f"{date} {time}" if dated and clock and date and ":" not in date else time

    return [(written(row["date"], row["start"]), written(row["date"], row["end"])) for row in rows]
