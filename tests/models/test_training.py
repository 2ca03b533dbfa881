"""The trainer, on a tiny encoder with random weights, so that nothing is downloaded."""

import json
import random
from pathlib import Path

import pytest
import torch

from hearout.models.predictor import Predictor
from hearout.models.training import loop
from hearout.models.training.network import Encoder
from tests.models.commands import run

DATA = Path(__file__).parents[2] / "data"


def figures(*arguments):
    sets = map(json.loads, run("evaluate", "--json", *arguments).splitlines())
    return {each["name"]: each for found in sets for each in found["figures"]}


def first(name, count, path):
    path.write_text(
        "\n".join((DATA / name).read_text(encoding="utf-8").splitlines()[:count]), encoding="utf-8"
    )
    return path


def test_a_trained_bundle_has_learnt_its_data(tiny, tmp_path):
    meetings = first("train/meetings-huddles.jsonl", 40, tmp_path / "meetings.jsonl")
    chats = first("train/chats-consumer.jsonl", 12, tmp_path / "chats.jsonl")
    out = tmp_path / "bundle"
    options = ["--encoder", tiny, "--epochs", 25, "--rate", 0.002, "--depth", 2, "--threads", 1]
    run("train", meetings, chats, *options, "--out", out)
    assert Predictor(out).drift() < 0.001
    found = figures(meetings, chats, "--model", out, "--plot", tmp_path / "cards.png")
    assert found["agreement AP"]["value"] > 2 * found["agreement AP"]["baseline"]
    assert found["nugget JSD"]["value"] < 0.8 * found["nugget JSD"]["baseline"]
    assert (tmp_path / "cards.png").read_bytes().startswith(b"\x89PNG")


def test_own_labels_tune_the_shipped_bundle(tmp_path):
    talk = ["How is the harbour today?", "The purple heron is on the roof.", "It is raining again."]
    record = {"utterances": [{"text": text} for text in talk], "decisions": [{"resolution": [1]}]}
    own = tmp_path / "own.jsonl"
    own.write_text("\n".join(json.dumps(record | {"id": str(at)}) for at in range(300)))
    run("train", own, "--out", tmp_path / "tuned")
    before, after = (Predictor(folder).reference(talk)[1, 1] for folder in (None, tmp_path / "tuned"))
    assert before < 0.2 and after > before + 0.1


def test_packed_texts_get_the_vectors_that_they_get_alone(tiny):
    encoder, texts = Encoder(str(tiny)).eval(), ["yes", "let's move the launch", "no", "yes", "so " * 60]
    alone = torch.cat([encoder(torch.tensor([encoder.tokenizer.encode(text).ids])) for text in texts])
    assert torch.allclose(encoder.encode(texts), alone, atol=0.05)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)

    def fit(folder, stop=None):
        torch.manual_seed(0)
        layer, seen = torch.nn.Linear(3, 1), []

        def loss(batch, chance: random.Random):
            if batch == stop:
                raise KeyboardInterrupt
            seen.append(batch)
            return (layer(torch.randn(4, 3)) - chance.random()).square().mean()

        loop.Run(folder, 0, lambda *_: None).fit("stage", [(layer, 0.1)], range(10), loss)
        return layer.weight, seen

    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "broken", stop=6)
    resumed, seen = fit(tmp_path / "broken")
    assert seen == [6, 7, 8, 9]
    assert torch.equal(resumed, fit(tmp_path / "whole")[0])


@pytest.mark.parametrize("stop", [None, 9, 13])
def test_early_stopping_keeps_the_weights_of_the_last_rise_in_any_score(tmp_path, monkeypatch, stop):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    scores = [(1, 5), (2, 4), (2, 4), (0, 6), (2, 6), (1, 1), (9, 9)]
    steps = []

    def fit(stop):
        layer = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(layer.weight)

        def loss(batch, _):
            if batch == stop:
                raise KeyboardInterrupt
            steps.append(batch)
            return -layer.weight.sum()  # so that Adam adds its rate at each step

        stopping = loop.EarlyStopping(lambda: scores[steps[-1] // 3], epoch=3, patience=2)
        loop.Run(tmp_path, 0, lambda *_: None).fit("stage", [(layer, 1.0)], range(21), loss, stopping)
        return layer.weight.item()

    if stop:
        with pytest.raises(KeyboardInterrupt):
            fit(stop)
    assert fit(None) == pytest.approx(12)
    assert steps == list(range(18))
