"""Otter, new Teams documents and their like: `Ada Voss  0:14`, and a paragraph below it."""

import re
from collections import Counter

from hearout.stream.transcripts import markup, names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_NAME = r"(?P<name>[^\s:](?:[^:]{0,100}?[^\s:])?)"
_DAY = r"(?:[A-Z][a-z]{2}, )?\d{1,4}[./-]\d\d?(?:[./-]\d{1,4})?,? "
_ZONE = r"(?: [A-Z][a-z]+/[\w/]+| UTC| GMT)?"
_TIMES = rf"(?P<start>(?:{_DAY})?{stamps.CLOCK})(?: ?[-–] ?(?P<end>{stamps.CLOCK}))?"
_SPAN = rf"[\[(]?(?:Today at )?{_TIMES}{_ZONE}[\])]?"
_STAMP = re.compile(_SPAN)
_LAYOUTS = (
    re.compile(rf"(?:{_NAME}(?P<gap>:?\s{{1,20}}(?:[-–—|•·] )?))?{_SPAN}:?"),
    re.compile(rf"{_SPAN}(?P<gap>\s{{1,20}}(?:[-–—|] )?){_NAME}:?"),
)
_NOTICE = re.compile(
    r"Transcribed by (?:https?://)?otter\.ai/?|(?:[^?!]{0,100} )?(?:started|stopped) transcription|[-_=]{3,}"
)
_DATELINE = re.compile(
    r"\b(?:19|20)\d\d\b|\d/\d|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,.*\d|^(?:Duration|Length|Time)$"
)

_Headers = dict[int, re.Match[str]]


def read(source: Source) -> list[Transcript] | None:
    lines = [line.strip().removeprefix("> ") for line in markup.lines_of(source.lines, source.suffix)]
    lines = _folded([re.sub(r"^#{1,6} ", "", line) for line in lines if line and not _NOTICE.fullmatch(line)])
    headers = max((_headers(lines, layout) for layout in _LAYOUTS), key=_weight)
    below = [lines[at + 1] for at in headers if at + 1 < len(lines) and at + 1 not in headers]
    if not below or (len(below) * 2 < len(headers)):
        return None
    # A title can end in a time, and a stamp can stand between `Name: text` lines.
    speech = [line for at, line in enumerate(lines) if at not in headers]
    labelled = sum(bool(speaker) for speaker, _ in names.split(speech))
    if labelled > sum(bool(header["name"]) for header in headers.values()) and labelled * 2 >= len(below):
        return None
    if sum(bool(_STAMP.match(line)) for line in speech) > len(headers):  # the speech is beside its stamp
        return None
    if len(headers) == 1 and min(headers) > 1 and not headers[min(headers)]["name"]:
        return None
    cues = [
        Cue(" ".join(lines[at + 1 : following]), header["name"])
        for (at, header), following in zip(headers.items(), [*list(headers)[1:], None], strict=True)
    ]
    written = [(header["start"], header["end"] or "") for header in headers.values()]
    stamps.place(cues, written, source.options, in_order=True)
    return [Transcript([*(Cue(line) for line in lines[: min(headers)] if names.is_speech(line)), *cues])]


def _weight(headers: _Headers) -> int:
    return len(headers) + sum(bool(header["name"]) for header in headers.values())


def _folded(lines: list[str]) -> list[str]:
    """Puts a name beside its stamp, where the two have a line each."""
    stamped = [at for at, line in enumerate(lines) if _STAMP.fullmatch(line)]

    def beside(step: int) -> dict[int, int]:
        near = (at for at in stamped if 0 <= at + step < len(lines) - 1)
        # The line beyond the pair is speech. A lone word between two stamps is not a name.
        spoken = (
            at for at in near if not _STAMP.fullmatch(lines[at + 2 * step if at + 2 * step >= 0 else 0])
        )
        return {at: at + step for at in spoken if names.stands_alone(lines[at + step].removesuffix(":"))}

    def worth(pairs: dict[int, int]) -> int:
        return 2 * len(pairs) - len({lines[at] for at in pairs.values()})

    pairs = max(beside(-1), beside(1), key=worth)
    if len(pairs) < 2 or len(pairs) * 2 < len(stamped):
        return lines
    gone = set(pairs.values())
    return [
        f"{lines[pairs[at]]}  {line}" if at in pairs else line
        for at, line in enumerate(lines)
        if at not in gone
    ]


def _headers(lines: list[str], layout: re.Pattern[str]) -> _Headers:
    """Speech can end in a time too, as in "See you at 10:30"."""
    found = {
        at: match
        for at, line in enumerate(lines)
        if len(line) < 160 and ":" in line and (match := layout.fullmatch(line))
    }
    counts = Counter(match["name"] for match in found.values())
    wide = sum(match["gap"] != " " for match in found.values() if match["name"]) * 2 > len(found)
    headers: _Headers = {}
    for at, match in found.items():
        name = match["name"]
        if not name:
            taken = at - 1 not in headers or not headers[at - 1]["name"]
        elif wide:
            regular = counts[name] > 1 and names.is_name(name)
            taken = regular or (match["gap"] != " " and (layout is _LAYOUTS[0] or names.stands_alone(name)))
        else:
            taken = (names.is_name(name) or counts[name] > 2) and name[-1] not in ".,?!"
        if taken and not (not headers and _is_dateline(match, counts[name], len(found))):
            headers[at] = match
    return headers


def _is_dateline(match: re.Match[str], count: int, others: int) -> bool:
    if match["name"]:
        return count == 1 and bool(_DATELINE.search(match["name"]))
    return count < others and " " in match["start"]
