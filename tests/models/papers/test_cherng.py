from itertools import product

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from hearout.models.measures import estimates
from hearout.models.papers.cherng import systems, training, words
from hearout.models.papers.cherng.crf import Crf
from hearout.models.papers.cherng.network import NUGGET, Dialogue, Network
from hearout.models.papers.cherng.training import Trainer
from tests.models.papers import corpora

NUGGETS = systems.NUGGETS | systems.NUGGET_ABLATION | systems.LABELLERS
QUALITY = systems.QUALITY | systems.QUALITY_ABLATION
EVERY = [(NUGGET, name) for name in NUGGETS] + [("S", name) for name in QUALITY]


def network(task, name):
    torch.manual_seed(0)
    system = corpora.narrow((NUGGETS if task == NUGGET else QUALITY)[name])
    return Network(system, task, width=8, most_turns=5)


def dialogues(count):
    """The sign of the last customer turn's words gives its nugget, and the ratings."""
    torch.manual_seed(count)
    found = []
    for at in range(count):
        good, length = at % 2, 3 + at % 3
        turns = [0.1 * torch.randn(1 + (at + turn) % 4, 8) for turn in range(length)]
        turns[0][:, 0] += 1
        turns[2][:, 1:4] += 2 * good - 1
        nuggets = torch.eye(7)[[0, 5, 2 if good else 3, 5, 1][:length]]
        found.append(Dialogue(turns, torch.arange(length) % 2 == 0, nuggets, torch.eye(5)[[4 * good] * 3]))
    return found


@pytest.mark.parametrize(("task", "name"), EVERY)
def test_each_architecture_learns(task, name, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_RATE", 0.02)
    learner, held = network(task, name), dialogues(12)
    training.fit(training.Run(tmp_path, 0, lambda *_: None), learner, dialogues(60), dialogues(6), 30)
    for each, found in zip(held, learner.predict(held), strict=True):
        ours, gold = (found[2], each.nuggets[2]) if task == NUGGET else (found, each.quality[2])
        assert ours @ gold > 0.6


@pytest.mark.parametrize(("task", "name"), EVERY)
def test_a_dialogue_is_scored_the_same_beside_longer_ones(task, name):
    scorer, batch = network(task, name), dialogues(6)
    alone, together = scorer([batch[0]])[0], scorer(batch)[0]
    assert torch.allclose(alone, together[: len(alone)], atol=0.005)


def test_networks_have_the_slides_sizes():
    with torch.device("meta"):
        nuggets, quality = Network(systems.HCNN_LSTM, NUGGET, 100, 7), Network(systems.MEHGCNN, "A", 100, 7)
    assert [each.cell.input_size for each in nuggets.layers] == [2 * 1024 + 1, 1024]
    assert quality.layers[0].convolutions.layers[0][0].weight.shape == (2 * 1024, 2 * (1024 + 1 + 7))
    assert quality.output.weight.shape == (5, 7 * 1024)


def test_crf_agrees_with_trying_every_path():
    torch.manual_seed(0)
    crf, scores = Crf(3), torch.randn(4, 3)
    torch.nn.init.normal_(crf.transitions)
    paths = list(product(range(3), repeat=3))
    totals = torch.stack([scores[[0, 1, 2], p].sum() + crf.transitions[p[:-1], p[1:]].sum() for p in paths])
    tied = torch.tensor([[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1], [0, 0, 0]])
    wanted = -totals.log_softmax(0)[[paths.index((0, 1, 2)), paths.index((0, 2, 2))]].mean() / 3
    assert torch.isclose(crf.loss(scores[None], tied[None], torch.arange(4)[None] < 3), wanted)
    assert tuple(crf.decode(scores[:3])) == paths[totals.argmax()]


def test_quality_never_reads_the_test_dialogues_labels(tiny, tmp_path):
    study, system = corpora.study(corpora.write(tmp_path), tiny, epochs=2), corpora.narrow(systems.MEGCBERT)
    honest = Trainer(study).quality("", system)
    study.corpora.chats = [
        replace(chat, nuggets=estimates.uniform(chat).nuggets, quality=np.eye(5)[:3].tolist())
        if chat.split == "test"
        else chat
        for chat in study.corpora.chats
    ]
    assert Trainer(study).quality("", system) == honest
    assert len(list((study.cache / "cherng").glob("*.pt"))) == 8  # four networks, twice


def test_text_is_prepared_as_in_the_slides():
    assert words.tokens("I can’t call 10086（客服）. Help!") == ["i", "ca", "n't", "call", ".", "help", "!"]


def test_word_vectors_can_learn_from_text8(tiny, tmp_path):
    (text8 := tmp_path / "text8").write_text(" the phone rang and the phone stopped" * 200)
    folder = corpora.write(tmp_path)
    plain, taught = (
        words.vectors(corpora.study(folder, tiny, text8=each), ["a phone", "42"]) for each in (None, text8)
    )
    assert taught["a phone"].shape == (2, 100)
    assert taught["a phone"][1].norm() > 2 * plain["a phone"][1].norm()
    assert not taught["42"].any()
