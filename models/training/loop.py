"""The training loop that every stage shares: seeded, scheduled, checkpointed and resumable."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

Batch = TypeVar("Batch")
Progress = Callable[[str, int, int], None]
"""Told a stage's name, the steps done and the steps in all."""

_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.06


@dataclass(frozen=True)
class Run:
    checkpoints: Path
    seed: int
    progress: Progress

    def fit(
        self,
        stage: str,
        rates: Sequence[tuple[nn.Module, float]],
        batches: Sequence[Batch],
        loss: Callable[[Batch, random.Random], Tensor],
    ) -> None:
        """Trains each module at its rate, going on from the stage's checkpoint if there is one.

        Each step draws its own random numbers, so a resumed run ends where an unbroken one would.
        """
        modules = nn.ModuleList(module for module, _ in rates).train()
        groups = [
            {"params": [p for p in module.parameters() if p.requires_grad], "lr": rate}
            for module, rate in rates
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
        checkpoint, done, saved = self.checkpoints / f"{stage}.pt", 0, time.monotonic()
        if checkpoint.exists():
            state = torch.load(checkpoint, map_location="cpu")
            modules.load_state_dict(state["modules"])
            optimiser.load_state_dict(state["optimiser"])
            done = state["done"]
        for step in range(done, len(batches)):
            share = (step + 0.5) / len(batches)
            for group, (_, rate) in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
            chance = random.Random(f"{self.seed} {stage} {step}")
            torch.manual_seed(chance.getrandbits(32))
            optimiser.zero_grad()
            torch.autograd.backward(loss(batches[step], chance))
            nn.utils.clip_grad_norm_(modules.parameters(), 1.0)
            optimiser.step()
            self.progress(stage, step + 1, len(batches))
            if step + 1 == len(batches) or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                state = {
                    "modules": modules.state_dict(),
                    "optimiser": optimiser.state_dict(),
                    "done": step + 1,
                }
                self.checkpoints.mkdir(parents=True, exist_ok=True)
                torch.save(state, checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
                saved = time.monotonic()
        modules.eval()
