"""The slides' tables of distances from the annotators' distributions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from hearout.models.labels import QUALITIES
from hearout.models.measures import estimates
from hearout.models.measures.estimates import Estimate
from hearout.models.papers.cherng import published, systems
from hearout.models.papers.cherng.systems import System
from hearout.models.papers.cherng.training import Trainer
from hearout.models.papers.results import PRODUCT, Result, Table, beside, decimal
from hearout.models.papers.significance import difference, margin
from hearout.models.papers.study import Study

Errors = dict[str, dict[str, list[float]]]
"""By system, measure and test dialogue."""

_TRIVIAL = {"BL-uniform": estimates.uniform, "BL-popularity": estimates.popularity}


@dataclass(frozen=True)
class _Subtask:
    estimate: Callable[[Trainer, str, System], list[Estimate]]
    measures: Sequence[str]
    published: Mapping[str, str]
    best: str
    """The slides' best system, which the others are tested against."""

    def errors(self, study: Study, chosen: Mapping[str, System], trivial: bool = False) -> Errors:
        trainer = Trainer(study)
        found = {name: list(map(guess, trainer.test)) for name, guess in _TRIVIAL.items() if trivial}
        found |= {name: self.estimate(trainer, name, system) for name, system in chosen.items()}
        found[PRODUCT] = study.product.rate(trainer.test)
        return {name: estimates.errors(zip(trainer.test, each, strict=True)) for name, each in found.items()}

    def table(self, title: str, errors: Errors) -> Table:
        rows = []
        for name, each in errors.items():
            ours = [decimal(float(np.mean(each[measure])), 4) for measure in self.measures]
            rows.append([name, *beside(self.published.get(name), ours)])
        rows.append(["Its 95% interval, ±", *(decimal(margin(errors[PRODUCT][m]), 4) for m in self.measures)])
        return Table(title, ["", *self.measures], rows)

    def tables(self, title: str, errors: Errors) -> Iterator[Table]:
        yield self.table(title, errors)
        rows = [
            [name, *(difference(each[measure], errors[self.best][measure], 4) for measure in self.measures)]
            for name, each in errors.items()
            if name not in (self.best, *_TRIVIAL)
        ]
        yield Table(f"Differences from our {self.best} (p)", ["", *self.measures], rows)


_QUALITY = _Subtask(
    Trainer.quality,
    [f"{name} {measure}" for name in QUALITIES for measure in ("NMD", "RSNOD")],
    published.QUALITY,
    "MeGCBERT",
)
_NUGGETS = _Subtask(Trainer.nuggets, ["nugget JSD", "nugget RNSS"], published.NUGGETS, "BERT-LSTM")


def quality(study: Study) -> Iterator[Result]:
    title = "Dialogue quality (the slides swap the first two rows' A NMD)"
    return _QUALITY.tables(title, _QUALITY.errors(study, systems.QUALITY, trivial=True))


def quality_ablation(study: Study) -> Iterator[Result]:
    return _QUALITY.tables("Ablations of MeGCBERT", _QUALITY.errors(study, systems.QUALITY_ABLATION))


def nuggets(study: Study) -> Iterator[Result]:
    return _NUGGETS.tables("Nugget detection", _NUGGETS.errors(study, systems.NUGGETS, trivial=True))


def nugget_ablation(study: Study) -> Iterator[Result]:
    return _NUGGETS.tables("Variants of BERT-LSTM", _NUGGETS.errors(study, systems.NUGGET_ABLATION))


def learning_curve(study: Study) -> Iterator[Result]:
    errors = _NUGGETS.errors(study, systems.LEARNING_CURVE)
    yield _NUGGETS.table("Nugget detection with a share of the training dialogues", errors)
    plot = Figure(figsize=(9, 3.2), layout="constrained")
    shares = [100 * system.share for system in systems.LEARNING_CURVE.values()]
    theirs = published.NUGGETS[_NUGGETS.best].split()
    for panel, measure, figure in zip(plot.subplots(1, 2), _NUGGETS.measures, theirs, strict=True):
        ours = [np.mean(errors[name][measure]) for name in systems.LEARNING_CURVE]
        panel.plot(shares, ours, marker="o", label="our BERT-LSTM")
        panel.plot(100, float(figure), "D", color="black", label="published")
        panel.axhline(np.mean(errors[PRODUCT][measure]), color="tab:orange", linestyle=":", label=PRODUCT)
        panel.set(xlabel="% of the training dialogues", ylabel=measure, xticks=shares)
    panel.legend()
    yield plot
