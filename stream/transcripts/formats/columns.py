"""Finds the speech, speakers and times among named columns, whether of a table or of JSON objects."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream.transcripts import roles, stamps
from hearout.stream.transcripts.cues import Cue, ReadOptions, Transcript

# Titles in lower case, less spaces, punctuation and units. The likeliest come first.
_TITLES = {
    "text": """text transcript transcription messagetext messagebody utterancetext content body message
        utterance sentence speech dialogue dialog caption subtitle said spoken comment line value""",
    "speaker": """speakername speakerdisplayname speaker participantname participant sendername authorname
        displayname name author sender from username user who person character speakerlabel speakerid
        authorid""",
    "role": """role speakerrole participantrole senderrole authorrole sendertype authortype usertype side
        direction messagetype""",
    "start": """start starttime startoffset starttimestamp starttimecode begin begintime beginoffset timestamp
        time datetime createdat sentat sent created timecode offset onset""",
    "date": "date",
    "end": "end endtime endoffset endtimestamp endtimecode stop stoptime finish",
    "id": "messageid utteranceid id",
    "conversation": """conversation conversationid chatid ticketid meetingid dialogueid dialogid sessionid
        callid""",
    "private": "private isprivate internal isinternal",
    "public": "public ispublic",
}
_MILLISECONDS = re.compile(r"(?:[\W_]+(?:in )?(?i:ms|msec|millis|milliseconds)|Ms|Millis)\W?$")
_UNIT = re.compile(r"\(.*|\[.*|[\W_](?:in )?(?:s|secs?|seconds|utc)$")
_BLANK = frozenset(("-", "--", "n/a", "na", "#n/a", "nan", "none", "null"))
_YES = ("true", "yes", "y", "1")


def known(header: list[str], options: ReadOptions) -> dict[str, int]:
    """Where each known column is."""
    places: dict[str, int] = {}
    for at, title in enumerate(header):
        places.setdefault(_key(title), at)
    found = {
        field: next((places[title] for title in titles.split() if title in places), None)
        for field, titles in _TITLES.items()
    }
    if options.text_column:
        exact = options.text_column in header
        found["text"] = header.index(options.text_column) if exact else places.get(_key(options.text_column))
    return {
        field: at
        for field, at in found.items()
        if at is not None and (field == "text" or at != found["text"])
    }


def text_column(header: list[str], options: ReadOptions) -> int:
    at = known(header, options).get("text")
    if at is None:
        wanted = f"column {options.text_column!r}" if options.text_column else "text column"
        found = ", ".join(title[:30] for title in header[:20] if title)
        raise InputError(f"It has no {wanted} (found: {found}). Name one with --text-column.")
    return at


def transcripts(header: list[str], rows: list[list[str]], options: ReadOptions) -> list[Transcript]:
    places, text_at = known(header, options), text_column(header, options)

    def cell(row: list[str], field: str, otherwise: str = "") -> str:
        value = row[places[field]] if field in places else ""
        return value if value and value.lower() not in _BLANK else otherwise

    rows = [
        row
        for row in rows
        if row[text_at]
        and cell(row, "private").lower() not in _YES
        and cell(row, "public", "yes").lower() in _YES
    ]
    if len(rows) > 2 and not options.text_column and all(stamps.is_number(row[text_at]) for row in rows):
        raise InputError(
            f"The column {header[text_at]!r} holds only numbers. Name another with --text-column."
        )
    sides = _sides({cell(row, "role") for row in rows})
    cues = [
        Cue(
            row[text_at],
            cell(row, "speaker") if "speaker" in places else cell(row, "role"),
            id=cell(row, "id"),
            role=sides.get(cell(row, "role")),
        )
        for row in rows
    ]
    times = [tuple(_dated(cell(row, "date"), cell(row, edge)) for edge in ("start", "end")) for row in rows]
    title = header[places["start"]] if "start" in places else ""
    unit = options.time_unit or _unit(title, cues, times)
    grouped: dict[str, list[int]] = defaultdict(list)
    conversation = ""
    for at, row in enumerate(rows):  # a spreadsheet may name it in its first row only
        grouped[conversation := cell(row, "conversation", conversation)].append(at)
    written = [(_in_unit(start, unit), _in_unit(end, unit)) for start, end in times]
    options = stamps.with_date_order([start for start, _ in written], options)
    for members in grouped.values():
        stamps.place([cues[at] for at in members], [written[at] for at in members], options)
    return [Transcript([cues[at] for at in members], id_ or None) for id_, members in grouped.items()]


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", _UNIT.sub("", _MILLISECONDS.sub("", title[:100]).lower())) or title


def _sides(words: set[str]) -> dict[str, Role | None]:
    """A column of job titles is no reason to see a helpdesk chat."""
    sides = {word: roles.role_named(word) for word in words if word and not roles.is_system(word)}
    return sides if all(sides.values()) and "customer" in sides.values() else {}


def _dated(date: str, time: str) -> str:
    return f"{date} {time}" if date and time.count(":") == 2 and stamps.seconds(time) is not None else time


def _in_unit(stamp: str, unit: str) -> str:
    return f"{stamp}ms" if unit == "ms" and stamps.is_number(stamp) else stamp


def _unit(title: str, cues: list[Cue], times: list[tuple[str, ...]]) -> str:
    """Whole numbers may be seconds or milliseconds. Nobody takes 20 seconds over each word."""
    if _MILLISECONDS.search(title):
        return "ms"
    numbers = [stamp for pair in times for stamp in pair if stamp]
    if _UNIT.search(title.lower()) or not all(stamp.isdecimal() and len(stamp) < 10 for stamp in numbers):
        return "s"
    paces = [
        (int(end) - int(start)) / len(cue.text.split())
        for cue, (start, end) in zip(cues, times, strict=True)
        if start and end and cue.text.split()
    ]
    if paces:
        return "ms" if median(paces) > 20 else "s"
    gaps = [later - earlier for earlier, later in pairwise(sorted(map(int, numbers)))]
    if gaps and median(gaps) >= 500:
        raise InputError(
            f"The times in {title!r} may be seconds or milliseconds. Set --time-unit to s or ms."
        )
    return "s"
