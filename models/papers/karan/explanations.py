"""The paper's second figure, and the same question put to many utterances: which words move a BERT-LSTM?"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray

from hearout.models.errors import InputError
from hearout.models.labels import ACTS, ISSUE, RESOLUTION
from hearout.models.measures.acts import labelled
from hearout.models.papers.karan import published
from hearout.models.papers.karan.bert_lstm import REACH, Vectors, windows
from hearout.models.papers.karan.folds import REMOVED, UNMASKED, Folds
from hearout.models.papers.karan.lime import Neighbourhood
from hearout.models.papers.karan.topic_words import TOPIC_WORDS
from hearout.models.papers.results import Result, Table, decimal
from hearout.models.papers.significance import difference
from hearout.models.papers.study import Study
from hearout.models.training.topics import words

_UTTERANCES, _SAMPLES, _PLOTTED_WORDS = 40, 200, 8
_COMPARED = (UNMASKED, REMOVED)


@dataclass(frozen=True)
class _Case:
    fold: int
    utterance: int
    act: int
    near: Neighbourhood

    @property
    def topical(self) -> NDArray[np.bool_]:
        return np.array([not TOPIC_WORDS.isdisjoint(words(word)) for word in self.near.words])


@dataclass(frozen=True)
class _Explanation:
    case: _Case
    probability: float
    influences: NDArray[np.float64]

    def topic_share(self) -> float:
        sizes = np.abs(self.influences)
        return float(sizes[self.case.topical].sum() / sizes.sum())

    def topic_push(self) -> float:
        return float(self.influences[self.case.topical].sum())


_MEASURES = {
    "Share of all influence": _Explanation.topic_share,
    "Added to the probability": _Explanation.topic_push,
}


def explanations(study: Study) -> Iterator[Result]:
    folds, chance = Folds(study), random.Random(study.seed)
    cases = {act: list(_cases(folds, act, chance)) for act in (ISSUE, RESOLUTION)}
    if min(map(len, cases.values())) < 2:
        raise InputError(
            "Too few of these issues and resolutions hold a remote-control topic word to explain."
        )
    folds.train_restarts(_COMPARED)
    drawn = {act: chance.sample(each, min(_UTTERANCES, len(each))) for act, each in cases.items()}
    every = cases[ISSUE] + cases[RESOLUTION]
    shown = [
        max(every, key=lambda case: len(wanted.intersection(words(case.near.texts[0]))))
        for wanted in published.EXPLAINED
    ]
    vectors = folds.embedder.vectors(
        text for each in (*drawn.values(), shown) for case in each for text in case.near.texts
    )
    rows = []
    for act, each in drawn.items():
        pairs = [
            list(_explain(folds, case, vectors)) for case in study.counted(f"Explaining {ACTS[act]}s", each)
        ]
        for name, measure in _MEASURES.items():
            before, after = np.transpose([list(map(measure, pair)) for pair in pairs])
            means = decimal(before.mean()), decimal(after.mean())
            rows.append([f"{len(each)} {ACTS[act]}s", name, *means, difference(after, before)])
    yield Table(
        "The influence of topic words, by LIME",
        ["", "", "Unmasked", "Removed in training", "Difference (p)"],
        rows,
    )
    yield _plot([list(_explain(folds, case, vectors)) for case in shown])


def _cases(folds: Folds, act: int, chance: random.Random) -> Iterator[_Case]:
    """The utterances of this act that hold a topic word."""
    for fold, meeting in enumerate(folds.meetings):
        for at in labelled(meeting)[:, act].nonzero()[0].tolist():
            if TOPIC_WORDS.intersection(words(text := meeting.utterances[at].text)):
                yield _Case(fold, at, act, Neighbourhood(text.split(), _SAMPLES, chance))


def _explain(folds: Folds, case: _Case, vectors: Vectors) -> Iterator[_Explanation]:
    """By the two networks that never saw its meeting. The utterances either side stay as they are."""
    meeting = folds.meetings[case.fold]
    varied = windows(meeting, folds.vectors)[case.utterance].repeat(_SAMPLES, 1, 1)
    varied[:, REACH] = torch.stack([vectors[text] for text in case.near.texts])
    for masking in _COMPARED:
        scores = folds.bert_lstm(case.fold, masking, meeting).predict(varied)[:, case.act]
        yield _Explanation(case, scores[0], case.near.influences(scores))


def _plot(explained: Sequence[Sequence[_Explanation]]) -> Figure:
    plot = Figure(figsize=(9, 5.4), layout="constrained")
    for panels, pair in zip(plot.subplots(len(explained), 2, sharex="row"), explained, strict=True):
        for panel, masking, each in zip(panels, _COMPARED, pair, strict=True):
            top = np.argsort(np.abs(each.influences))[-_PLOTTED_WORDS:]
            colours = np.where(each.case.topical[top], "tab:orange", "tab:blue")
            labels = [each.case.near.words[at] for at in top]
            panel.barh(range(len(top)), each.influences[top], tick_label=labels, color=colours)
            panel.locator_params("x", nbins=4)
            panel.set_title(f"{masking.capitalize()}: P({ACTS[each.case.act]}) = {each.probability:.2f}")
    plot.supxlabel("Influence on the probability. Topic words are orange.", fontsize="medium")
    return plot
