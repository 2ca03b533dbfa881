"""Times that a table gives as plain numbers, however a spreadsheet has dressed them."""

import re
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import ReadOptions

_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*(?:(?!\1)[.,]\d+)?")
_WHOLE = re.compile(r"\d{1,9}(?:\.0+)?|\d(?:\.\d{1,8})?[Ee]\+0?\d")
_SERIAL = re.compile(r"[45]\d{4}(?:[.,]\d{1,15})?")


def ungrouped(stamps: list[str]) -> dict[str, str]:
    """The numbers that have marks between thousands, without them. 1,280 is 1.28 unless the rest deny it."""
    grouped = {stamp: match for stamp in stamps if (match := _GROUPED.fullmatch(stamp))}
    marks = {match[1] for match in grouped.values() if match[1] not in ",." or match[2]}
    rest = [stamp for stamp in stamps if stamp and stamp not in grouped]
    falls = any(  # as from 950 to 1,280
        before.isdecimal() and len(before) == 3 and stamp in grouped and stamp[1] == grouped[stamp][1]
        for before, stamp in pairwise(filter(None, stamps))
    )
    for mark, other in (",.", ".,"):
        if not any(mark in stamp for stamp in rest) and (falls or any(other in stamp for stamp in stamps)):
            marks.add(mark)
    return {stamp: stamp.replace(match[1], "") for stamp, match in grouped.items() if match[1] in marks}


def dates(stamps: list[str], of_days: bool) -> dict[str, str]:
    """The dates behind a spreadsheet's counts of days. No offset in seconds is so late and so exact."""
    filled = [stamp for stamp in stamps if stamp]
    if not all(map(_SERIAL.fullmatch, filled)) or not (of_days or any(len(stamp) > 10 for stamp in filled)):
        return {}
    seconds = {stamp: round(float(stamp.replace(",", ".")) * 86_400) for stamp in filled}
    found = {stamp: str(datetime(1899, 12, 30) + timedelta(seconds=each)) for stamp, each in seconds.items()}
    return {stamp: date.removesuffix(" 00:00:00") if of_days else date for stamp, date in found.items()}


def unit(title: str, rows: list[tuple[str, str, str]], options: ReadOptions) -> str:
    """Of each row's start and end, given its text. Nobody takes 20 seconds over each word."""
    numbers = [stamp for row in rows for stamp in row[:2] if stamp]
    if not all(map(_WHOLE.fullmatch, numbers)):
        return "s"
    spans = [row for row in rows if all(row) and row[2].split()]
    if paces := [(float(end) - float(start)) / len(text.split()) for start, end, text in spans]:
        return "ms" if median(paces) > 20 else "s"
    gaps = [later - earlier for earlier, later in pairwise(sorted(map(float, numbers)))]
    if gaps and median(gaps) >= 500:
        option = options.called("time_unit")
        raise InputError(f"The times in {title!r} may be seconds or milliseconds. Set {option} to s or ms.")
    return "s"
