"""`Name: text`, with or without stamps, and text that names nobody."""

import re

from hearout.stream.transcripts import markup, names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_Times = tuple[str, str]
_UNTIMED = ("", "")

_DATE = r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ T])?"
_TIME = rf"{_DATE}{stamps.CLOCK}(?:Z|[+-]\d\d:\d\d(?=[\]) ]))?"
_STAMP = rf"{_TIME}|\d{{1,6}}\.\d{{1,3}}s?"
_SPAN = rf"(?P<start>{_STAMP})(?: ?(?:-{{1,2}}>|[-–]) ?(?P<end>{_STAMP}))?"
_LEADING = re.compile(
    rf"(?:[-*] )?\**(?P<open>[\[(] ?)?{_SPAN}(?(open) ?[\])])\**(?:\s[-–|]\s|:?\s|$|(?<=\]))"
)
_AFTER_NAME = re.compile(rf"(?P<name>[^:]{{1,100}}?)(?: ?[\[(]| - | ){_SPAN}[\])]?(?=\**:(?!\d))")
_AFTER_COLON = re.compile(rf"(?P<name>[^:]{{1,100}}:\**)\s{{1,4}}[\[(]{_SPAN}[\])]")
_RULE = re.compile(r"[-=_*]{3,}|#{1,6} .*")
_HEADED_STAMP = re.compile(r"^#{1,6} \**(\d\d:\d\d:\d\d)\b.*")
_SENTENCE = re.compile(r"[.?!…][\"”]?$")
_PROSE_FILES = ("", ".txt", ".docx")


def read(source: Source) -> list[Transcript] | None:
    return turns(source.lines, source)


def turns(lines: list[str], source: Source) -> list[Transcript] | None:
    lines = [_HEADED_STAMP.sub(r"\1", line.strip()) for line in lines]
    lines = [line for line in lines if line and not _RULE.fullmatch(line)]
    if source.suffix == ".md" or any(line.startswith("**") for line in lines):
        lines = [markup.from_markdown(line) for line in lines]
    timed = _stamped(lines)
    named = names.split([line for _, line in timed])
    labelled = sum(bool(speaker or times[0]) for (speaker, _), (times, _) in zip(named, timed, strict=True))
    prose = labelled < 2 and not (named and named[0][0])
    if not labelled and not (source.growing or _is_prose(lines, source)):
        return None
    said: list[tuple[str | None, _Times, list[str]]] = []
    begun = False
    for (speaker, text), (times, _) in zip(named, timed, strict=True):
        if speaker or times[0]:
            begun = True
            said.append((speaker, times, [text]))
        elif begun and not (source.growing and any(said[-1][2])):
            said[-1][2].append(text)
        elif prose or source.growing or (_SENTENCE.search(text) and not names.is_heading(text)):
            said.append((None, times, [text]))  # anything else above the first turn is a title
    cues = [Cue(" ".join(parts), speaker) for speaker, _, parts in said]
    stamps.place(cues, [times for _, times, _ in said], source.options)
    return [Transcript(cues)]


def _stamped(lines: list[str]) -> list[tuple[_Times, str]]:
    """Each line's start and end as written, and the line without them."""
    found = [_LEADING.match(line) or _AFTER_NAME.match(line) or _AFTER_COLON.match(line) for line in lines]
    usual = sum(map(bool, found)) * 3 > len(lines)
    timed = []
    above = _UNTIMED
    for line, match in zip(lines, found, strict=True):
        if match and _is_stamp(match, usual):
            above = (match["start"], match["end"] or "")
            line = (match.groupdict().get("name", "") + line[match.end() :]).strip()
            if not line:
                # One above each turn is that turn's. Google Meet's, minutes apart, are nobody's.
                above = above if usual else _UNTIMED
                continue
        timed.append((above, line))
        above = _UNTIMED
    return timed


def _is_stamp(match: re.Match[str], usual: bool) -> bool:
    """Speech has times and figures too, as in "10:30 suits me"."""
    if ":" not in match["start"] and not match["end"]:
        return False
    if match.re is not _LEADING:
        return names.is_name(match["name"].strip(":*"))
    rest = match.string[match.end() :]
    return usual or not rest or bool(match["open"]) or (match["start"].count(":") > 1 and ":" in rest)


def _is_prose(lines: list[str], source: Source) -> bool:
    """Any text could pass for speech, so this much is taken from the file's name."""
    sample = " ".join(lines[:200])[:10_000]
    wordy = sum(char.isalpha() or char in " .,'’?" for char in sample) > 0.85 * len(sample)
    return source.suffix in _PROSE_FILES and wordy and " " in sample and not sample.startswith("<")
