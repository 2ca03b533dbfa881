"""Builds a system's network from its layers."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad
from torch.nn.utils.rnn import pad_sequence

from hearout.models.labels import ALL_NUGGETS, NUGGETS, QUALITIES, RATINGS
from hearout.models.papers.cherng.crf import Crf
from hearout.models.papers.cherng.layers import Context, Memory, Recurrent, Utterance
from hearout.models.papers.cherng.systems import System
from hearout.models.training.loop import mixed_precision

NUGGET = "nugget"
"""The task of labelling turns. Each of A, E and S is another, with a network of its own."""
_CUSTOMER_NUGGETS = torch.tensor([name in NUGGETS["customer"] for name in ALL_NUGGETS])


@dataclass(frozen=True)
class Dialogue:
    turns: list[Tensor]
    """For each turn, a row for each word, or BERT's one row."""
    customer: Tensor
    nuggets: Tensor
    """For each turn, a distribution over all seven."""
    quality: Tensor


class Network(nn.Module):
    def __init__(self, system: System, task: str, width: int, most_turns: int) -> None:
        super().__init__()
        self.system, self.task, self.most_turns = system, task, most_turns
        self.utterance = system.utterance and Utterance(width, system.utterance)
        width = self.utterance.width if self.utterance else width
        width += system.speaker + (len(ALL_NUGGETS) if system.nuggets_from else 0)
        layers: list[Context | Recurrent | Memory] = (
            [Context(width, system.context)] if system.context else []
        )
        width = layers[0].width if layers else width
        for hidden in system.lstm:
            layers.append(Recurrent(nn.LSTM, width, hidden))
            width = hidden
        self.layers = nn.ModuleList(layers + ([Memory(width)] if system.memory else []))
        shape = (width, len(ALL_NUGGETS)) if task == NUGGET else (most_turns * width, len(RATINGS))
        self.output = nn.Linear(*shape)
        self.crf = Crf(len(ALL_NUGGETS)) if system.crf else None

    def forward(self, batch: Sequence[Dialogue]) -> Tensor:
        """Logits of each turn's nuggets, or of each dialogue's ratings."""
        customer, present = _padded([each.customer for each in batch])[..., None], _present(batch)
        turns = [turn for each in batch for turn in each.turns]
        with mixed_precision(customer.device):
            read = self.utterance(turns) if self.utterance else torch.stack([turn.sum(0) for turn in turns])
            features = [_padded(read.split([len(each.turns) for each in batch]))]
            features += [customer] if self.system.speaker else []
            features += [_padded([each.nuggets for each in batch])] if self.system.nuggets_from else []
            states = torch.cat([feature.float() for feature in features], -1)
            for layer in self.layers:
                states = layer(states, present)
        if self.task != NUGGET:
            states = pad(states, (0, 0, 0, self.most_turns - states.shape[1])).flatten(1)
        logits: Tensor = self.output(states.float())
        return logits.masked_fill(customer ^ _CUSTOMER_NUGGETS, -1e4) if self.task == NUGGET else logits

    def loss(self, batch: Sequence[Dialogue]) -> Tensor:
        """Cross-entropy with the raters' distribution, or a CRF's loss on their favourite labels."""
        logits: Tensor = self(batch)
        if self.task != NUGGET:
            ratings = torch.stack([each.quality[QUALITIES.index(self.task)] for each in batch])
            return nn.functional.cross_entropy(logits, ratings)
        gold, present = _padded([each.nuggets for each in batch]), _present(batch)
        if self.crf:
            favourite = gold == gold.amax(-1, keepdim=True)
            return self.crf.loss(logits, favourite / favourite.sum(-1, True) * present[..., None], present)
        return nn.functional.cross_entropy(logits[present], gold[present])

    def predict(self, batch: Sequence[Dialogue]) -> list[Tensor]:
        """For each dialogue, a distribution over ratings, or one over nuggets for each turn."""
        logits = self(batch)
        if self.task != NUGGET:
            return list(logits.softmax(-1))
        scores = [rows[: len(each.turns)] for rows, each in zip(logits, batch, strict=True)]
        if self.crf:
            return [one_hot(torch.tensor(self.crf.decode(each)), len(ALL_NUGGETS)).float() for each in scores]
        return [each.softmax(-1) for each in scores]


def _padded(rows: Sequence[Tensor]) -> Tensor:
    return pad_sequence(list(rows), batch_first=True)


def _present(batch: Sequence[Dialogue]) -> Tensor:
    return _padded([torch.ones_like(each.customer) for each in batch])
