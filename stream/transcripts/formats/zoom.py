"""Zoom's saved captions: `[Ada Voss] 14:03:09`, and the text below it."""

import re

from hearout.stream.transcripts import names, stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_HEADER = re.compile(rf"\[(?!{stamps.CLOCK}\])(?P<name>.{{0,200}})\]\s{{1,4}}(?P<time>{stamps.CLOCK})")
_UNNAMED = re.compile(r"(?P<name>)(?P<time>\d\d:\d\d:\d\d)(?:\s.*)?")


def read(source: Source) -> list[Transcript] | None:
    lines = [line for line in map(str.strip, source.lines) if line]
    headers = {at: header for at, line in enumerate(lines) if (header := _HEADER.fullmatch(line))}
    if not headers:
        return None
    unnamed = ((at, _UNNAMED.fullmatch(line)) for at, line in enumerate(lines) if at - 1 not in headers)
    headers = dict(sorted([*headers.items(), *((at, header) for at, header in unnamed if header)]))
    if min(headers) > 3 and len(headers) * 4 < len(lines):
        return None
    cues = [
        Cue(
            " ".join([lines[at][header.end("time") :], *lines[at + 1 : following]]),
            header["name"],
            stamps.seconds(header["time"]),
        )
        for (at, header), following in zip(headers.items(), [*list(headers)[1:], None], strict=True)
    ]
    stamps.count_from_first_time_of_day(cues)
    return [Transcript([*(Cue(line) for line in lines[: min(headers)] if names.is_speech(line)), *cues])]
