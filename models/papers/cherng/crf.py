"""A linear-chain conditional random field over a dialogue's turns."""

import torch
from torch import Tensor, nn


class Crf(nn.Module):
    """`scores` has a row for each dialogue, a column for each turn, and then the labels."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(labels, labels))

    def loss(self, scores: Tensor, gold: Tensor, present: Tensor) -> Tensor:
        """The negative log-likelihood for each turn. Where labels tie, it is the mean over their paths.

        `gold` spreads 1 over each turn's right labels.
        """
        wanted = (scores * gold).sum() + (gold[:, :-1] @ self.transitions * gold[:, 1:]).sum()
        paths = scores[:, 0]
        for turn in range(1, scores.shape[1]):
            longer = (paths[..., None] + self.transitions).logsumexp(1) + scores[:, turn]
            paths = longer.where(present[:, turn, None], paths)
        return (paths.logsumexp(-1).sum() - wanted) / present.sum()

    def decode(self, scores: Tensor) -> list[int]:
        """The best labels for one dialogue's turns, by Viterbi's algorithm."""
        best, origins = scores[0], []
        for turn in scores[1:]:
            best, origin = (best[:, None] + self.transitions + turn).max(0)
            origins.append(origin)
        path = [int(best.argmax())]
        for origin in reversed(origins):
            path.append(int(origin[path[-1]]))
        return path[::-1]
