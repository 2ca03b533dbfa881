"""Nugget detection as sequence labelling, and the nuggets that systems and annotators confuse."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hearout.models.corpora.dialogues import Chat
from hearout.models.labels import ALL_NUGGETS, NUGGETS
from hearout.models.measures.estimates import Estimate, confusion, label_scores
from hearout.models.papers.cherng import published, systems
from hearout.models.papers.cherng.training import Trainer
from hearout.models.papers.results import PRODUCT, Result, Table, beside, decimal
from hearout.models.papers.study import Study


def sequence_labels(study: Study) -> Iterator[Result]:
    trainer = Trainer(study)
    found = {name: trainer.nuggets(name, system) for name, system in systems.LABELLERS.items()}
    found[PRODUCT] = study.product.rate(trainer.test)
    counts = {name: confusion(zip(trainer.test, each, strict=True)) for name, each in found.items()}
    trivial = {"Each side's commonest label": confusion(_commonest(trainer))}
    yield Table(
        "Nuggets as sequence labels",
        ["", "Accuracy", "Macro P", "Macro R", "Macro F"],
        [
            [name, *beside(published.LABELLERS.get(name), [f"{score:.1%}" for score in label_scores(each)])]
            for name, each in (trivial | counts).items()
        ],
    )

    def cell(predicted: str, label: str) -> str:
        if label not in published.CONFUSION[predicted]:
            return ""
        ours = (str(each[ALL_NUGGETS.index(predicted), ALL_NUGGETS.index(label)]) for each in counts.values())
        return " / ".join([f"*{published.CONFUSION[predicted][label]}*", *ours])

    yield Table(
        f"Confusion: *published* / {' / '.join(counts)}",
        ["Predicted", *map(_code, ALL_NUGGETS)],
        [[_code(row), *(cell(row, label) for label in ALL_NUGGETS)] for row in ALL_NUGGETS],
    )


def _commonest(trainer: Trainer) -> Iterator[tuple[Chat, Estimate]]:
    turns = [pair for chat in trainer.known for pair in zip(chat.turns, chat.nuggets, strict=True)]
    means = {
        role: np.mean([each for turn, each in turns if turn.sender == role], 0).tolist() for role in NUGGETS
    }
    return ((chat, Estimate([means[turn.sender] for turn in chat.turns])) for chat in trainer.test)


def annotators(study: Study) -> Iterator[Result]:
    """Over the training file's turns. Of labels with equal votes, the one that STC-3 lists later is taken."""
    gaps = defaultdict(list)
    for chat in Trainer(study).known:
        for turn, shares in zip(chat.turns, chat.nuggets, strict=True):
            second, first = np.argsort(shares, kind="stable")[-2:]
            pair = frozenset(NUGGETS[turn.sender][at] for at in (first, second))
            gaps[pair].append(shares[first] - shares[second])
    total, rows = sum(map(len, gaps.values())), []
    for names, theirs in published.ANNOTATORS.items():
        each = gaps[frozenset(names)]
        ours = [
            decimal(float(np.mean(each))) if each else "none",
            f"{len(each):,}",
            f"{len(each) / total:.0%}",
        ]
        rows.append([", ".join(map(_code, names)), *beside(theirs, ours)])
    yield Table(
        "A turn's two commonest labels", ["", "Mean gap between their shares", "Turns", "Share"], rows
    )


def _code(nugget: str) -> str:
    """Keeps a goal nugget's star from reading as italics."""
    return f"`{nugget}`"
