"""The model card's figure with organisations left out: `python -m benchmarks.cross_validation --help`."""

from pathlib import Path

import typer

from hearout.cli.evaluate import show
from hearout.models.corpora import Corpora, load
from hearout.models.training import recipe
from hearout.stream.evaluation.meetings import Played, act_figures, card_figures, play
from hearout.stream.evaluation.product import Product

_WORK = Path(__file__).parents[1] / ".cache/cross-validation"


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
        validation = [each for each in rest if each.split == "validation"]
        played += play(held, Product(trained, validation).predictor)
        show(", ".join(names[fold::folds]), list(card_figures(played[-len(held) :])))
    show("All organisations", [*card_figures(played), *act_figures(played)])


if __name__ == "__main__":
    typer.run(organisations)
