"""Precision-recall and calibration plots of decision cards. They need the `train` extra."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hearout.models.corpora.dialogues import Meeting
from hearout.models.measures import cards
from hearout.models.predictor import Predictor
from hearout.stream.conversation.settings import Settings
from hearout.stream.evaluation.meetings import play

_BINS = (0.2, 0.35, 0.5, 0.7, 0.9, 1.001)
_FEWEST = 5


def plot(sets: Mapping[str, Sequence[Meeting]], predictor: Predictor, path: Path) -> None:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    curve, calibration = figure.subplots(1, 2)
    threshold = predictor.manifest.cards["decision"].threshold
    for title, meetings in sets.items():
        judged, needed = [], 0
        for played in play(meetings, predictor, Settings(sensitivity=0.7)):
            found, targets = (
                played.cards("decision", ("decided", "doubtful")),
                cards.decision_targets(played.meeting),
            )
            verdicts = zip(found, cards.verdicts(played.anchors(found), targets), strict=True)
            judged += [(card.confidence, right) for card, right in verdicts if right is not None]
            needed += sum(not target.optional for target in targets)
        confidence, right = np.array(sorted(judged, reverse=True)).reshape(-1, 2).T
        recall, precision = right.cumsum() / max(needed, 1), right.cumsum() / np.arange(1, len(right) + 1)
        shipped = max(int((confidence >= threshold).sum()) - 1, 0)
        curve.plot(recall, precision, marker="o", markevery=[shipped] if judged else [], label=title)
        bins = [np.digitize(confidence, _BINS) == at for at in range(1, len(_BINS))]
        points = np.array(
            [(confidence[each].mean(), right[each].mean()) for each in bins if each.sum() >= _FEWEST]
        )
        calibration.plot(*points.reshape(-1, 2).T, marker="o")
    calibration.plot([0, 1], [0, 1], color="grey", linestyle=":")
    square = {"xlim": (0, 1), "ylim": (0, 1.02)}
    curve.set(xlabel="recall", ylabel="precision", title="Decision cards (dot: shipped threshold)", **square)
    calibration.set(xlabel="confidence", ylabel="share that are right", title="Calibration", **square)
    curve.legend(loc="lower left", fontsize="small")
    figure.savefig(path, dpi=110)
