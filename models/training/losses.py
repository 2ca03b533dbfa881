"""What training minimises. Every window is one that the engine would score as the pieces arrive."""

from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn

from hearout.models.labels import PROVISIONAL, WINDOW
from hearout.models.training.examples import Example
from hearout.models.training.network import ChatHead, MeetingHead
from hearout.models.windows import chat_window

#                  issue, resolution, agreement, action, question, recap, near twice, same twice
_SIGNAL_WEIGHTS = (0.6, 1.5, 1.0, 1.2, 0.5, 0.5, 0.6, 0.4, 0.5, 0.5)


class Tape:
    """Examples laid end to end beside their vectors. Row 0 is padding, so a window is a list of rows."""

    def __init__(self, examples: list[Example], vectors: Tensor) -> None:
        def padded(rows: Tensor) -> Tensor:
            return nn.functional.pad(rows.to(vectors.device), (0, 0, 1, 0))

        speakers = vectors.new_tensor([speaker for example in examples for speaker in example.speakers])
        self.examples = examples
        self.firsts = list(accumulate(map(len, examples), initial=1))
        self.rows = padded(torch.cat([vectors, speakers[:, None]], 1))
        self.targets = padded(torch.from_numpy(np.concatenate([example.targets for example in examples])))
        self.weights = padded(torch.from_numpy(np.concatenate([example.weights for example in examples])))

    def arrivals(self) -> Tensor:
        """The window of a meeting after each of its pieces."""
        spans = [
            torch.arange(first, first + len(each))
            for first, each in zip(self.firsts, self.examples, strict=False)
        ]
        return torch.cat([nn.functional.pad(span, (WINDOW - 1, 0)).unfold(0, WINDOW, 1) for span in spans])

    def windows(self, rows: Tensor, noise: float) -> Tensor:
        windows = self.rows[rows]
        if not noise:
            return windows
        # One mask for the whole window is as good a regulariser, and far cheaper to draw.
        kept = nn.functional.dropout(torch.ones_like(windows[:, :1, :-1]), noise)
        return torch.cat([windows[..., :-1] * kept, windows[..., -1:]], -1)


def meeting_loss(head: MeetingHead, tape: Tape, rows: Tensor, noise: float = 0.1) -> Tensor:
    return signal_loss(head(tape.windows(rows, noise)), tape, rows[:, -PROVISIONAL:])


def signal_loss(logits: Tensor, tape: Tape, scored: Tensor) -> Tensor:
    weights = tape.weights[scored] * logits.new_tensor(_SIGNAL_WEIGHTS)
    errors = nn.functional.binary_cross_entropy_with_logits(logits, tape.targets[scored], reduction="none")
    return (errors * weights).sum(-1).mean()


def chat_loss(head: ChatHead, tape: Tape, chosen: list[int], noise: float = 0.1) -> Tensor:
    """Each chat is scored after each turn, always against the rating that it ended with."""
    windows, shares, ratings = [], [], []
    for index in chosen:
        example, first = tape.examples[index], tape.firsts[index]
        ends = [at for at in range(1, len(example)) if example.speakers[at] != example.speakers[at - 1]]
        ends = [end for end in ends if end >= example.forecast_from]
        for end in [*ends, len(example)]:
            rows = chat_window(list(range(first, first + end)))
            windows.append([0] * (WINDOW - len(rows)) + rows)
            shares.append(1.0 if end == len(example) else example.forecast_weight / max(len(ends), 2))
            ratings.append(example.quality)
    picked = torch.tensor(windows)
    nuggets, quality = head(tape.windows(picked, noise))
    rated = quality.new_tensor(np.array(ratings))
    nugget_error = (_nugget_error(nuggets, tape.targets[picked]) * tape.weights[picked][..., 0]).sum(1)
    errors = 2 * nugget_error + _rating_error(quality, rated).mean(-1)
    return torch.dot(errors, quality.new_tensor(shares)).div(len(chosen))


def _nugget_error(logits: Tensor, wanted: Tensor) -> Tensor:
    """Cross-entropy learns fast, and Jensen-Shannon divergence is what is measured."""
    found = logits.softmax(-1)
    entropy = [-(each * (each + 1e-8).log()).sum(-1) for each in ((found + wanted) / 2, found, wanted)]
    divergence: Tensor = entropy[0] - (entropy[1] + entropy[2]) / 2
    return -(wanted * logits.log_softmax(-1)).sum(-1) + 4 * divergence


def _rating_error(logits: Tensor, wanted: Tensor) -> Tensor:
    """Ratings are ordered, so mass that lands far from the truth costs more than mass beside it."""
    gaps = (logits.softmax(-1) - wanted).cumsum(-1)
    return -(wanted * logits.log_softmax(-1)).sum(-1) + gaps.square().sum(-1) + gaps.abs().sum(-1)
