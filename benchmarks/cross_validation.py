"""The cross-validated figures in the model card: `python -m benchmarks.cross_validation --help`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import typer
from msgspec.structs import replace
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from hearout.cli.evaluate import show
from hearout.models import bundle
from hearout.models.corpora import Corpora, load
from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures.statistics import average_precision
from hearout.models.predictor import Predictor
from hearout.models.training import recipe
from hearout.stream.evaluation.calibration import calibrate
from hearout.stream.evaluation.meetings import Played, act_figures, card_figures, play

_WORK = Path(__file__).parents[1] / ".cache/cross-validation"
app = typer.Typer()


@app.command()
def dda(data: list[Path], folds: int = 6, model: Path = bundle.DEFAULT) -> None:
    """Tunes the bundle's heads and calibrates its cards on the other folds' meetings."""
    meetings = [replace(each, split="train") for each in load(data).meetings if each.corpus == "dda"]
    played: list[Played] = []
    baseline = []
    for fold in range(folds):
        held = meetings[fold::folds]
        rest = [each for each in meetings if each not in held]
        tuned = recipe.tune(Corpora(rest), model, recipe.Recipe(), _WORK, lambda *_: None)
        played += play(held, calibrated(tuned, rest))
        baseline.append(list(tf_idf(rest, held)))
    show(f"dda, {folds} folds", [*card_figures(played), *act_figures(played)])
    for act, scored in zip(ACTS, zip(*baseline, strict=True), strict=True):
        print(f"TF-IDF {act} AP: {average_precision(*np.hstack(scored)):.3f}")


@app.command()
def organisations(data: list[Path], folds: int = 3, epochs: int = 1) -> None:
    """Trains and calibrates a bundle without each fold's organisations. To save time, none is distilled."""
    corpora = load(data)
    names = sorted({each.organisation for each in corpora.meetings} - {""})
    played: list[Played] = []
    for fold in range(folds):
        held = [each for each in corpora.meetings if each.organisation in names[fold::folds]]
        rest = [each for each in corpora.meetings if each.organisation not in names[fold::folds]]
        chosen = recipe.Recipe(epochs=epochs, depth=0)
        trained = recipe.train(Corpora(rest, [], corpora.archives), chosen, _WORK, lambda *_: None)
        played += play(held, calibrated(trained, [each for each in rest if each.split == "validation"]))
        show(", ".join(names[fold::folds]), list(card_figures(played[-len(held) :])))
    show("All organisations", [*card_figures(played), *act_figures(played)])


def calibrated(folder: Path, meetings: Sequence[Meeting]) -> Predictor:
    predictor = Predictor(folder)
    predictor.manifest = replace(predictor.manifest, cards=calibrate(meetings, predictor))
    return predictor


def tf_idf(train: Sequence[Meeting], test: Sequence[Meeting]) -> Iterator[np.ndarray]:
    """Each act's labels and scores, from logistic regression on an utterance and two either side."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2).fit(
        line.text for each in train for line in each.utterances
    )

    def inputs(meetings: Sequence[Meeting]) -> object:
        padded = [["", "", *(line.text for line in each.utterances), "", ""] for each in meetings]
        shifted = ([text for texts in padded for text in texts[at : len(texts) - 4 + at]] for at in range(5))
        return hstack([words.transform(texts) for texts in shifted])

    def labels(meetings: Sequence[Meeting], act: str) -> list[bool]:
        return [
            any(at in getattr(decision, act) for decision in each.decisions)
            for each in meetings
            for at in range(len(each.utterances))
        ]

    for act in ACTS:
        model = LogisticRegression(class_weight="balanced").fit(inputs(train), labels(train, act))
        yield np.array([labels(test, act), model.predict_proba(inputs(test))[:, 1]])


if __name__ == "__main__":
    app()
