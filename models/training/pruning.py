"""Makes BERT smaller: fewer layers, and narrower feed-forward parts, where two thirds of its time goes."""

from typing import Any

import torch
from torch import Tensor, nn

from hearout.models.training.network import Encoder


def thin(encoder: Encoder, depth: int) -> None:
    """Keeps that many layers, evenly spaced from the first to the last."""
    stacks = [module for module in encoder.bert.modules() if isinstance(module, nn.ModuleList)]
    for stack in stacks[:1]:
        kept = torch.linspace(0, len(stack) - 1, depth).round().tolist()
        for at in reversed(range(len(stack))):
            if at not in kept:
                del stack[at]


@torch.no_grad()
def prune(encoder: Encoder, texts: list[str], share: float) -> None:
    """Keeps the share of each layer's neurons that move its output most, refitted to do the rest's work.

    Encoders that are not laid out like BERT are left as they are.
    """
    layers: list[Any] = [module for module in encoder.bert.modules() if hasattr(module, "intermediate")]
    for layer in layers if share < 1 else []:
        widen, narrow = layer.intermediate.dense, layer.output.dense
        activity = _activity(encoder, layer.intermediate, texts)
        importance = activity.std(0) * narrow.weight.norm(dim=0)
        kept = importance.topk(int(share * len(importance))).indices.sort().values
        known = nn.functional.pad(activity[:, kept], (0, 1), value=1.0).double()
        ridge = 1e-4 * len(known) * torch.eye(known.shape[1], device=known.device)
        fitted = torch.linalg.solve(known.T @ known + ridge, known.T @ narrow(activity).double()).float()
        widen.weight, widen.bias = nn.Parameter(widen.weight[kept]), nn.Parameter(widen.bias[kept])
        narrow.weight, narrow.bias = (
            nn.Parameter(fitted[:-1].T.contiguous()),
            nn.Parameter(fitted[-1].clone()),
        )


def _activity(encoder: Encoder, module: nn.Module, texts: list[str]) -> Tensor:
    seen: list[Tensor] = []
    with module.register_forward_hook(lambda _, __, output: seen.append(output.flatten(0, 1))):
        encoder.encode(texts)
    return torch.cat(seen).float()
