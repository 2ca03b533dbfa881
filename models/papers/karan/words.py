"""The paper's first two tables: how rare the acts are, and how many of their words are topic words."""

from collections.abc import Iterator

import numpy as np

from hearout.models.labels import ACTS
from hearout.models.measures.acts import labelled
from hearout.models.papers.karan import published
from hearout.models.papers.karan.folds import Folds
from hearout.models.papers.karan.topic_words import TOPIC_WORDS
from hearout.models.papers.results import Result, Table, beside
from hearout.models.papers.study import Study
from hearout.models.training.topics import LIKELIEST, TOP, top_words


def topic_words(study: Study) -> Iterator[Result]:
    meetings = Folds(study).meetings
    gold = np.concatenate(list(map(labelled, meetings)))
    yield Table(
        f"Acts in {len(gold):,} utterances",
        ["", "Count", "Share"],
        [
            [act.capitalize(), *beside(published.COUNTS[act], [str(each.sum()), f"{each.mean():.1%}"])]
            for act, each in zip(ACTS, gold.T, strict=True)
        ],
    )
    rows = []
    for (act, ranking), words in top_words(meetings).items():
        topical = [word for word in words if word in TOPIC_WORDS]
        theirs = published.TOPIC_WORDS_IN_TOP[act] if ranking == LIKELIEST else None
        rows.append([act.capitalize(), ranking, *beside(theirs, [str(len(topical))]), ", ".join(topical[:5])])
    yield Table(
        f"Topic words in a Naive Bayes classifier's top {TOP}", ["", "Top", "Count", "The first"], rows
    )
