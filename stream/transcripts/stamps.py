"""Times as transcripts write them: offsets, times of day and dates."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import Cue, ReadOptions

CLOCK = r"\d{1,3}:\d\d(?::\d\d(?:[:;]\d\d)?)?(?:[.,]\d{1,9})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
"""Matches 0:14, 01:02:10.5 and 2:05 PM."""

_DAY = 86_400
MORNING = 6 * 3600
"""No recording is silent for this long before its first word, so such a stamp is a time of day."""
_CLOCK = re.compile(
    r"(?<![\d:+-])(\d{1,4}):(\d\d?)(?::(\d\d?))?(?:[.,](\d{1,9})|[:;](\d\d))?(?:\s?([ap])\.?m\b\.?)?", re.I
)
_NUMBER = re.compile(r"(-?\d{1,16}(?:[.,]\d{0,20})?(?:e[+-]?\d\d?)?|[.,]\d{1,20}) ?(ms|s|secs?)?", re.I)
_SPELT = re.compile(r"(?:(\d{1,3}) ?h)? ?(?:(\d{1,4}) ?m(?:in)?)? ?(?:(\d{1,2}(?:\.\d{1,9})?) ?s)?")
_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2\d{2,4}")
_DATE_LIKE = re.compile(r"\d[/:-]\d|\d\.\d\d?\.\d|[A-Za-z]{3}.*\d{4}")
_UNIX = 1e9
_FASTEST_SPEECH = 6
"""Words a second."""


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


def place(
    cues: list[Cue], stamps: Sequence[tuple[str, str]], options: ReadOptions, in_order: bool = False
) -> None:
    """Sets each cue's times from its start and end as written, either of which may be empty.

    Where the cues are `in_order`, a clock that starts again is a further part of the recording.
    """
    starts = [start for start, _ in stamps if start]
    if not starts:
        return
    day_first = with_date_order(starts, options).date_order == "dmy"
    if of_day := _are_hours_and_minutes(cues, stamps):
        stamps = _with_seconds(stamps)
    for cue, pair in zip(cues, stamps, strict=True):
        cue.start, cue.end = (_value(stamp, day_first) if stamp else None for stamp in pair)
    first = _value(starts[0], day_first)
    dated = [cue.start >= _UNIX / 2 for cue in cues if cue.start is not None]
    if any(dated) and not all(dated):
        odd = starts[dated.index(not dated[0])]
        raise InputError(
            f"{starts[0][:60]!r} and {odd[:60]!r} can't be put in order. Give all times a date, or none."
        )
    if first >= _UNIX or seconds(starts[0]) is None:
        count_from_first(cues)
    elif of_day or ((clock := _CLOCK.fullmatch(starts[0])) and clock[3] and first >= MORNING):
        count_from_first_time_of_day(cues)
    elif in_order:
        _join_parts([cue for cue in cues if cue.end is None])


def _are_hours_and_minutes(cues: list[Cue], stamps: Sequence[tuple[str, str]]) -> bool:
    """14:02 is minutes and seconds, unless it has a PM, passes midnight or leaves no time for the words."""
    timed = [(cue, _CLOCK.fullmatch(start)) for cue, (start, _) in zip(cues, stamps, strict=True) if start]
    clocks = [clock for _, clock in timed if clock]
    if len(clocks) < len(timed) or clocks[0][6]:
        return len(clocks) == len(timed)
    if any(clock[3] or clock[4] or int(clock[1]) > 23 for clock in clocks) or int(clocks[0][1]) < 6:
        return False
    hours = [int(clock[1]) for clock in clocks]
    span = abs(_clock(clocks[-1], hours_first=False) - _clock(clocks[0], hours_first=False))
    words = sum(len(cue.text.split()) for cue, _ in timed[:-1])
    return words > _FASTEST_SPEECH * (span + 1) or not {(23, 0), (12, 1)}.isdisjoint(pairwise(hours))


def _with_seconds(stamps: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Slack writes PM only where the speaker changes."""
    half = ""

    def full(stamp: str) -> str:
        nonlocal half
        if not (clock := _CLOCK.fullmatch(stamp)):
            return stamp
        half = f"{clock[6]}m" if clock[6] else half
        return f"{clock[1]}:{clock[2]}:{clock[3] or 0}.{clock[4] or 0}{half}"

    return [(full(start), full(end)) for start, end in stamps]


def _join_parts(cues: list[Cue]) -> None:
    timed = [(cue, cue.start) for cue in cues if cue.start is not None]
    passed = 0.0
    for at, (cue, start) in enumerate(timed[1:], 1):
        before, after = timed[at - 1][1], timed[min(at + 1, len(timed) - 1)][1]
        if start < 60 and max(start, after) < before - 60:  # one slip of the pen is not a new part
            passed += before
        cue.start = start + passed


def with_date_order(stamps: Sequence[str], options: ReadOptions) -> ReadOptions:
    """Settles whether 01/02 begins with the day, where these dates show it or it makes no difference."""
    dates = {date[0]: date for stamp in stamps if (date := _NUMERIC_DATE.search(stamp))}.values()
    if options.date_order or not dates:
        return options
    if any(int(date[1]) > 12 for date in dates):
        return replace(options, date_order="dmy")
    if len(dates) > 1 and all(int(date[3]) <= 12 for date in dates):
        shown = " and ".join(date[0] for date in list(dates)[:2])
        option = options.called("date_order")
        raise InputError(f"{shown} may begin with the day or the month. Set {option} to dmy or mdy.")
    return replace(options, date_order="mdy")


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


def _value(stamp: str, day_first: bool) -> float:
    value = seconds(stamp)
    while value is not None and value >= _UNIX * 100:  # Unix milliseconds or microseconds
        value /= 1000
    if value is None and (value := _instant(stamp, day_first)) is None:
        raise InputError(f"{stamp[:60]!r} is not a time. Write seconds, hh:mm:ss or 2026-03-02 14:00:05.")
    return value


def _instant(stamp: str, day_first: bool) -> float | None:
    """Unix seconds of a date with or without a time. One that names no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(stamp)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        clock = _CLOCK.search(stamp) if len(stamp) < 80 else None
    date = stamp.replace(clock[0], "00:00:00", 1) if clock else stamp
    midnight = _midnight(date, day_first) if len(date) < 80 and _DATE_LIKE.search(date) else None
    return None if midnight is None else midnight + (_clock(clock, hours_first=True) if clock else 0)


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

    numeric = _NUMERIC_DATE.search(date)
    try:
        moment = parser.parse(
            date,
            default=datetime(2000, 1, 1),
            dayfirst=day_first and bool(numeric),
            tzinfos=lambda _, east: east or 0,
        )
        if numeric and moment.day != int(numeric[1 if day_first else 3]):
            return None  # dateutil swaps the fields when the order that it was given is impossible
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError):
        return None
