"""WebVTT, SRT, SubViewer and old Teams documents: a line with two stamps, and the cue's text below it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from hearout.models.errors import InputError
from hearout.stream.transcripts import markup, names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats import rolling

_STAMP = r"(-)?(?:(\d{1,4}):)?(\d{1,4}):(\d\d?)(?:[.,:](\d{1,9}))?"
_TIMING = re.compile(
    rf"{_STAMP}(?:[ \t]{{0,9}}(?:-{{1,3}}|[–—])>[ \t]{{0,9}}|,(?=\d:\d\d:\d\d\.)){_STAMP}(?!\S)"
)
_BROKEN_TIMING = re.compile(r"[\d:.,]{4,20} ?-->|\S{4,20} --> [\d:.,]{4}")
_SETTINGS = re.compile(r"(?:^|\s)[A-Za-z]\w{0,20}:\S+")
_BRACKETED = re.compile(r"^[\[(](.*)[\])]$")
_NOT_SPEECH = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})?(?:\s([^<>]{0,300}))?>")
_WEBEX_ID = re.compile(r'\d+ "(.*)"(?: \(\d+\))?')
_TEAMS_ID = re.compile(r"[\da-f]{8}-[\da-f-]{27}(?:/\d+-\d+)?")
_NUMBERED_SPEAKER = re.compile(r"[\[(](speaker[ _]?\w{1,3})[\])]:?", re.I)


@dataclass(slots=True)
class _Block:
    id: str
    lines: list[str]


def read(source: Source) -> list[Transcript] | None:
    lines = [line.strip() for line in source.lines]
    webvtt = source.text.lstrip().startswith("WEBVTT")
    timings = {at: match for at, line in enumerate(lines) if (match := _TIMING.match(line))}
    if not (webvtt or (timings and not _is_quoted(lines, list(timings)))):
        return None
    for at, line in enumerate(lines):
        if at not in timings and _BROKEN_TIMING.match(line):
            raise InputError(f"Line {at + 1}: {line[:60]!r} should read like 00:01:02.500 --> 00:01:04.000.")
    blocks = list(_blocks(lines, timings, webvtt, source.growing))
    unpadded = any(len(timing[4]) == 1 or (timing[2] and len(timing[3]) == 1) for timing in timings.values())
    times = [
        (_seconds(each.groups()[:5], unpadded), _seconds(each.groups()[5:], unpadded))
        for each in timings.values()
    ]
    for block, new in zip(blocks, rolling.new_lines([block.lines for block in blocks], times), strict=True):
        block.lines = new
    name_lines = _name_lines(blocks, unpadded)
    cues = [cue for block, span in zip(blocks, times, strict=True) for cue in _cues(block, span, name_lines)]
    if times and times[0][0] >= stamps.MORNING and not any(timing[5] for timing in timings.values()):
        stamps.count_from_first_time_of_day(cues)  # as Zoom saves a transcript
    return [
        Transcript(list(_named(cues)) if sum(bool(cue.speaker) for cue in cues) * 2 <= len(cues) else cues)
    ]


def _is_quoted(lines: list[str], stamped: list[int]) -> bool:
    """Somebody in a `Name: text` transcript may give a pair of times."""
    spoken = any(speaker for speaker, _ in names.split([line for line in lines[: stamped[0]] if line]))
    return spoken and sum(map(bool, lines)) > 5 * len(stamped)


def _named(cues: list[Cue]) -> Iterator[Cue]:
    """Takes `Name:` from the text. A cue may hold a line each from two people."""
    named = iter(
        names.split([cue.text.replace("\n", " ") for cue in cues if not cue.speaker], generated=True)
    )
    for cue in cues:
        speaker, text = (cue.speaker, cue.text) if cue.speaker else next(named)
        lines = names.split(cue.text.split("\n")) if speaker and "\n" in cue.text else []
        for each in lines if lines and all(name for name, _ in lines) else [(speaker, text)]:
            yield Cue(each[1], each[0], cue.start, cue.end)


def _blocks(
    lines: list[str], timings: dict[int, re.Match[str]], webvtt: bool, growing: bool
) -> Iterator[_Block]:
    """Goes by the stamps, because empty lines go missing and turn up inside cues."""
    starts = list(timings)
    id_ = next(filter(None, reversed(lines[: starts[0]])), "") if starts else ""
    for at, following in zip(starts, [*starts[1:], None], strict=False):
        body = lines[at + 1 : following]
        filled = [index for index, line in enumerate(body) if line]
        next_id = ""
        if filled:
            last = body[filled[-1]]
            apart = filled[-1] > 0 and not body[filled[-1] - 1]
            counted = id_.isdecimal() and len(id_) < 10 and last == str(int(id_) + 1)
            # The last line of a growing file may be the id of a cue that is still to come.
            heads_next = body[-1] if following else growing and len(filled) > 1
            if (following and (counted or _TEAMS_ID.fullmatch(last))) or (apart and (counted or heads_next)):
                next_id, body = last, body[: filled[-1]]
        beside = _SETTINGS.sub("", lines[at][timings[at].end() :]).strip()
        yield _Block(id_, _speech([beside, *body] if beside else body, webvtt))
        id_ = next_id


def _speech(body: list[str], webvtt: bool) -> list[str]:
    said, skipping = [], False
    for at, line in enumerate(body):
        if webvtt and at and not body[at - 1]:
            skipping = bool(_NOT_SPEECH.match(line))
        if line and not skipping:
            said.append(line)
    return said


def _name_lines(blocks: list[_Block], unpadded: bool) -> set[str]:
    """The speakers, where each has a line of their own, as in Teams documents."""
    firsts = Counter(block.lines[0] for block in blocks if len(block.lines) > 1)
    alone = sum(count for line, count in firsts.items() if names.stands_alone(line))
    few = len(firsts) * 3 <= firsts.total() * 2
    titled = alone == len(blocks) > 1 and all(line.istitle() for line in firsts)
    if not (unpadded or few or titled) or alone * 2 <= len(blocks) or any(map(_VOICE.match, firsts)):
        return set()
    return {
        line for line, count in firsts.items() if count > 1 or not names.is_speech(line) or line.istitle()
    }


def _cues(block: _Block, times: tuple[float, float], name_lines: set[str]) -> Iterator[Cue]:
    speaker, lines = None, block.lines
    if lines and lines[0] in name_lines:
        speaker, lines = _BRACKETED.sub(r"\1", lines[0]), lines[1:]
    elif webex := _WEBEX_ID.fullmatch(block.id):
        speaker = webex[1]
    text = "\n".join(lines)
    if numbered := _NUMBERED_SPEAKER.match(text):
        speaker, text = numbered[1], text[numbered.end() :]
    parts = [markup.from_caption(part or "").strip() for part in (speaker, *_VOICE.split(text))]
    spans = [span for span in zip(parts[::2], parts[1::2], strict=True) if span[1].strip("-")]
    for voice, same in groupby(spans, key=itemgetter(0)):
        yield Cue(" ".join(words for _, words in same), voice or None, *times)


def _seconds(fields: tuple[str | None, ...], unpadded: bool) -> float:
    negative, hours, minutes, whole, fraction = (field or "" for field in fields)
    part = int(fraction or 0) / 1000 if unpadded else float(f"0.{fraction}0")  # old Teams counts milliseconds
    return 0.0 if negative else round(int(hours or 0) * 3600 + int(minutes) * 60 + int(whole) + part, 6)
