"""Otter, new Teams documents and their like: `Ada Voss  0:14`, and a paragraph below it."""

import re
from collections import Counter

from hearout.stream.transcripts import markup, names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_NAME = r"(?P<name>[^\s:](?:[^:]{0,100}?[^\s:])?)"
_SPAN = rf"[\[(]?(?P<start>{stamps.CLOCK})(?: ?[-–] ?(?P<end>{stamps.CLOCK}))?[\])]?"
_LAYOUTS = (
    re.compile(rf"(?:{_NAME}(?P<gap>:?\s{{1,20}}(?:[-–|•·] )?))?{_SPAN}:?"),
    re.compile(rf"{_SPAN}(?P<gap>\s{{1,20}}(?:[-–|] )?){_NAME}:?"),
)
_NOTICE = re.compile(
    r"Transcribed by (?:https?://)?otter\.ai/?|[^.?!]{0,100} (?:started|stopped) transcription", re.I
)


def read(source: Source) -> list[Transcript] | None:
    lines = [markup.from_markdown(line).strip() if "**" in line else line.strip() for line in source.lines]
    lines = [line for line in lines if line and not _NOTICE.fullmatch(line)]
    headers = max((_headers(lines, layout) for layout in _LAYOUTS), key=len)
    below = [lines[at + 1] for at in headers if at + 1 < len(lines) and at + 1 not in headers]
    if not below or (len(below) * 2 < len(headers)):
        return None
    # A title can end in a time, and a stamp can stand between `Name: text` lines.
    speech = [line for at, line in enumerate(lines) if at not in headers]
    labelled = sum(bool(speaker) for speaker, _ in names.split(speech))
    if labelled > sum(bool(header["name"]) for header in headers.values()) and labelled * 2 >= len(below):
        return None
    cues = [
        Cue(" ".join(lines[at + 1 : following]), header["name"])
        for (at, header), following in zip(headers.items(), [*list(headers)[1:], None], strict=True)
    ]
    stamps.place(
        cues, [(header["start"], header["end"] or "") for header in headers.values()], source.options
    )
    return [Transcript(cues)]


def _headers(lines: list[str], layout: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """Speech can end in a time too, as in "See you at 10:30"."""
    found = {
        at: match for at, line in enumerate(lines) if len(line) < 160 and (match := layout.fullmatch(line))
    }
    counts = Counter(match["name"] for match in found.values())
    wide = sum(match["gap"] != " " for match in found.values() if match["name"]) * 2 > len(found)
    headers: dict[int, re.Match[str]] = {}
    for at, match in found.items():
        name = match["name"]
        if not name:
            taken = at - 1 not in headers or not headers[at - 1]["name"]
        elif wide:
            taken = match["gap"] != " " or (counts[name] > 1 and names.is_name(name))
        else:
            taken = names.is_name(name) and name[-1] not in ".,"
        if taken and not (name and not headers and _is_dateline(name)):
            headers[at] = match
    return headers


def _is_dateline(name: str) -> bool:
    return bool(re.search(r"\b(?:19|20)\d\d\b|\d/\d|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,.*\d", name))
