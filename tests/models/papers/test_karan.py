import random

import numpy as np
import pytest
import torch

from hearout.models.corpora import load
from hearout.models.measures import cards
from hearout.models.measures.acts import labelled
from hearout.models.measures.statistics import average_precision
from hearout.models.papers.embeddings import Embedder
from hearout.models.papers.karan import bert_lstm
from hearout.models.papers.karan.bert_lstm import BertLstm, BiLstm, windows
from hearout.models.papers.karan.cards import with_cards
from hearout.models.papers.karan.folds import REMOVED, REPLACED, UNMASKED, Folds
from hearout.models.papers.karan.lime import Neighbourhood
from hearout.models.papers.karan.tf_idf import TfIdf
from hearout.models.papers.significance import p_value
from tests.models.papers import corpora


@pytest.fixture
def folds(tiny, tmp_path):
    return Folds(corpora.study(corpora.write(tmp_path, meetings=4), tiny, restarts=2, epochs=12))


def test_both_systems_learn_each_act(folds, monkeypatch):
    monkeypatch.setattr(bert_lstm, "_RATE", 0.01)
    held = folds.meetings[0]
    network = folds.bert_lstm(0, UNMASKED, held)
    for found in (
        TfIdf(folds.others(0, UNMASKED)).predict(held),
        network.predict(windows(held, folds.vectors)),
    ):
        assert min(map(average_precision, labelled(held).T, found.T)) > 0.9


def test_restarts_stop_on_different_meetings_and_none_sees_the_one_left_out(folds, monkeypatch):
    seen = []

    def fit(run, train, development, *_):
        seen.append((development.id, {each.id for each in train}))
        return BertLstm(64)

    monkeypatch.setattr(bert_lstm, "fit", fit)
    for number in range(3):
        folds.restart(1, REMOVED, number)
    assert sorted(seen) == [("M0", {"M2", "M3"}), ("M2", {"M0", "M3"}), ("M3", {"M0", "M2"})]


def test_the_restart_with_the_surest_probabilities_is_chosen():
    networks = [BertLstm(4) for _ in range(3)]
    networks[1].heads.bias.data = torch.tensor([3.0, -3] * 3)
    assert bert_lstm.most_confident(networks, torch.zeros(5, 3, 4)) is networks[1]


def test_the_lstm_computes_what_torchs_does():
    torch.manual_seed(0)
    theirs, ours, inputs = (
        torch.nn.LSTM(6, 50, batch_first=True, bidirectional=True),
        BiLstm(6),
        torch.randn(5, 3, 6),
    )
    ours.inputs.data = torch.cat([theirs.weight_ih_l0, theirs.weight_ih_l0_reverse]).T
    ours.recurrent.data = torch.stack([theirs.weight_hh_l0.T, theirs.weight_hh_l0_reverse.T])
    ours.bias.data = torch.cat(
        [theirs.bias_ih_l0 + theirs.bias_hh_l0, theirs.bias_ih_l0_reverse + theirs.bias_hh_l0_reverse]
    )
    assert torch.allclose(ours(inputs), theirs(inputs)[0], atol=0.003)


def test_topic_words_are_removed_or_become_the_encoders_mask_token(folds, tiny):
    at = folds.meetings[0].decisions[0].resolution[0]
    said = [folds.transcripts[masking][0].utterances[at].text for masking in (UNMASKED, REMOVED, REPLACED)]
    assert said == ["Let's use a battery.", "Let's use a .", "Let's use a [MASK]."]
    embedder = Embedder(folds.study, "")
    embedder._model.tokenizer.mask_token = "[SEP]"
    found = embedder.vectors(["a [MASK]", "a [SEP]", "a"])
    assert torch.allclose(found["a [MASK]"], found["a [SEP]"], atol=0.02)
    assert not torch.allclose(found["a [MASK]"], found["a"], atol=0.02)


def test_a_meetings_own_labels_do_not_choose_its_card_threshold(tmp_path):
    meetings = load([corpora.write(tmp_path)]).meetings
    found = [labelled(each) * sure + 0.01 for each, sure in zip(meetings, (0.9, 0.9, 0.3), strict=True)]
    heard = with_cards(meetings, found)
    counts = [
        cards.counts(h.anchors, cards.decision_targets(m)) for m, h in zip(meetings, heard, strict=True)
    ]
    assert counts[:2] == [(4, 0, 0)] * 2
    found[2] = found[2] * 0.001  # now fainter than the others' false peaks
    assert with_cards(meetings, found)[2].anchors == []


def test_lime_finds_the_words_that_move_a_score():
    near = Neighbourhood(["we", "chose", "the", "blue", "one"], 400, random.Random(0))
    scores = [0.6 * ("chose" in text) - 0.3 * ("blue" in text) for text in near.texts]
    assert near.texts[0] == "we chose the blue one"
    assert near.influences(scores) == pytest.approx([0, 0.6, 0, -0.3, 0], abs=0.04)


def test_a_small_steady_gain_is_significant_where_a_mixed_one_is_not():
    scores = np.arange(8.0)
    assert p_value(scores + 0.01, scores) == pytest.approx(2 / 2**8)
    assert p_value(scores + [1, -1] * 4, scores) == 1
