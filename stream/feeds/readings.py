"""What one vendor message says, in terms that every vendor shares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, Protocol

from hearout.models.labels import Role

UNIX_TIMES = 1e9
"""A time from here up is Unix seconds, not an offset."""


@dataclass(frozen=True)
class Segment:
    """Speech or a chat message. Times are seconds since the stream began, or Unix seconds."""

    id: str
    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    role: Role | None = None
    lane: str = ""
    """The audio channel. Within one, finished segments do not overlap."""
    edition: int | None = None
    """Where a vendor revises in fixed steps, which step this is. An earlier one never replaces a later."""


@dataclass(frozen=True)
class Reading:
    finals: list[Segment] = field(default_factory=list)
    """One with no text takes back the earlier one with its id."""
    drafts: dict[str, list[Segment]] = field(default_factory=dict)
    """All the interim text that each of these lanes now has."""
    relabelled: list[Segment] = field(default_factory=list)
    """New speakers for earlier segments. Their words count only if the earlier one never came."""
    conversation: str | None = None
    alias: str | None = None
    """A shorter name, for messages that can't give the whole one."""
    stream: str | None = None
    """The vendor's name for the connection."""
    stamp: str | None = None
    """The same when this message is delivered again, and different in another about the same segment."""
    zero: float | None = None
    """The Unix time from which offsets count."""
    serial: int = 0
    """Grows with each new message, whatever order they arrive in."""
    closes: int | None = None
    """The conversation ends after the message with this serial number; with 0, after those so far."""


class Vendor(Protocol):
    """A module for each. Both functions may raise msgspec's `ValidationError`."""

    RELAYED: bool
    """Its messages never name their conversation, and a reconnect restarts their clock."""

    def recognises(self, fields: Mapping[str, Any]) -> bool:
        """Whether no other vendor sends this. It need not be true of messages that carry no speech."""

    def read(self, fields: Mapping[str, Any]) -> Reading: ...


@dataclass(frozen=True)
class Word:
    text: str
    """With the space that leads it, if one does."""
    speaker: str | None
    start: float
    end: float


def by_speaker(whole: Segment, words: Iterable[Word]) -> list[Segment]:
    """A recogniser's result, cut where the speaker changes. Speakers are numbered apart in each channel."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.speaker)]
    channel = "" if whole.lane in ("", "ch_0") else f"{whole.lane}/"
    parts = [
        Segment(
            f"{whole.id}+{at}" if at else whole.id,
            whole.text if len(runs) == 1 else "".join(word.text for word in run),
            whole.speaker if run[0].speaker is None else channel + run[0].speaker,
            run[0].start,
            run[-1].end,
            lane=whole.lane,
            edition=whole.edition,
        )
        for at, run in enumerate(runs)
    ]
    return [part for part in parts or [whole] if part.text.strip()]


def unix(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
