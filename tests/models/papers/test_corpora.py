"""The measures on the public corpora, against published figures: `CORPORA=folder make test`."""

import os
from pathlib import Path

import numpy as np
import pytest

from hearout.models.corpora import load
from hearout.models.measures import acts, estimates


@pytest.fixture(scope="module")
def corpora():
    return load([Path(os.environ["CORPORA"])])


def test_the_uniform_baseline_has_the_slides_figures(corpora):
    test = [chat for chat in corpora.chats if (chat.corpus, chat.split) == ("stc3", "test")]
    errors = estimates.errors((chat, estimates.uniform(chat)) for chat in test)
    assert {name: round(np.mean(each), 4) for name, each in errors.items()} == {
        "nugget JSD": 0.2304,
        "nugget RNSS": 0.3708,
        "A NMD": 0.1855,  # the slides print this one in BL-popularity's row
        "E NMD": 0.1580,
        "S NMD": 0.1987,
        "A RSNOD": 0.2478,
        "E RSNOD": 0.2162,
        "S RSNOD": 0.2681,
    }


def test_the_popularity_baseline_has_the_slides_figures(corpora):
    test = [chat for chat in corpora.chats if (chat.corpus, chat.split) == ("stc3", "test")]
    errors = estimates.errors((chat, estimates.popularity(chat)) for chat in test)
    found = [round(np.mean(each), 4) for each in errors.values()]
    assert found == [0.1665, 0.2653, 0.1677, 0.1950, 0.1499, 0.2532, 0.2774, 0.2326]


def test_the_decision_acts_have_the_papers_counts(corpora):
    gold = np.concatenate([acts.labelled(each) for each in corpora.meetings if each.corpus == "dda"])
    assert gold.sum(0).tolist() == [138, 209, 324]
