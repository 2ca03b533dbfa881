"""Trains the paper's systems with one meeting left out."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from hearout.models.corpora.dialogues import Meeting
from hearout.models.errors import InputError
from hearout.models.labels import ACTS
from hearout.models.measures.acts import labelled
from hearout.models.papers.embeddings import MASK, Embedder
from hearout.models.papers.karan import bert_lstm
from hearout.models.papers.karan.bert_lstm import BertLstm
from hearout.models.papers.karan.topic_words import TOPIC_WORDS
from hearout.models.papers.study import Study, digest
from hearout.models.training.loop import Run
from hearout.models.training.topics import masked

UNMASKED, REMOVED, REPLACED = "unmasked", "removed", "replaced"
MASKINGS = (UNMASKED, REMOVED, REPLACED)

_ENCODER = "sentence-transformers/paraphrase-distilroberta-base-v1"
_EPOCHS = 100


class Folds:
    """A fold is the number of the meeting that it leaves out."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.meetings = [each for each in study.corpora.meetings if each.corpus == "dda"]
        if len(self.meetings) < 3:
            raise InputError(
                "This needs at least three meetings' decision acts, *deepdecision.txt, in --data."
            )
        for act, having in zip(
            ACTS, np.sum([labelled(each).any(0) for each in self.meetings], 0), strict=True
        ):
            if having < 2:
                raise InputError(f"Leaving a meeting out needs {act} labels in two of them. Add meetings.")
        self.transcripts = {
            UNMASKED: self.meetings,
            REMOVED: [masked(each, TOPIC_WORDS) for each in self.meetings],
            REPLACED: [masked(each, TOPIC_WORDS, MASK) for each in self.meetings],
        }
        self.embedder = Embedder(study, _ENCODER)
        self._digests = {masking: digest(each) for masking, each in self.transcripts.items()}

    @cached_property
    def vectors(self) -> bert_lstm.Vectors:
        every = (meeting for meetings in self.transcripts.values() for meeting in meetings)
        return self.embedder.vectors(line.text for meeting in every for line in meeting.utterances)

    def others(self, fold: int, masking: str) -> list[Meeting]:
        return [each for at, each in enumerate(self.transcripts[masking]) if at != fold]

    def left_out(self, fold: int, masking: str) -> list[Meeting]:
        """As it was spoken, and then masked."""
        return [self.transcripts[each][fold] for each in dict.fromkeys([UNMASKED, masking])]

    def train_restarts(self, maskings: Sequence[str]) -> None:
        """Every fold has its first before any has its second, so a cut-short run is whole with fewer."""
        jobs = list(product(range(self.study.restarts), range(len(self.meetings)), maskings))
        for number, fold, masking in self.study.counted("Training BERT-LSTMs", jobs):
            self.restart(fold, masking, number)

    def restart(self, fold: int, masking: str, number: int) -> BertLstm:
        """Each has its own start and development meeting, which the three maskings share."""
        study, vectors, others = self.study, self.vectors, self.others(fold, masking)
        seed = random.Random(f"{study.seed} {fold} {number}").getrandbits(32)

        def compute(run: Run) -> dict[str, Any]:
            random.Random(f"{study.seed} {fold}").shuffle(others)
            development, quiet = others.pop(number % len(others)), Run(run.checkpoints, seed, lambda *_: None)
            return bert_lstm.fit(quiet, others, development, vectors, study.epochs or _EPOCHS).state_dict()

        inputs = [self._digests[masking], self.embedder.name, fold, number, study.seed, study.epochs]
        network = BertLstm(len(next(iter(vectors.values()))))
        network.load_state_dict(study.cached("karan", inputs, compute))
        return network

    def bert_lstm(self, fold: int, masking: str, held: Meeting) -> BertLstm:
        restarts = [self.restart(fold, masking, number) for number in range(self.study.restarts)]
        return bert_lstm.most_confident(restarts, bert_lstm.windows(held, self.vectors))
