import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

from hearout.models.measures import cards
from hearout.models.measures.cards import Target
from hearout.models.measures.distributions import jsd, nmd, rnss, rsnod
from hearout.models.measures.statistics import average_precision, figure, spearman


def test_nmd_gives_the_worked_example_of_cherng_and_chang():
    assert [nmd([0, 0, 1], each) for each in ([0.2, 0.8, 0], [0.8, 0.2, 0])] == pytest.approx([0.6, 0.9])


@pytest.mark.parametrize("measure", [jsd, rnss, nmd, rsnod])
def test_a_distance_runs_from_0_to_1(measure):
    assert measure([0.3, 0.7, 0], [0.3, 0.7, 0]) == 0
    assert measure([1, 0, 0], [0, 0, 1]) == pytest.approx(1)


def test_statistics_agree_with_scipy_and_scikit_learn():
    chance = np.random.default_rng(0)
    truth, scores = chance.integers(2, size=200), chance.integers(9, size=200)
    one, other = chance.dirichlet(np.ones(5), 2)
    assert average_precision(truth, scores) == pytest.approx(average_precision_score(truth, scores))
    assert spearman(np.c_[truth, scores]) == pytest.approx(spearmanr(truth, scores).statistic)
    assert jsd(one, other) == pytest.approx(jensenshannon(one, other, base=2) ** 2)


@pytest.mark.parametrize(
    ("anchors", "targets", "counts"),
    [
        ([10], [Target([20])], (1, 0, 0)),
        ([9], [Target([20])], (0, 1, 1)),
        ([18, 22], [Target([20])], (1, 1, 0)),
        ([25, 12], [Target([20]), Target([30])], (2, 0, 0)),  # the first card gives way
        ([20], [Target([20], optional=True), Target([90], optional=True)], (0, 0, 0)),
    ],
)
def test_cards_match_decisions_one_to_one(anchors, targets, counts):
    assert cards.counts(anchors, targets) == counts


def test_f1_sums_counts_over_meetings():
    found = figure("F1", cards.f1, [(3, 1, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 1)])
    assert (found.value, found.baseline) == (0.8, 0)
    assert found.low < found.value < found.high
