"""Rolling captions, such as YouTube's, in which each cue repeats the lines that are still on the screen."""

import re
from itertools import pairwise

from hearout.stream.transcripts import markup

_WORD_STAMP = re.compile(r"<\d[\d:.]{3,15}>")
_SCREEN_LINES = 4


def new_lines(cues: list[list[str]]) -> list[list[str]]:
    """Each cue's lines, less those carried over. Captions that don't roll come back as they are."""
    shown = [[" ".join(markup.from_caption(line).split()) for line in lines] for lines in cues]
    carried = [
        _carried(before, now, lines)
        for (before, now), lines in zip(pairwise([[], *shown]), cues, strict=True)
    ]
    adding = [count for count, lines in zip(carried, cues, strict=True) if count < len(lines)]
    scrolled = sum(map(bool, adding))
    stamped = any(_WORD_STAMP.search(line) for lines in cues for line in lines)
    # People repeat themselves too, so without word stamps it takes a habit of scrolling.
    if not stamped and (not scrolled or scrolled * 3 < len(adding)):
        return cues
    return [lines[count:] for count, lines in zip(carried, cues, strict=True)]


def _carried(before: list[str], now: list[str], raw: list[str]) -> int:
    """A line with word stamps is being spoken, so it is new even where it says the same again."""
    spoken = next((at for at, line in enumerate(raw) if _WORD_STAMP.search(line)), len(raw))
    most = min(len(before), spoken, _SCREEN_LINES)
    return next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)
