"""A name on a line of its own, with no colon or stamp, and what they said below it."""

from collections import Counter

from hearout.stream.transcripts import markup, names
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.looks import Look, look


def read(source: Source) -> list[Transcript] | None:
    lines = [line.strip() for line in markup.lines_of(source.lines, source.suffix) if line.strip()]
    bare = [line.lstrip("# ").strip("[]") for line in lines]
    counts = Counter(line for line in bare if names.stands_alone(line))
    # A short answer can recur too, but it comes straight after a name.
    regulars = {line for line, count in counts.items() if count > 1 and look(line) == Look.NAME}
    headers: list[int] = []
    for at, line in enumerate(bare[:-1]):
        occasional = headers and line in counts and " " in line and look(line) == Look.NAME
        if (line in regulars or occasional) and (not headers or headers[-1] < at - 1):
            headers.append(at)
    if len({bare[at] for at in headers}) < 2 or headers[0] > 10 or len(headers) * 6 < len(lines):
        return None
    if sum(bool(speaker) for speaker, _ in names.split(lines)) * 2 > len(headers):
        return None
    cues = [
        Cue(" ".join(lines[at + 1 : following]), bare[at])
        for at, following in zip(headers, [*headers[1:], None], strict=True)
    ]
    above = [Cue(line) for line in lines[: headers[0]] if names.is_speech(line)]
    if (
        headers[0] > 1
        and bare[headers[0] - 2] in counts
        and above
        and above[-1].text == lines[headers[0] - 1]
    ):
        above[-1].speaker = bare[headers[0] - 2]  # the opener may speak only once
    return [Transcript(above + cues)]
