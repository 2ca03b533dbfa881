"""The paper's third table and first figure, beside measures that guessing can't win."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures import acts, cards
from hearout.models.measures.acts import Heard
from hearout.models.measures.statistics import average_precision, figure
from hearout.models.papers.karan import published
from hearout.models.papers.karan.folds import Folds
from hearout.models.papers.karan.systems import BEST, MATCHED, TUNED, heard
from hearout.models.papers.results import PRODUCT, Result, Table, decimal
from hearout.models.papers.significance import difference, margin
from hearout.models.papers.study import Study

_MEASURES = [*map(str.capitalize, ACTS), "Segments"]
_PAIRS = [
    ("BERT-LSTM", "TF-IDF"),
    ("TF-IDF, removed", "TF-IDF"),
    ("BERT-LSTM, removed", "BERT-LSTM"),
    ("BERT-LSTM, replaced", "BERT-LSTM"),
    ("BERT-LSTM, removed throughout", "BERT-LSTM"),
    ("BERT-LSTM, replaced throughout", "BERT-LSTM"),
    ("BERT-LSTM, removed", "BERT-LSTM, replaced"),
    ("BERT-LSTM", "Random 3%"),
    (f"{PRODUCT}, {MATCHED}", BEST),
    (f"{TUNED}, {MATCHED}", BEST),
]


def decisions(study: Study) -> Iterator[Result]:
    folds = Folds(study)
    systems = heard(folds)
    scores = {name: np.array(list(map(_scores, folds.meetings, each))) for name, each in systems.items()}
    rows = []
    for name, each in scores.items():
        if name in published.SCORES:
            rows.append([f"*{name}*", "", *(f"*{_triple(one)}*" for one in published.SCORES[name])])
        flagged = np.concatenate([found.flags for found in systems[name]]).mean()
        rows.append([name, f"{flagged:.1%}", *map(_triple, each.mean(0))])
    margins = [_triple(list(map(margin, each))) for each in scores[BEST].transpose(1, 2, 0)]
    rows.append([f"95% interval of {BEST}, ±", "", *margins])
    yield Table(
        "Precision, recall and F1, within 20 seconds and by segment", ["", "Flagged", *_MEASURES], rows
    )
    yield Table(
        "F1 within 20 utterances, exact AP, and card F1",
        ["", "F1: issue, resolution, agreement", "AP: the same", "Card F1 (95% interval)"],
        [[name, *_other_measures(folds.meetings, each)] for name, each in systems.items()],
    )
    f1 = {name: each[..., 2].T for name, each in scores.items()}
    yield Table(
        "Differences in F1, within 20 seconds and by segment (p)",
        ["This", "less this", *_MEASURES],
        [[one, other, *map(difference, f1[one], f1[other])] for one, other in _PAIRS],
    )
    yield _plot({name: each.mean(1) for name, each in f1.items()})


def _scores(meeting: Meeting, found: Heard) -> list[acts.Scores]:
    return [*acts.in_seconds(meeting, found.flags), acts.in_segments(meeting, found.flags)]


def _other_measures(meetings: Sequence[Meeting], found: Sequence[Heard]) -> list[str]:
    both = list(zip(meetings, found, strict=True))
    lenient = np.mean([acts.in_utterances(meeting, each.flags) for meeting, each in both], 0)[:, 2]
    gold, scores = np.concatenate(list(map(acts.labelled, meetings))), np.concatenate([e.acts for e in found])
    f1 = figure("", cards.f1, [cards.counts(each.anchors, cards.decision_targets(m)) for m, each in both])
    return [
        _triple(lenient),
        _triple(list(map(average_precision, gold.T, scores.T))),
        f"{decimal(f1.value, 2)} ({decimal(f1.low, 2)}–{decimal(f1.high, 2)})",
    ]


def _triple(values: Sequence[float]) -> str:
    return " ".join(map(decimal, values))


def _plot(f1: Mapping[str, NDArray[np.float64]]) -> Figure:
    plot = Figure(figsize=(10, 5), layout="constrained")
    panels = plot.subplots(1, len(_MEASURES), sharex=True, sharey=True)
    for at, (panel, measure) in enumerate(zip(panels, _MEASURES, strict=True)):
        panel.barh(list(f1), [each[at] for each in f1.values()], label="ours")
        theirs = [each[at][2] for each in published.SCORES.values()]
        panel.plot(theirs, list(published.SCORES), "D", color="black", label="published")
        panel.set(title=measure, xlabel="F1")
    panels[0].invert_yaxis()
    plot.legend(*panels[0].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    return plot
