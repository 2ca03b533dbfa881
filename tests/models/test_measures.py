import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

from hearout.models.corpora.dialogues import Chat, Decision, Line, Meeting, Turn
from hearout.models.labels import ALL_NUGGETS
from hearout.models.measures import acts, cards, estimates
from hearout.models.measures.cards import Target
from hearout.models.measures.distributions import jsd, nmd, rnss, rsnod
from hearout.models.measures.statistics import average_precision, figure, spearman
from hearout.models.papers.cherng import published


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


def chat(*nuggets):
    turns = [Turn("customer" if len(each) == 4 else "helpdesk", [""]) for each in nuggets]
    return Chat("c", turns, "stc3", "test", list(nuggets), [[0, 0, 0, 0, 1], [0, 0, 1, 0, 0], [0.2] * 5])


def test_the_uniform_baseline_has_the_figures_that_the_definitions_give():
    rated = chat([1, 0, 0, 0], [1 / 3] * 3, [0.25] * 4)  # so only one of the two customer turns has an error
    found = {name: each for name, [each] in estimates.errors([(rated, estimates.uniform(rated))]).items()}
    first_jsd = (np.log2(8 / 5) + np.log2(2 / 5) / 4 + 3 / 4) / 2
    assert found == pytest.approx(
        {
            "nugget JSD": first_jsd / 4,
            "nugget RNSS": np.sqrt(3 / 8) / 4,
            "A NMD": 0.5,
            "E NMD": 0.3,
            "S NMD": 0,
            "A RSNOD": np.sqrt((0.4 + 1.52) / 8),
            "E RSNOD": np.sqrt((0.24 + 1.04) / 8),
            "S RSNOD": 0,
        }
    )


def test_the_slides_confusion_matrix_gives_their_scores():
    counts = np.array(
        [[published.CONFUSION[row].get(label, 0) for label in ALL_NUGGETS] for row in ALL_NUGGETS]
    )
    assert np.round(estimates.label_scores(counts), 3).tolist() == [0.888, 0.756, 0.748, 0.752]


def test_the_popularity_baseline_shares_a_tie():
    assert estimates.popularity(chat([0.1, 0.4, 0.1, 0.4])).nuggets == [[0, 0.5, 0, 0.5]]


def test_a_turn_with_two_favourite_labels_counts_for_both():
    rated = chat([0, 0.421, 0.158, 0.421], [0.1, 0.8, 0.1])
    counts = estimates.confusion([(rated, estimates.Estimate([[0, 1, 0, 0], [1, 0, 0]]))])
    assert np.argwhere(counts).tolist() == [[1, 1], [1, 3], [4, 5]]


def flagged(decisions, resolutions):
    """A hundred utterances, five seconds apart."""
    flags = np.zeros((100, 3), bool)
    flags[resolutions, 1] = True
    return Meeting("m", [Line("", start=5.0 * at) for at in range(100)], decisions), flags


def test_the_lenient_measure_has_two_readings():
    meeting, flags = flagged([Decision([10]), Decision([50]), Decision([99])], [9, 14, 30, 75])
    assert acts.in_seconds(meeting, flags)[1] == pytest.approx((1 / 3, 1 / 3, 1 / 3))
    assert acts.in_utterances(meeting, flags)[1] == pytest.approx((3 / 4, 2 / 3, 12 / 17))
    assert acts.in_utterances(meeting, flags)[0] == acts.in_seconds(meeting, flags)[0] == (0, 0, 0)


def test_a_segment_between_two_acts_of_one_decision_is_wanted():
    meeting, flags = flagged([Decision([19], issue=[1]), Decision([40])], [7, 8, 30])
    assert acts.in_segments(meeting, flags) == pytest.approx((1 / 2, 1 / 5, 2 / 7))
