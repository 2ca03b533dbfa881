"""Trains a system on STC-3 as the slides do, and gives its estimates of the test dialogues."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import torch
from torch import Tensor

from hearout.models.corpora.dialogues import Chat, Turn
from hearout.models.errors import InputError
from hearout.models.labels import ALL_NUGGETS, NUGGET_COLUMNS, QUALITIES
from hearout.models.measures.estimates import Estimate
from hearout.models.papers.cherng import words
from hearout.models.papers.cherng.network import NUGGET, Dialogue, Network
from hearout.models.papers.cherng.systems import System
from hearout.models.papers.embeddings import Embedder
from hearout.models.papers.study import Study, digest
from hearout.models.training.loop import EarlyStopping, Run

T = TypeVar("T")

_BERT = "google-bert/bert-base-uncased"
_VALIDATION_SHARE = 0.2
_NUGGET_BATCH, _QUALITY_BATCH = 30, 40
_RATE, _EPOCHS, _PATIENCE = 5e-4, 50, 3


class Trainer:
    def __init__(self, study: Study) -> None:
        chats = [chat for chat in study.corpora.chats if chat.corpus == "stc3"]
        self.study = study
        self.test = [chat for chat in chats if chat.split == "test"]
        self.known = [chat for chat in chats if chat.split != "test"]
        if len(self.known) < 2 or not self.test:
            raise InputError("This needs STC-3's English files, train*_en.json and test*_en.json, in --data.")
        shuffled = random.Random(study.seed).sample(self.known, len(self.known))
        held = math.ceil(_VALIDATION_SHARE * len(shuffled))
        self.validation, self.train = shuffled[:held], shuffled[held:]
        self._bert = Embedder(study, _BERT)
        self._texts = [_text(turn) for chat in chats for turn in chat.turns]
        self._most_turns = max(len(chat.turns) for chat in chats)
        self._rows: dict[str, dict[str, Tensor]] = {}
        self._inputs = {
            "bert": digest([chats, self._bert.name]),
            "skip-gram": digest([chats, words.general_source(study)]),
        }

    def nuggets(self, name: str, system: System) -> list[Estimate]:
        found = self._predictions(name, system, NUGGET)[len(self.validation) :]
        return [
            Estimate(
                [
                    row[NUGGET_COLUMNS[turn.sender]].tolist()
                    for turn, row in zip(chat.turns, rows, strict=True)
                ]
            )
            for chat, rows in zip(self.test, found, strict=True)
        ]

    def quality(self, name: str, system: System) -> list[Estimate]:
        found = {task: self._predictions(name, system, task)[len(self.validation) :] for task in QUALITIES}
        return [
            Estimate(quality={task: found[task][at].tolist() for task in QUALITIES})
            for at in range(len(self.test))
        ]

    def _predictions(self, name: str, system: System, task: str) -> list[Tensor]:
        """For the validation dialogues and then the test ones."""
        source = system.nuggets_from
        guessed = source and self._predictions(f"Features for {name}", source, NUGGET)

        def compute(run: Run) -> list[Tensor]:
            train = self._dialogues(self.train[: math.ceil(system.share * len(self.train))], system)
            held = self._dialogues(self.validation + self.test, system)
            if guessed:
                held = [replace(each, nuggets=rows) for each, rows in zip(held, guessed, strict=True)]
            torch.manual_seed(run.seed)
            network = Network(system, task, train[0].turns[0].shape[1], self._most_turns)
            named = replace(run, progress=lambda _, done, total: run.progress(f"{name}: {task}", done, total))
            fit(named, network, train, held[: len(self.validation)], self.study.epochs or _EPOCHS)
            with torch.no_grad():
                return [rows for batch in _batches(held, _QUALITY_BATCH) for rows in network.predict(batch)]

        inputs = [system, task, self._inputs[system.embedding], self.study.seed, self.study.epochs]
        return self.study.cached("cherng", inputs, compute)

    def _dialogues(self, chats: list[Chat], system: System) -> list[Dialogue]:
        if system.embedding not in self._rows:
            self._rows[system.embedding] = (
                {text: vector[None] for text, vector in self._bert.vectors(self._texts).items()}
                if system.embedding == "bert"
                else words.vectors(self.study, self._texts)
            )
        rows = self._rows[system.embedding]
        return [dialogue(chat, [rows[_text(turn)] for turn in chat.turns]) for chat in chats]


def dialogue(chat: Chat, turns: list[Tensor]) -> Dialogue:
    nuggets = torch.zeros(len(turns), len(ALL_NUGGETS))
    for row, turn, shares in zip(nuggets, chat.turns, chat.nuggets, strict=True):
        row[NUGGET_COLUMNS[turn.sender]] = torch.tensor(shares)
    customer = torch.tensor([turn.sender == "customer" for turn in chat.turns])
    return Dialogue(turns, customer, nuggets, torch.tensor(chat.quality))


def fit(run: Run, network: Network, train: list[Dialogue], validation: list[Dialogue], epochs: int) -> None:
    """Until the loss on the validation dialogues stops falling."""
    size, chance = _NUGGET_BATCH if network.task == NUGGET else _QUALITY_BATCH, random.Random(run.seed)
    batches = [batch for _ in range(epochs) for batch in _batches(chance.sample(train, len(train)), size)]

    def scores() -> list[float]:
        return [-sum(len(batch) * network.loss(batch).item() for batch in _batches(validation, size))]

    stopping = EarlyStopping(scores, len(batches) // epochs, _PATIENCE)
    run.fit("network", [(network, _RATE)], batches, lambda batch, _: network.loss(batch), stopping)


def _batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def _text(turn: Turn) -> str:
    return " ".join(turn.utterances)
