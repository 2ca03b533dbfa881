"""Google Meet's document: `Name: text` lines, between a list of attendees and a closing notice."""

import re

from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import plain

_NOTICE = re.compile(
    r"(?:Meeting|Transcription) ended after \d\d?:\d\d|This editable transcript was computer generated"
    r"|People can also change the text after it was created"
)
_HEADING = re.compile(r"(?:.{0,200} \\?[-–] |\W{0,4})Transcript")
_STAMP = re.compile(r"\d\d:\d\d:\d\d(?:\** \{#.*\})?")


def read(source: Source) -> list[Transcript] | None:
    bare = [line.strip().strip("#*_ ") for line in source.lines]
    start = next((at for at, line in enumerate(bare) if _HEADING.fullmatch(line) and ": " not in line), -1)
    if not (any(map(_NOTICE.match, bare)) or (start > 0 and "Attendees" in bare[:start])):
        return None
    filled = [at for at in range(start + 1, len(bare)) if bare[at]]
    if len(filled) > 2 and (bare[filled[0]], bare[filled[2]]) == ("Attendees", "Transcript"):
        filled = filled[3:]
    kept = [at for at in filled if not (_NOTICE.match(bare[at]) or _STAMP.fullmatch(bare[at]))]
    return plain.turns([source.lines[at] for at in kept], source, generated=True)
