"""Fits how a bundle weighs cards, so that a confidence of 0.8 is right about four times in five."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hearout.models.bundle import Calibration
from hearout.models.corpora.dialogues import Meeting
from hearout.models.measures import cards
from hearout.models.predictor import Predictor
from hearout.stream.conversation import evidence, meeting
from hearout.stream.conversation.state import Piece
from hearout.stream.evaluation.meetings import TARGETS
from hearout.stream.events import CardKind, Line
from hearout.stream.scoring import Scorer

_THRESHOLDS = {0.5: 0.0, 0.45: 0.0, 0.4: 0.0, 0.35: 0.0, 0.3: 0.01, 0.25: 0.02}
"""Each with the F1 that it must gain to be chosen, because a low one calls long shots decided."""
_PRIOR = 8.0
"""How firmly the fit keeps to the bundle's present weights, so that a few meetings move it little."""


def calibrate(meetings: Sequence[Meeting], predictor: Predictor) -> dict[str, Calibration]:
    scored = [(each, scored_pieces(each, predictor)) for each in meetings]
    return {kind: fit(kind, scored, predictor.manifest.cards[kind]) for kind in evidence.KINDS}


def scored_pieces(labelled: Meeting, predictor: Predictor) -> list[Piece]:
    timed = enumerate(zip(labelled.utterances, cards.starts(labelled), strict=True))
    lines = [
        Line(str(at), line.speaker, start, None, line.text, None, (0, at)) for at, (line, start) in timed
    ]
    return meeting.score(lines, Scorer(predictor))


def fit(kind: CardKind, scored: Sequence[tuple[Meeting, list[Piece]]], prior: Calibration) -> Calibration:
    """A logistic regression on which candidates are right, then the threshold with the best mean F1."""
    rows, needed = [], Counter[str]()
    for labelled, pieces in scored:
        if (targets := TARGETS[kind](labelled)) is not None:
            found = sorted(evidence.candidates(kind, pieces), key=lambda each: -each.confidence(prior))
            verdicts = cards.verdicts([pieces[each.anchor()].start or 0.0 for each in found], targets)
            rows += [
                (labelled.corpus, each, right)
                for each, right in zip(found, verdicts, strict=True)
                if right is not None
            ]
            needed[labelled.corpus] += sum(not target.optional for target in targets)
    if sum(right for _, _, right in rows) < 20:
        return prior
    inputs, right = (
        np.array([[*each.features(), 1.0] for _, each, _ in rows]),
        np.array([row[2] for row in rows]),
    )
    start = np.array([*prior.weights, prior.bias])
    weights = start
    for _ in range(25):  # Newton's method
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chance * (1 - chance)) @ inputs + _PRIOR * np.eye(len(start))
        weights = weights - np.linalg.solve(
            curvature, inputs.T @ (chance - right) + _PRIOR * (weights - start)
        )
    corpus = np.array([row[0] for row in rows])

    def mean_f1(threshold: float) -> float:
        shown = {name: right[(corpus == name) & (chance >= threshold)] for name in needed}
        scores = [cards.f1([(s.sum(), (~s).sum(), needed[name] - s.sum())]) for name, s in shown.items()]
        return sum(scores) / len(scores) - _THRESHOLDS[threshold]

    *slopes, bias = weights.round(3).tolist()
    return Calibration(slopes, bias, max(_THRESHOLDS, key=mean_f1))
