"""The NTCIR-14 STC-3 measures, which compare two distributions along the last axis. Lower is better."""

import numpy as np
from numpy.typing import ArrayLike


def jsd(one: ArrayLike, other: ArrayLike) -> float:
    """Jensen-Shannon divergence, in bits."""
    both = np.array([one, other], float)
    ratios = np.divide(both, both.mean(0), out=np.ones_like(both), where=both > 0)
    return float((both * np.log2(ratios)).sum() / 2)


def rnss(one: ArrayLike, other: ArrayLike) -> float:
    """Root normalised sum of squares."""
    return float(np.sqrt(np.square(np.subtract(one, other)).sum() / 2))


def nmd(one: ArrayLike, other: ArrayLike) -> float:
    """Normalised match distance."""
    gaps = np.cumsum(np.subtract(one, other))
    return float(np.abs(gaps).sum() / (len(gaps) - 1))


def rsnod(one: ArrayLike, other: ArrayLike) -> float:
    """Root symmetric normalised order-aware divergence."""
    both = np.array([one, other], float)
    bins = np.arange(both.shape[1])
    weighted = np.abs(np.subtract.outer(bins, bins)) @ np.square(both[0] - both[1])
    return float(np.sqrt(np.mean([weighted[each > 0].mean() for each in both]) / (len(bins) - 1)))
