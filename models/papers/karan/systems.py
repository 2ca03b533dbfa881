"""What each system makes of each meeting, having never trained on it."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from hearout.models.bundle import read_manifest
from hearout.models.corpora import Corpora
from hearout.models.labels import ACTS
from hearout.models.measures.acts import LIKELY, Heard
from hearout.models.papers.karan.bert_lstm import windows
from hearout.models.papers.karan.cards import with_cards
from hearout.models.papers.karan.folds import MASKINGS, UNMASKED, Folds
from hearout.models.papers.karan.tf_idf import TfIdf
from hearout.models.papers.results import PRODUCT
from hearout.models.training import recipe
from hearout.models.training.loop import Run

TUNED = f"{PRODUCT}, tuned"
MATCHED = "flagging as many"
BEST = "BERT-LSTM, removed"
_RANDOM_SHARE = 0.03


def heard(folds: Folds) -> dict[str, list[Heard]]:
    """The paper masks the training data. Rows marked "throughout" also mask the meeting that is left out."""
    meetings, study = folds.meetings, folds.study
    folds.train_restarts(MASKINGS)
    chance, shapes = (
        np.random.default_rng(study.seed),
        [(len(each.utterances), len(ACTS)) for each in meetings],
    )
    found = {
        "Flag everything": [np.ones(shape) for shape in shapes],
        f"Random {_RANDOM_SHARE:.0%}": [
            chance.random(shape) * LIKELY / (1 - _RANDOM_SHARE) for shape in shapes
        ],
    }
    for (model, predict), masking in product({"TF-IDF": _tf_idf, "BERT-LSTM": _bert_lstm}.items(), MASKINGS):
        name = model if masking == UNMASKED else f"{model}, {masking}"
        for fold in study.counted(name, range(len(meetings))):
            for title, acts in zip([name, f"{name} throughout"], predict(folds, fold, masking), strict=False):
                found.setdefault(title, []).append(acts)
    systems = {name: with_cards(meetings, each) for name, each in found.items()}
    tuned = [_tuned(folds, fold) for fold in study.counted(TUNED, range(len(meetings)))]
    for name, each in {PRODUCT: study.product.hear(meetings), TUNED: tuned}.items():
        systems |= {name: each, f"{name}, {MATCHED}": _flagging_as_many(each, systems[BEST])}
    return systems


def _flagging_as_many(ours: list[Heard], theirs: list[Heard]) -> list[Heard]:
    """Class weights make the paper's systems flag far more, which its measures reward. No label is read."""
    shares = np.concatenate([each.flags for each in theirs]).mean(0)
    scores = np.concatenate([each.acts for each in ours]).T
    thresholds = [float(np.quantile(act, 1 - share)) for act, share in zip(scores, shares, strict=True)]
    return [Heard(each.acts, each.anchors, thresholds) for each in ours]


def _tf_idf(folds: Folds, fold: int, masking: str) -> Iterator[NDArray[np.float64]]:
    return map(TfIdf(folds.others(fold, masking)).predict, folds.left_out(fold, masking))


def _bert_lstm(folds: Folds, fold: int, masking: str) -> Iterator[NDArray[np.float64]]:
    for meeting in folds.left_out(fold, masking):
        yield folds.bert_lstm(fold, masking, meeting).predict(windows(meeting, folds.vectors))


def _tuned(folds: Folds, fold: int) -> Heard:
    study, others, held = folds.study, folds.others(fold, UNMASKED), folds.meetings[fold]

    def compute(run: Run) -> dict[str, Any]:
        own = Corpora([replace(each, split="train") for each in others])
        tuned = recipe.tune(own, study.bundle, recipe.Recipe(seed=run.seed), run.checkpoints, lambda *_: None)
        [found] = study.engine(tuned, others).hear([held])
        return {"acts": found.acts.tolist(), "anchors": found.anchors}

    kept = study.cached("tuned", [read_manifest(study.bundle), others, held, study.seed], compute)
    return Heard(np.array(kept["acts"]), kept["anchors"])
