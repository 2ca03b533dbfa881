"""LIME for text (Ribeiro et al., 2016): a linear model of how a score moves as words are left out."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.linear_model import Ridge

_KERNEL_WIDTH = 0.25


class Neighbourhood:
    """A text, and copies of it that each lack some words."""

    def __init__(self, words: Sequence[str], samples: int, chance: random.Random) -> None:
        self.words = words
        self.kept = np.ones((samples, len(words)), bool)
        for row in self.kept[1:]:
            row[chance.sample(range(len(words)), chance.randint(1, len(words)))] = False
        self.texts = [" ".join(np.array(words)[row]) for row in self.kept]

    def influences(self, scores: ArrayLike) -> NDArray[np.float64]:
        """Each word's, given each text's score. The copies that are most like the text count most."""
        distances = 1 - np.sqrt(self.kept.mean(1))  # the cosine distance from keeping every word
        nearness = np.exp(-np.square(distances / _KERNEL_WIDTH) / 2)
        found: NDArray[np.float64] = Ridge().fit(self.kept, scores, nearness).coef_
        return found
