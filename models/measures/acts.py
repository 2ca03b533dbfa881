"""The measures of decision acts in Karan et al. (2021). Both forgive a flag that is only near an act."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures import cards

Flags = NDArray[np.bool_]
"""A row for each utterance of a meeting, and a column for each act."""
Scores = tuple[float, float, float]
"""Precision, recall and F1."""

LIKELY = 0.5
"""The probability from which an act counts as flagged, here as on the dashboard."""
_TOLERANCE = 20
_SEGMENT_SECONDS = 30


@dataclass(frozen=True)
class Heard:
    """What a system makes of a meeting: each utterance's probability of each act, and its cards' times."""

    acts: NDArray[np.float64]
    anchors: list[float]
    thresholds: Sequence[float] = (LIKELY,) * len(ACTS)

    @property
    def flags(self) -> Flags:
        return self.acts >= np.array(self.thresholds)


def labelled(meeting: Meeting) -> Flags:
    gold = np.zeros((len(meeting.utterances), len(ACTS)), bool)
    for decision in meeting.decisions:
        for column, act in enumerate(ACTS):
            gold[getattr(decision, act), column] = True
    return gold


def in_utterances(meeting: Meeting, flags: Flags) -> list[Scores]:
    """For each act, as the paper has it: a flag and an act within 20 utterances make each other right."""
    scores = []
    for near in _near(np.arange(len(flags)), labelled(meeting), flags):
        precision, recall = (float(each.mean()) if each.size else 0.0 for each in (near.any(0), near.any(1)))
        scores.append((precision, recall, 2 * precision * recall / (precision + recall or 1)))
    return scores


def in_seconds(meeting: Meeting, flags: Flags) -> list[Scores]:
    """For each act, in the reading that is nearest the published scale.

    A hit is a labelled act with a flag within 20 seconds, and a false alarm is a flag with no such act.
    """
    return [
        _scores(near.any(1).sum(), (~near.any(0)).sum(), (~near.any(1)).sum())
        for near in _near(np.array(cards.starts(meeting)), labelled(meeting), flags)
    ]


def _near(places: NDArray[np.number], gold: Flags, flags: Flags) -> Iterator[NDArray[np.bool_]]:
    """For each act, whether each labelled utterance (a row) is near each flagged one."""
    for wanted, found in zip(gold.T, flags.T, strict=True):
        yield np.abs(np.subtract.outer(places[wanted], places[found])) <= _TOLERANCE


def in_segments(meeting: Meeting, flags: Flags) -> Scores:
    """Over 30-second segments. One is wanted if it holds an act, or lies between two of one decision."""
    segment = (np.array(cards.starts(meeting)) // _SEGMENT_SECONDS).astype(int)
    acts = sorted(
        (segment[at], at, number)
        for number, decision in enumerate(meeting.decisions)
        for at in decision.issue + decision.stated
    )
    wanted = {place for place, _, _ in acts}
    for (first, _, one), (last, _, other) in pairwise(acts):
        if one == other:
            wanted.update(range(first, last))
    found = set(segment[flags.any(1)])
    return _scores(len(wanted & found), len(found - wanted), len(wanted - found))


def _scores(*counts: int) -> Scores:
    return cards.precision([counts]), cards.recall([counts]), cards.f1([counts])
