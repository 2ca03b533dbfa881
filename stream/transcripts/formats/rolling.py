"""Rolling captions, such as YouTube's, in which each cue repeats the lines that are still on the screen."""

import re
from itertools import pairwise

from hearout.stream.transcripts import markup

_WORD_STAMP = re.compile(r"<\d[\d:.]{3,15}>")
_SCREEN_LINES = 4
_HOLD = 0.05
_SILENCE = 0.5


def new_lines(cues: list[list[str]], times: list[tuple[float, float]]) -> list[list[str]]:
    """Each cue's lines, less those carried over. Captions that don't roll come back as they are."""
    # The same words in another voice are new.
    shown = [[markup.from_caption(line.replace("<v", "v")).split() for line in lines] for lines in cues]
    carried, scrolled, held = [], 0, False
    for (before, now), lines, ((_, ended), (start, end)) in zip(
        pairwise([[], *shown]), cues, pairwise([(0.0, 0.0), *times]), strict=True
    ):
        count = _carried(before, now, lines)
        if count == len(lines) and start - ended >= _SILENCE and end - start > _HOLD:
            count = 0
        carried.append(count)
        scrolled += 0 < count < len(lines)
        held = held or (count == len(lines) > 0 and 0 < end - start <= _HOLD)
    adding = sum(count < len(lines) for count, lines in zip(carried, cues, strict=True))
    stamped = any(_WORD_STAMP.search(line) for lines in cues for line in lines)
    highlighted = sum(any("<u>" in line for line in lines) for lines in cues) * 2 > len(cues)  # by Whisper
    # People repeat themselves too, so without such signs it takes a habit of scrolling.
    if not (stamped or highlighted or (scrolled * 3 >= adding and scrolled + held > 1)):
        return cues
    return [lines[count:] for count, lines in zip(carried, cues, strict=True)]


def _carried(before: list[list[str]], now: list[list[str]], raw: list[str]) -> int:
    """A line with word stamps is being spoken, so it is new even where it says the same again."""
    spoken = next((at for at, line in enumerate(raw) if _WORD_STAMP.search(line)), len(raw))
    most = min(len(before), spoken, _SCREEN_LINES)
    return next((count for count in range(most, 0, -1) if before[-count:] == now[:count]), 0)
