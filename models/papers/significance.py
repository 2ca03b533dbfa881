"""Whether one system's scores differ from another's by more than chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import permutation_test

from hearout.models.measures.statistics import figure
from hearout.models.papers.results import decimal

_RESAMPLES = 9999


def margin(scores: Sequence[float]) -> float:
    """Half the width of their mean's 95% bootstrap interval."""
    mean = figure("", np.mean, list(scores))
    return (mean.high - mean.low) / 2


def p_value(one: ArrayLike, other: ArrayLike) -> float:
    """Two-sided, by a permutation test on scores that are paired by conversation."""
    gaps = np.subtract(one, other)
    return float(
        permutation_test([gaps], np.mean, permutation_type="samples", n_resamples=_RESAMPLES, rng=0).pvalue
    )


def difference(one: ArrayLike, other: ArrayLike, places: int = 3) -> str:
    """The mean of the first less the second, with its p-value."""
    p = p_value(one, other)
    shown = "<.001" if p < 0.001 else decimal(p)
    return f"{decimal(float(np.mean(np.subtract(one, other))), places, '+')} ({shown})"
