"""Times as transcripts write them: offsets, times of day and dates."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import Cue, ReadOptions

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?: ?[AaPp]\.?[Mm]\b\.?)?"
"""Matches 0:14, 01:02:10.5 and 2:05 PM."""

_DAY = 86_400
_EVENING = 6 * 3600
"""No recording is silent for this long before its first word, so such a stamp is a time of day."""
_CLOCK = re.compile(
    r"(?<![\d:+-])(\d{1,4}):(\d\d?)(?::(\d\d?))?(?:[.,](\d{1,9})|[:;](\d\d))?(?:\s?([ap])\.?m\b\.?)?", re.I
)
_NUMBER = re.compile(r"(\d{1,16}(?:[.,]\d{0,20})?(?:e[+-]?\d\d?)?|[.,]\d{1,20}) ?(ms|s|secs?)?", re.I)
_SPELT = re.compile(r"(?:(\d{1,3}) ?h)? ?(?:(\d{1,4}) ?m(?:in)?)? ?(?:(\d{1,2}(?:\.\d{1,9})?) ?s)?")
_UNIX = 1e9


def seconds(stamp: str) -> float | None:
    """The value of 1:02:10, 0:14 (minutes and seconds), 2:05 PM, 1m30s or 12.5. None for anything else."""
    if clock := _CLOCK.fullmatch(stamp):
        return _clock(clock, hours_first=False)
    if number := _NUMBER.fullmatch(stamp):
        return float(number[1].replace(",", ".")) / (1000 if number[2] == "ms" else 1)
    if stamp.strip() and (spelt := _SPELT.fullmatch(stamp)):
        return int(spelt[1] or 0) * 3600 + int(spelt[2] or 0) * 60 + float(spelt[3] or 0)
    return None


def is_number(stamp: str) -> bool:
    number = _NUMBER.fullmatch(stamp)
    return bool(number and not number[2])


def instant(stamp: str, day_first: bool = False) -> float | None:
    """Unix seconds of a date with or without a time. One that names no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(stamp)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        clock = _CLOCK.search(stamp) if len(stamp) < 80 else None
    date = stamp.replace(clock[0], "00:00:00", 1) if clock else stamp
    midnight = _midnight(date, day_first) if len(date) < 80 else None
    return None if midnight is None else midnight + (_clock(clock, hours_first=True) if clock else 0)


def place(cues: list[Cue], stamps: Sequence[tuple[str, str]], options: ReadOptions) -> None:
    """Sets each cue's times from its start and end as written, either of which may be empty."""
    readings = []
    for day_first in {"dmy": [True], "mdy": [False], None: [False, True]}[options.date_order]:
        values = {stamp: _value(stamp, day_first) for pair in stamps for stamp in pair if stamp}
        unread = next((stamp for stamp, value in values.items() if value is None), None)
        if unread is None:
            readings.append([Cue("", None, values.get(start), values.get(end)) for start, end in stamps])
            first = next((start for start, _ in stamps if start), "")
            _rebase(
                readings[-1], of_day=first.lower().endswith(("m", "m.")) or first.count(":") == 2, at=first
            )
            if seconds(first) is not None:
                break
    if not readings:
        raise InputError(f"{unread!r:.60} is not a time. Write seconds, hh:mm:ss or 2026-03-02 14:00:05.")
    if readings[0] != readings[-1]:
        raise InputError(f"Dates such as {first!r} may put the day or the month first. Set --date-order.")
    for cue, timed in zip(cues, readings[0], strict=True):
        cue.start, cue.end = timed.start, timed.end


def count_from_first(cues: list[Cue]) -> None:
    origin = min((cue.start for cue in cues if cue.start is not None), default=0.0)
    for cue in cues:
        cue.start, cue.end = (None if at is None else round(at - origin, 3) for at in (cue.start, cue.end))


def count_from_first_time_of_day(cues: list[Cue]) -> None:
    """A large step back means midnight, or one o'clock on a twelve-hour clock."""
    passed = previous = 0.0
    for cue in cues:
        if cue.start is not None:
            if (back := previous - cue.start) > _DAY / 4:
                passed += _DAY / 2 if 12 * 3600 <= previous < 13 * 3600 and back < _DAY / 2 else _DAY
            previous, cue.start = cue.start, cue.start + passed
            cue.end = None if cue.end is None else cue.end + passed
    count_from_first(cues)


def _rebase(cues: list[Cue], of_day: bool, at: str) -> None:
    first = next((cue.start for cue in cues if cue.start is not None), 0.0)
    if first >= _UNIX or seconds(at) is None:
        count_from_first(cues)
    elif of_day and (first >= _EVENING or not at[-1].isdigit()):
        count_from_first_time_of_day(cues)


def _value(stamp: str, day_first: bool) -> float | None:
    value = seconds(stamp)
    if value is None:
        return instant(stamp, day_first)
    while value >= _UNIX * 100:  # Unix milliseconds or microseconds
        value /= 1000
    return value


def _clock(clock: re.Match[str], hours_first: bool) -> float:
    first, second, third, fraction, frames, half = clock.groups()
    fields = (first, second, third or 0) if third or half or hours_first else (0, first, second)
    hours, minutes, whole = map(int, fields)
    if half:
        hours = hours % 12 + (12 if half in "pP" else 0)
    # Video editors count frames, at a rate that the stamp doesn't give.
    part = min(int(frames) / 30, 0.99) if frames else float(f"0.{fraction or 0}")
    return round(hours * 3600 + minutes * 60 + whole + part, 6)


@lru_cache(maxsize=1024)
def _midnight(date: str, day_first: bool) -> float | None:
    from dateutil import parser

    numeric = re.search(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2\d", date)
    try:
        moment = parser.parse(
            date,
            datetime(2000, 1, 1),
            dayfirst=day_first and bool(numeric),
            tzinfos=lambda _, east: east or 0,
        )
        if numeric and moment.day != int(numeric[1 if day_first else 3]):
            return None  # dateutil swaps the fields when the order that it was given is impossible
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError):
        return None
