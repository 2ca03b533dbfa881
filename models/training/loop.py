"""The training loop that every stage shares: seeded, scheduled, checkpointed and resumable."""

import random
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

Batch = TypeVar("Batch")
Progress = Callable[[str, int, int], None]
"""Told a stage's name, the steps done and the steps in all."""

_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.06


@dataclass(frozen=True)
class EarlyStopping:
    """Ends a stage once no score has risen for `patience` epochs, with the weights of the last rise."""

    scores: Callable[[], Sequence[float]]
    epoch: int
    """Its length in steps."""
    patience: int


@dataclass
class _Record:
    """The best of each score so far, the epochs since any was beaten, and the weights that beat it."""

    best: list[float] = field(default_factory=list)
    stale: int = 0
    weights: dict[str, Any] = field(default_factory=dict)

    def enter(self, stopping: EarlyStopping, modules: nn.Module) -> None:
        modules.eval()
        with torch.no_grad():
            scores = [float(score) for score in stopping.scores()]
        modules.train()
        best = list(map(max, self.best or scores, scores))
        self.stale += 1
        if best != self.best:
            self.best, self.stale, self.weights = best, 0, deepcopy(modules.state_dict())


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
        stopping: EarlyStopping | None = None,
    ) -> None:
        """Trains each module at its rate, going on from the stage's checkpoint if there is one.

        Rates rise and then fall to nothing, with weight decay and clipping. A stage that stops early has no
        known end to fall to, and is plain Adam.

        Each step draws its own random numbers, so a resumed run ends where an unbroken one would.
        """
        modules = nn.ModuleList(module for module, _ in rates).train()
        groups = [
            {"params": [p for p in module.parameters() if p.requires_grad], "lr": rate}
            for module, rate in rates
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0 if stopping else 0.02, fused=True)
        checkpoint, saved = self.checkpoints / f"{stage}.pt", time.monotonic()
        done, record = _resume(checkpoint, modules, optimiser) if checkpoint.exists() else (0, _Record())
        while done < len(batches):
            chance = random.Random(f"{self.seed} {stage} {done}")
            _seed(chance.getrandbits(32))
            optimiser.zero_grad()
            torch.autograd.backward(loss(batches[done], chance))
            if not stopping:
                share = (done + 0.5) / len(batches)
                for group, (_, rate) in zip(optimiser.param_groups, rates, strict=True):
                    group["lr"] = rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
                nn.utils.clip_grad_norm_(modules.parameters(), 1.0)
            optimiser.step()
            done += 1
            if stopping and done % stopping.epoch == 0:
                record.enter(stopping, modules)
                done = done if record.stale < stopping.patience else len(batches)
            self.progress(stage, done, len(batches))
            if done == len(batches) or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                state = {"modules": modules.state_dict(), "optimiser": optimiser.state_dict(), "done": done}
                save(state | vars(record), checkpoint)
                saved = time.monotonic()
        if record.weights:
            modules.load_state_dict(record.weights)
        modules.eval()


def _seed(seed: int) -> None:
    """`torch.manual_seed` also queues a call for each absent accelerator, which slows a small step."""
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_initialized():  # type: ignore[no-untyped-call]
        torch.cuda.manual_seed_all(seed)


def _resume(checkpoint: Path, modules: nn.Module, optimiser: torch.optim.Optimizer) -> tuple[int, _Record]:
    state = torch.load(checkpoint, map_location="cpu")
    modules.load_state_dict(state.pop("modules"))
    optimiser.load_state_dict(state.pop("optimiser"))
    return state.pop("done"), _Record(**state)


def save(state: object, path: Path) -> None:
    """The file is whole or absent, whenever the process stops."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Where the hardware has bfloat16, it trains three times as fast. Emulated, it is slower than float32."""
    native = (
        torch.cuda.is_bf16_supported(False)
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
