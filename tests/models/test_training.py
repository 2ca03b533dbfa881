"""The trainer, on a tiny encoder with random weights, so that nothing is downloaded."""

import json
import random
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast
from typer.testing import CliRunner

from hearout.cli.app import app
from hearout.models import bundle
from hearout.models.predictor import Predictor
from hearout.models.training import loop
from hearout.models.training.network import Encoder

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=64, num_hidden_layers=3, num_attention_heads=2, intermediate_size=64)
    BertModel(config).save_pretrained(folder)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(bundle.DEFAULT / bundle.TOKENIZER), pad_token="[PAD]"
    )
    tokenizer.save_pretrained(folder)
    return folder


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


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
