"""`Name: text`, with or without stamps, and text that names nobody."""

import re
from collections import Counter

from hearout.stream.transcripts import markup, names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_Times = tuple[str, str]
_UNTIMED = ("", "")

_DATE = r"(?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ T])?"
_TIME = rf"{_DATE}{stamps.CLOCK}(?:Z| UTC| GMT|[+-]\d\d:\d\d(?=[\]) ]))?"
_STAMP = rf"{_TIME}|\d{{1,6}}\.\d{{1,3}}s?|(?:\d\d?[hm] ?){{0,2}}\d\d?[ms](?= ?[\])])"
_SPAN = rf"(?P<start>{_STAMP})(?: ?(?:-{{1,2}}>|[-–]) ?(?P<end>{_STAMP}))?"
_LEADING = re.compile(
    rf"(?:[-*] )?\**(?P<open>[\[(] ?)?{_SPAN}(?(open) ?[\])])\**(?:\s[-–|]\s|:?\s|$|(?<=\]))"
)
_AFTER_NAME = re.compile(
    rf"(?P<name>[^:]{{1,100}}?)(?: ?[\[(]| - |\s){_SPAN}[\])]?"
    r"(?:(?=\**:(?!\d))|(?P<bare>\s+(?![-–])|(?=[A-Z][a-z ])))"
)
_AFTER_COLON = re.compile(rf"(?P<name>[^:]{{1,100}}:\**)\s{{1,4}}[\[(]{_SPAN}[\])]")
_RULE = re.compile(r"[-=_*]{3,}|#{1,6} .{0,100}(?<![.?!])|```\w*|Exported from .{1,100} on .{1,100}")
_PRESENCE = re.compile(r"[^:]{1,100} (?:has )?(?:joined|left) the (?:chat|conversation|meeting)[.* ]*")
_HEADED_STAMP = re.compile(r"^#{1,6} \**(\d\d:\d\d:\d\d)\b.*")
_BOLD_NAME = re.compile(r"^(\*\*[^*:]{1,80}\*\*) (?=[^\W\d])")
_TITLE_LINES = 30
_PROSE_FILES = ("", ".txt", ".docx")


def read(source: Source) -> list[Transcript] | None:
    return turns(source.lines, source)


def turns(lines: list[str], source: Source, generated: bool = False) -> list[Transcript] | None:
    lines = [_BOLD_NAME.sub("\\1\t", _HEADED_STAMP.sub(r"\1", line.strip())) for line in lines]
    lines = markup.lines_of([line for line in lines if not _RULE.fullmatch(line)], source.suffix)
    lines = names.unjoined([line for line in map(str.strip, lines) if line])
    timed = [(times, line) for times, line in _stamped(lines) if not _PRESENCE.fullmatch(line)]
    named = names.split([line for _, line in timed], generated)
    labelled = sum(bool(speaker or times[0]) for (speaker, _), (times, _) in zip(named, timed, strict=True))
    opened = any(speaker for speaker, _ in named[: 1 if labelled < 2 else _TITLE_LINES])
    prose = not opened and labelled < max(2, len(named) / 10)
    if not labelled and not (source.growing or _is_prose(lines, source)):
        return None
    credits = _credits(named)
    said: list[tuple[str | None, _Times, list[str]]] = []
    begun = False
    for at, ((speaker, text), (times, _)) in enumerate(zip(named, timed, strict=True)):
        if at in credits:
            continue
        if speaker or times[0]:
            begun = True
            said.append((speaker, times, [text]))
        elif begun and not ((prose or source.growing) and any(said[-1][2])):
            said[-1][2].append(text)
        elif prose or source.growing or at >= _TITLE_LINES or names.is_speech(text):
            said.append((None, times, [text]))  # anything else above the first turn is a title
    cues = [Cue(" ".join(parts), speaker) for speaker, _, parts in said]
    stamps.place(cues, [times for _, times, _ in said], source.options, in_order=True)
    return [Transcript(cues)]


def _credits(named: names.Named) -> set[int]:
    """Lines such as `Chair: Ada Voss`, among the date and the like at the top."""
    counts = Counter(speaker for speaker, _ in named)
    found, headed = set(), False
    for at, (speaker, text) in enumerate(named):
        if not speaker:
            headed = headed or names.is_heading(text)
        elif counts[speaker] == 1 and (text in counts or (text.istitle() and " " in text)):
            if not names.stands_alone(text):
                break
            found.add(at)
        else:
            break
    return found if headed else set()


def _stamped(lines: list[str]) -> list[tuple[_Times, str]]:
    """Each line's start and end as written, and the line without them."""
    found = [_LEADING.match(line) or _AFTER_COLON.match(line) or _after_name(line) for line in lines]
    count = sum(map(bool, found))
    usual = count * 3 > len(lines)
    timed = []
    above = _UNTIMED
    for line, match in zip(lines, found, strict=True):
        if match and _is_stamp(match, usual, count):
            above, fields = (match["start"], match["end"] or ""), match.groupdict()
            line = (fields.get("name", "") + ": " * _is_bare(match) + line[match.end() :]).strip()
            if not line:
                # One above each turn is that turn's. Those that are minutes apart are nobody's.
                above = above if usual else _UNTIMED
                continue
        timed.append((above, line))
        above = _UNTIMED
    return timed


def _after_name(line: str) -> re.Match[str] | None:
    # Trying every place in every line would be most of the reader's work.
    match = _AFTER_NAME.match(line) if re.search(r"\d[:.]\d", line[:130]) else None
    return match if match and (not _is_bare(match) or names.stands_alone(match["name"].strip())) else None


def _is_bare(match: re.Match[str]) -> bool:
    """No colon stands between the stamp and the speech."""
    return match.re is _AFTER_NAME and match["bare"] is not None


def _is_stamp(match: re.Match[str], usual: bool, count: int) -> bool:
    """Speech has times and figures too, as in "10:30 suits me"."""
    fields = match.groupdict()
    if ":" not in match["start"] and not match["end"]:
        return bool(usual and count > 1 and fields.get("open"))
    if match.re is not _LEADING:
        return names.is_name(match["name"].strip(":* ")) and (not _is_bare(match) or (usual and count > 1))
    rest, full = match.string[match.end() :], match["start"].count(":") > 1
    alone = not rest and (count > 1 or (full and not match["end"]))
    return usual or alone or bool(match["open"]) or (full and ":" in rest)


def _is_prose(lines: list[str], source: Source) -> bool:
    """Any text could pass for speech, so this much is taken from the file's name."""
    sample = " ".join(lines[:200])[:10_000]
    wordy = sum(char.isalpha() or char in " .,'’?" for char in sample) > 0.85 * len(sample)
    return source.suffix in _PROSE_FILES and wordy and " " in sample and not sample.startswith("<")
