"""The slides' layers. Each keeps its input's length, and gives zeros where `present` is false."""

import torch
from torch import Tensor, nn
from torch.nn.functional import glu, pad, relu
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hearout.models.papers.cherng.systems import Stack


class Convolutions(nn.Module):
    """A multi-stack CNN. Each output reads its own position and the next ones."""

    def __init__(self, width: int, stack: Stack) -> None:
        super().__init__()
        self.stack = stack
        self.layers = nn.ModuleList()
        for filters in stack.filters:
            outputs = 2 * filters if stack.gated else filters
            self.layers.append(nn.ModuleList(nn.Linear(size * width, outputs) for size in stack.kernels))
            width = filters * len(stack.kernels)
        self.width = width

    def forward(self, rows: Tensor, present: Tensor) -> Tensor:
        activate = glu if self.stack.gated else relu
        for layer in self.layers:
            shifted = [pad(rows, (0, 0, -by, by)) for by in range(max(self.stack.kernels))]
            kernels = zip(layer.children(), self.stack.kernels, strict=True)
            rows = torch.cat(
                [activate(kernel(torch.cat(shifted[:size], -1))) for kernel, size in kernels], -1
            )
            rows = rows * present[..., None]
        return rows


class Utterance(nn.Module):
    """Convolves each turn's words, and takes each feature's maximum."""

    def __init__(self, width: int, stack: Stack) -> None:
        super().__init__()
        self.convolutions = Convolutions(width, stack)
        self.width = self.convolutions.width
        self.gap = max(stack.kernels) - 1

    def forward(self, turns: list[Tensor]) -> Tensor:
        """The turns lie end to end, a kernel apart, so that little is spent on padding."""
        rows = torch.cat([pad(turn, (0, 0, 0, self.gap)) for turn in turns])
        present = torch.cat([torch.arange(len(turn) + self.gap) < len(turn) for turn in turns])
        spans = self.convolutions(rows, present).split([len(turn) + self.gap for turn in turns])
        return torch.stack([span[: len(turn)].max(0).values for span, turn in zip(spans, turns, strict=True)])


class Context(nn.Module):
    """Convolves each turn with the one before it and the one after, and takes each feature's maximum."""

    def __init__(self, width: int, stack: Stack) -> None:
        super().__init__()
        self.convolutions = Convolutions(width, stack)
        self.width = self.convolutions.width

    def forward(self, turns: Tensor, present: Tensor) -> Tensor:
        pairs = self.convolutions(pad(turns, (0, 0, 1, 0)), pad(present, (1, 0), value=True))
        return torch.maximum(pairs[:, :-1], pairs[:, 1:]) * present[..., None]


class Recurrent(nn.Module):
    """Reads the turns in both directions, and gives the tanh of the two states' sum."""

    def __init__(self, cell: type[nn.LSTM] | type[nn.GRU], width: int, hidden: int) -> None:
        super().__init__()
        self.cell = cell(width, hidden, bidirectional=True)
        self.width = hidden

    def forward(self, turns: Tensor, present: Tensor) -> Tensor:
        packed = pack_padded_sequence(turns, present.sum(1), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.cell(packed)[0], batch_first=True, total_length=turns.shape[1])
        return states.unflatten(-1, (2, -1)).sum(-2).tanh()  # type: ignore[no-untyped-call,no-any-return]


class Memory(nn.Module):
    """Adds to every turn a summary of the dialogue: one Bi-GRU's states, weighed by another's."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inputs, self.outputs = (Recurrent(nn.GRU, width, width) for _ in range(2))
        self.width = width

    def forward(self, turns: Tensor, present: Tensor) -> Tensor:
        attention = (turns.float() * self.inputs(turns, present)).sum(-1).masked_fill(~present, -torch.inf)
        summary: Tensor = attention.softmax(1)[:, None] @ self.outputs(turns, present)
        return (turns + summary) * present[..., None]
