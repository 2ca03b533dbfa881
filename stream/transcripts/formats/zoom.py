"""Zoom's saved captions: `[Ada Voss] 14:03:09`, and the text below it."""

import re

from hearout.stream.transcripts import stamps
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_HEADER = re.compile(rf"\[(?!{stamps.CLOCK}\])(.{{0,200}})\]\s{{1,4}}({stamps.CLOCK})")


def read(source: Source) -> list[Transcript] | None:
    lines = [line for line in map(str.strip, source.lines) if line]
    headers = {at: header for at, line in enumerate(lines) if (header := _HEADER.fullmatch(line))}
    if not headers or min(headers) > 3:
        return None
    cues = [
        Cue(" ".join(lines[at + 1 : following]), header[1], stamps.seconds(header[2]))
        for (at, header), following in zip(headers.items(), [*list(headers)[1:], None], strict=True)
    ]
    stamps.count_from_first_time_of_day(cues)
    return [Transcript(cues)]
