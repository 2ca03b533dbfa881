"""The transcript pane of Teams, copied and pasted. It brings along the text meant for screen readers."""

import re

from hearout.stream.transcripts import markup
from hearout.stream.transcripts.cues import Cue, Source, Transcript

_SPELT = r"(?=\d)(?:(\d\d?) hours? ?)?(?:(\d\d?) minutes? ?)?(?:(\d\d?) seconds?)?"
_CLOCK = re.compile(rf"{_SPELT}(?<=[a-z])\d\d?:\d\d(?::\d\d)?")
_HEADER = re.compile(rf"(.{{1,200}}?) {_SPELT}")
_INITIALS = re.compile(r"[^\Wa-z\d]{1,3}")
_NOTICE = re.compile(r".{0,100} (?:started|stopped) transcription|[-_]{3,}")


def read(source: Source) -> list[Transcript] | None:
    if not any(_CLOCK.fullmatch(line.strip()) for line in source.lines[:200]):
        return None
    lines = (markup.from_markdown(line).strip() for line in source.lines)
    turns: list[tuple[Cue, list[str]]] = []
    said: list[str] = []
    speaker = None
    for line in lines:
        if _CLOCK.fullmatch(line):  # above it stand a new speaker's initials and name
            speaker = said.pop() if said else None
            if len(said) > 1 and _INITIALS.fullmatch(said[-1]):
                said.pop()
        elif (header := _HEADER.fullmatch(line)) and (header[1] == speaker or not (speaker and turns)):
            hours, minutes, seconds = (int(field or 0) for field in header.groups()[1:])
            turns.append((Cue("", header[1], hours * 3600 + minutes * 60 + seconds), said := []))
        elif line and not _NOTICE.fullmatch(line):
            said.append(line)
    for cue, parts in turns:
        cue.text = " ".join(parts)
    return [Transcript([cue for cue, _ in turns])] if turns else None
