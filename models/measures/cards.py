"""Card F1: how well a meeting's cards match its labelled decisions or action items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hearout.models.corpora.dialogues import Meeting

REACH = 10.0
"""Seconds between a card's anchor and a labelled utterance, within which the card hits."""
_SECONDS_A_WORD = 0.4


@dataclass(frozen=True)
class Target:
    times: list[float]
    optional: bool = False
    """Unsure or procedural: it needs no card, and a card on it is not counted."""

    def hit_by(self, anchor: float) -> bool:
        return any(abs(anchor - time) <= REACH for time in self.times)


def starts(meeting: Meeting) -> list[float]:
    """When each utterance starts. One with no time follows the last at speaking pace."""
    times, clock = [], 0.0
    for line in meeting.utterances:
        times.append(clock if line.start is None else line.start)
        clock = times[-1] + _SECONDS_A_WORD * (len(line.text.split()) + 1)
    return times


def decision_targets(meeting: Meeting) -> list[Target]:
    times = starts(meeting)
    return [
        Target([times[at] for at in each.stated], each.unsure or each.procedural)
        for each in meeting.decisions
    ]


def action_targets(meeting: Meeting) -> list[Target] | None:
    times, items = starts(meeting), meeting.action_items
    return None if items is None else [Target([times[at] for at in each.utterances]) for each in items]


def question_targets(meeting: Meeting) -> list[Target] | None:
    times, items = starts(meeting), meeting.open_questions
    return None if items is None else [Target([times[at] for at in each.utterances]) for each in items]


def match(anchors: Sequence[float], targets: Sequence[Target]) -> dict[int, int]:
    """The largest one-to-one matching of cards to required targets. Earlier cards are matched first."""
    holder: dict[int, int] = {}

    def place(card: int, tried: set[int]) -> bool:
        for at, target in enumerate(targets):
            if at not in tried and not target.optional and target.hit_by(anchors[card]):
                tried.add(at)
                if at not in holder or place(holder[at], tried):
                    holder[at] = card
                    return True
        return False

    for card in range(len(anchors)):
        place(card, set())
    return {card: at for at, card in holder.items()}


def verdicts(anchors: Sequence[float], targets: Sequence[Target]) -> list[bool | None]:
    """Whether each card is right, or None where it is not counted."""
    matched, optional = match(anchors, targets), [target for target in targets if target.optional]
    return [
        True if card in matched else None if any(target.hit_by(anchor) for target in optional) else False
        for card, anchor in enumerate(anchors)
    ]


def counts(anchors: Sequence[float], targets: Sequence[Target]) -> tuple[int, int, int]:
    """Right cards, false cards and missed targets."""
    found = verdicts(anchors, targets)
    return (
        found.count(True),
        found.count(False),
        sum(not each.optional for each in targets) - found.count(True),
    )


def f1(counted: ArrayLike) -> float:
    """Of counts summed over meetings."""
    right, false, missed = np.sum(counted, 0)
    return float(2 * right / max(2 * right + false + missed, 1))


def precision(counted: ArrayLike) -> float:
    right, false, _ = np.sum(counted, 0)
    return float(right / max(right + false, 1))


def recall(counted: ArrayLike) -> float:
    right, _, missed = np.sum(counted, 0)
    return float(right / max(right + missed, 1))
