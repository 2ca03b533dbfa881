"""The paper's BERT-LSTM: frozen sentence vectors, a BiLSTM over windows of three, and three heads."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures import acts
from hearout.models.training.loop import EarlyStopping, Run, mixed_precision

Vectors = Mapping[str, Tensor]

REACH = 1
"""Utterances either side of a window's centre."""
_HIDDEN, _RATE, _BATCH, _PATIENCE = 50, 1e-4, 32, 5


class BiLstm(nn.Module):
    """Computes what `nn.LSTM` does, in half its time for windows this short."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inputs = nn.Parameter(torch.empty(width, 2 * 4 * _HIDDEN))
        self.bias = nn.Parameter(torch.empty(2 * 4 * _HIDDEN))
        self.recurrent = nn.Parameter(torch.empty(2, _HIDDEN, 4 * _HIDDEN))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -(_HIDDEN**-0.5), _HIDDEN**-0.5)

    def forward(self, windows: Tensor) -> Tensor:
        with mixed_precision(windows.device):
            projected = windows @ self.inputs
        onward, back = (projected + self.bias).chunk(2, -1)
        states: list[Tensor] = []
        cell = torch.zeros(())
        for gates in torch.stack([onward, back.flip(1)]).unbind(2):  # both directions at once
            gates = gates.baddbmm(states[-1], self.recurrent) if states else gates
            admit, keep, content, emit = gates.chunk(4, -1)
            fresh = admit.sigmoid() * content.tanh()
            cell = fresh + keep.sigmoid() * cell if states else fresh
            states.append(emit.sigmoid() * cell.tanh())
        onward, back = torch.stack(states, 2)
        return torch.cat([onward, back.flip(1)], -1)


class BertLstm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = BiLstm(width)
        self.heads = nn.Linear(2 * _HIDDEN, 2 * len(ACTS))

    def forward(self, windows: Tensor) -> Tensor:
        """Log-probabilities of no and yes, for each act, at every position of each window."""
        logits: Tensor = self.heads(self.lstm(windows))
        return logits.view(*windows.shape[:2], len(ACTS), 2).log_softmax(-1)

    @torch.no_grad()
    def predict(self, windows: Tensor) -> NDArray[np.float64]:
        """The probability of each act at each window's centre."""
        found: NDArray[np.float64] = self(windows)[:, REACH, :, 1].exp().double().numpy()
        return found


def windows(meeting: Meeting, vectors: Vectors) -> Tensor:
    return _around(torch.stack([vectors[line.text] for line in meeting.utterances]))


def _around(rows: Tensor) -> Tensor:
    """Each row amid its neighbours, with zeros past either end."""
    return nn.functional.pad(rows, (0, 0, REACH, REACH)).unfold(0, 2 * REACH + 1, 1).movedim(-1, 1)


def fit(run: Run, train: Sequence[Meeting], development: Meeting, vectors: Vectors, epochs: int) -> BertLstm:
    """Until none of the paper's four F1 scores rises on the development meeting."""
    inputs, held = torch.cat([windows(each, vectors) for each in train]), windows(development, vectors)
    weights = _balanced([torch.from_numpy(acts.labelled(each)) for each in train])
    torch.manual_seed(run.seed)
    network = BertLstm(inputs.shape[-1])
    batches = [batch for _ in range(epochs) for batch in torch.split(torch.randperm(len(inputs)), _BATCH)]

    def loss(batch: Tensor, _: random.Random) -> Tensor:
        found: Tensor = network(inputs[batch]).flatten(2)
        return -(found * weights[batch]).sum(-1).mean()

    def scores() -> list[float]:
        flags = network.predict(held) >= acts.LIKELY
        return [
            f1 for _, _, f1 in (*acts.in_seconds(development, flags), acts.in_segments(development, flags))
        ]

    run.fit(
        "network", [(network, _RATE)], batches, loss, EarlyStopping(scores, len(batches) // epochs, _PATIENCE)
    )
    return network


def _balanced(gold: list[Tensor]) -> Tensor:
    """Windows of weights for each act's no and yes: 0 if wrong, and else so that the two weigh the same."""
    right = [torch.stack([~each, each], -1).flatten(1).float() for each in gold]
    shares = torch.cat(right).mean(0)
    return torch.cat([_around(each / (2 * shares.clamp(min=1e-9))) for each in right])


def most_confident(networks: Sequence[BertLstm], held: Tensor) -> BertLstm:
    """The restart whose probabilities for these windows lie furthest from a half. It needs no labels."""
    return max(networks, key=lambda network: np.abs(network.predict(held) - 0.5).mean())
