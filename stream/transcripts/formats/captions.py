"""WebVTT, SRT, SubViewer and old Teams documents: a line with two stamps, and the cue's text below it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from hearout.models.errors import InputError
from hearout.stream.transcripts import markup, names
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats import rolling

_STAMP = r"(-)?(?:(\d{1,4}):)?(\d{1,4}):(\d\d?)(?:[.,:](\d{1,9}))?"
_TIMING = re.compile(
    rf"{_STAMP}(?:[ \t]{{0,9}}(?:-{{1,3}}|[–—])>[ \t]{{0,9}}|,(?=\d:\d\d:\d\d\.)){_STAMP}(?!\S)"
)
_BROKEN_TIMING = re.compile(r"[\d:.,]{4,20} ?-->|\S{4,20} --> [\d:.,]{4}")
_SETTINGS = re.compile(r"(?:^|\s)[A-Za-z]\w{0,20}:\S+")
_NOT_SPEECH = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION)$|WEBVTT")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})?(?:\s([^<>]{0,300}))?>")
_WEBEX_ID = re.compile(r'\d+ "(.*)"(?: \(\d+\))?')
_NUMBERED_SPEAKER = re.compile(r"[\[(](speaker[ _]?\w{1,3})[\])]:?", re.I)


@dataclass(slots=True)
class _Block:
    id: str
    timing: re.Match[str]
    lines: list[str]


def read(source: Source) -> list[Transcript] | None:
    lines = [line.strip() for line in source.lines]
    webvtt = source.text.lstrip().startswith("WEBVTT")
    timings = {at: match for at, line in enumerate(lines) if (match := _TIMING.match(line))}
    if not (webvtt or timings):
        return None
    for at, line in enumerate(lines):
        if at not in timings and _BROKEN_TIMING.match(line):
            raise InputError(f"Line {at + 1}: {line[:60]!r} should read like 00:01:02.500 --> 00:01:04.000.")
    blocks = list(_blocks(lines, timings, webvtt, source.growing))
    for block, new in zip(blocks, rolling.new_lines([block.lines for block in blocks]), strict=True):
        block.lines = new
    unpadded = any(len(timing[4]) == 1 or (timing[2] and len(timing[3]) == 1) for timing in timings.values())
    name_lines = not webvtt and _have_name_lines(blocks, unpadded)
    cues = [cue for block in blocks for cue in _cues(block, unpadded, name_lines)]
    if sum(bool(cue.speaker) for cue in cues) * 2 <= len(cues):
        unnamed = [cue for cue in cues if not cue.speaker]
        for cue, (speaker, text) in zip(unnamed, names.split([cue.text for cue in unnamed]), strict=True):
            cue.speaker, cue.text = speaker, text
    return [Transcript(cues)]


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
            if (following and counted) or (apart and (counted or heads_next)):
                next_id, body = last, body[: filled[-1]]
        beside = _SETTINGS.sub("", lines[at][timings[at].end() :]).strip()
        yield _Block(id_, timings[at], _speech([beside, *body] if beside else body, webvtt))
        id_ = next_id


def _speech(body: list[str], webvtt: bool) -> list[str]:
    said, skipping = [], False
    for at, line in enumerate(body):
        if webvtt and at and not body[at - 1]:
            skipping = bool(_NOT_SPEECH.match(line))
        if line and not skipping:
            said.append(line)
    return said


def _have_name_lines(blocks: list[_Block], unpadded: bool) -> bool:
    """Teams documents put the speaker on a line of their own."""
    firsts = [block.lines[0] for block in blocks if len(block.lines) > 1]
    if any(block.id.isdecimal() for block in blocks) or any(_VOICE.match(line) for line in firsts):
        return False
    few = len(set(firsts)) * 3 <= len(firsts) * 2
    return (unpadded or few) and sum(map(names.is_name, firsts)) * 2 > len(blocks)


def _cues(block: _Block, unpadded: bool, name_lines: bool) -> Iterator[Cue]:
    start, end = (_seconds(block.timing.groups()[at : at + 5], unpadded) for at in (0, 5))
    speaker, lines = None, block.lines
    if name_lines and len(lines) > 1:
        speaker, lines = lines[0], lines[1:]
    elif webex := _WEBEX_ID.fullmatch(block.id):
        speaker = webex[1]
    text = " ".join(lines)
    if numbered := _NUMBERED_SPEAKER.match(text):
        speaker, text = numbered[1], text[numbered.end() :]
    parts = [markup.from_caption(part or "").strip() for part in (speaker, *_VOICE.split(text))]
    spans = [span for span in zip(parts[::2], parts[1::2], strict=True) if span[1].strip("-")]
    for voice, same in groupby(spans, key=itemgetter(0)):
        yield Cue(" ".join(words for _, words in same), voice or None, start, end)


def _seconds(fields: tuple[str | None, ...], unpadded: bool) -> float:
    negative, hours, minutes, whole, fraction = (field or "" for field in fields)
    part = int(fraction or 0) / 1000 if unpadded else float(f"0.{fraction}0")  # old Teams counts milliseconds
    return 0.0 if negative else round(int(hours or 0) * 3600 + int(minutes) * 60 + int(whole) + part, 6)
