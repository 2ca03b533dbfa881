"""Scores what a system makes of rated helpdesk chats, as NTCIR-14 STC-3 does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from hearout.models.corpora.dialogues import Chat
from hearout.models.labels import ALL_NUGGETS, NUGGET_COLUMNS, QUALITIES
from hearout.models.measures.distributions import jsd, nmd, rnss, rsnod

Distribution = list[float]


@dataclass(frozen=True)
class Estimate:
    """A distribution over its role's nuggets for each turn, and one over ratings for A, E and S, or some."""

    nuggets: list[Distribution] = field(default_factory=list)
    quality: dict[str, Distribution] = field(default_factory=dict)


def uniform(chat: Chat) -> Estimate:
    return _from_labels(chat, lambda shares: [1 / len(shares)] * len(shares))


def popularity(chat: Chat) -> Estimate:
    """An oracle, which puts everything on the label that most raters chose, or shares it among ties."""
    return _from_labels(
        chat, lambda shares: [(each == max(shares)) / shares.count(max(shares)) for each in shares]
    )


def _from_labels(chat: Chat, guess: Callable[[Distribution], Distribution]) -> Estimate:
    quality = dict(zip(QUALITIES, map(guess, chat.quality), strict=True))
    return Estimate(list(map(guess, chat.nuggets)), quality)


def errors(estimated: Iterable[tuple[Chat, Estimate]]) -> dict[str, list[float]]:
    """Each measure's name, with its value for each chat."""
    found = defaultdict(list)
    for chat, estimate in estimated:
        for measure in (jsd, rnss) if estimate.nuggets else ():
            found[f"nugget {measure.__name__.upper()}"].append(_nugget_error(measure, chat, estimate))
        for measure in (nmd, rsnod):
            for name, ratings in estimate.quality.items():
                gold = chat.quality[QUALITIES.index(name)]
                found[f"{name} {measure.__name__.upper()}"].append(measure(ratings, gold))
    return dict(found)


def _nugget_error(
    measure: Callable[[Distribution, Distribution], float], chat: Chat, estimate: Estimate
) -> float:
    """The mean of the customer turns' mean and the helpdesk turns' mean."""
    sides = defaultdict(list)
    for turn, ours, gold in zip(chat.turns, estimate.nuggets, chat.nuggets, strict=True):
        sides[turn.sender].append(measure(ours, gold))
    return float(np.mean([np.mean(side) for side in sides.values()]))


def confusion(estimated: Iterable[tuple[Chat, Estimate]]) -> NDArray[np.int_]:
    """The likeliest nugget (a row) against the raters' favourite. A turn with two favourites counts twice."""
    counts = np.zeros((len(ALL_NUGGETS), len(ALL_NUGGETS)), int)
    for chat, estimate in estimated:
        for turn, ours, gold in zip(chat.turns, estimate.nuggets, chat.nuggets, strict=True):
            places = np.array(NUGGET_COLUMNS[turn.sender])
            counts[places[np.argmax(ours)], places[np.equal(gold, max(gold))]] += 1
    return counts


def label_scores(counts: NDArray[np.int_]) -> Sequence[float]:
    """From a confusion matrix: accuracy, macro precision, macro recall, and the last two's harmonic mean."""
    precision, recall = (np.mean(counts.diagonal() / counts.sum(axis).clip(1)) for axis in (1, 0))
    return (
        counts.trace() / counts.sum(),
        precision,
        recall,
        2 * precision * recall / (precision + recall or 1),
    )
