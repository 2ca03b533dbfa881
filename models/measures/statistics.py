"""Figures, their intervals, and measures of ranking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")
_RESAMPLES = 300


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    low: float
    high: float
    baseline: float | None = None


def figure(
    name: str, measure: Callable[[list[T]], Any], each: Sequence[T], baseline: Sequence[T] = ()
) -> Figure:
    """A measure of the conversations, with its 95% bootstrap interval and the same measure of a baseline."""
    draws = np.random.default_rng(0).integers(len(each), size=(_RESAMPLES, len(each)))
    low, high = np.percentile([measure([each[at] for at in draw]) for draw in draws], [2.5, 97.5])
    trivial = float(measure(list(baseline))) if baseline else None
    return Figure(name, float(measure(list(each))), float(low), float(high), trivial)


def average_precision(truth: ArrayLike, scores: ArrayLike) -> float:
    """Tied scores count as one threshold, so a constant score gives the share of positives."""
    _, level = np.unique(-np.asarray(scores, float), return_inverse=True)
    positives = np.bincount(level, np.asarray(truth, float))
    return float(
        (positives * positives.cumsum() / np.bincount(level).cumsum()).sum() / max(positives.sum(), 1)
    )


def spearman(pairs: ArrayLike) -> float:
    def ranks(values: ArrayLike) -> NDArray[np.float64]:
        _, level, ties = np.unique(values, return_inverse=True, return_counts=True)
        middles: NDArray[np.float64] = (ties.cumsum() - ties / 2)[level]
        return middles

    one, other = map(ranks, np.transpose(pairs))
    return float(np.corrcoef(one, other)[0, 1]) if np.ptp(one) and np.ptp(other) else 0.0
