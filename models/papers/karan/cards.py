"""Makes cards from act probabilities, which the paper's systems stop at, so that they have a card F1."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import AGREEMENT, RESOLUTION
from hearout.models.measures import cards
from hearout.models.measures.acts import Heard

_REPLIES, _APART_SECONDS, _THRESHOLDS = 3, 60, 40


def with_cards(meetings: Sequence[Meeting], found: Sequence[NDArray[np.float64]]) -> list[Heard]:
    """Each meeting takes the threshold that gives the other meetings their best card F1."""
    peaks = list(map(_peaks, meetings, found))
    thresholds = np.quantile(
        [score for each in peaks for score in each.values()], np.linspace(0, 1, _THRESHOLDS)
    )
    shown = [[[at for at, score in each.items() if score >= least] for least in thresholds] for each in peaks]
    counts = np.array(
        [
            [cards.counts(anchors, cards.decision_targets(meeting)) for anchors in options]
            for meeting, options in zip(meetings, shown, strict=True)
        ]
    )
    best = [np.argmax([cards.f1([row]) for row in counts.sum(0) - own]) for own in counts]
    return [Heard(acts, options[at]) for acts, options, at in zip(found, shown, best, strict=True)]


def _peaks(meeting: Meeting, acts: NDArray[np.float64]) -> dict[float, float]:
    """The times and scores of the likeliest resolutions that get an agreement, at least a minute apart."""
    agreed = sliding_window_view(np.pad(acts[:, AGREEMENT], (0, _REPLIES)), _REPLIES + 1).max(1)
    scores, times = acts[:, RESOLUTION] * agreed, cards.starts(meeting)
    peaks: dict[float, float] = {}
    for at in np.argsort(-scores, kind="stable"):
        if all(abs(times[at] - other) >= _APART_SECONDS for other in peaks):
            peaks[times[at]] = scores[at]
    return peaks
