"""What every experiment is given: the data, the settings, a cache, and the shipped model to compare with."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec
import torch
from filelock import FileLock

from hearout.models.bundle import read_manifest
from hearout.models.corpora import Corpora
from hearout.models.corpora.dialogues import Chat, Meeting
from hearout.models.measures.acts import Heard
from hearout.models.measures.estimates import Estimate
from hearout.models.training.loop import Progress, Run, save

T = TypeVar("T")


class Product(Protocol):
    """A bundle, run through the engine."""

    def rate(self, chats: Sequence[Chat]) -> list[Estimate]: ...

    def hear(self, meetings: Sequence[Meeting]) -> list[Heard]: ...


@dataclass(frozen=True)
class Study:
    corpora: Corpora
    bundle: Path
    engine: Callable[[Path, Sequence[Meeting]], Product]
    """Runs a bundle, with its cards calibrated afresh on the given meetings."""
    cache: Path
    progress: Progress
    seed: int = 0
    restarts: int = 16
    epochs: int | None = None
    """The most that any network trains for, in place of each paper's limit."""
    encoder: str | None = None
    """In place of each paper's BERT."""
    text8: Path | None = None

    def __post_init__(self) -> None:
        read_manifest(self.bundle)  # refuses a wrong folder now, and not after hours of training

    def __str__(self) -> str:
        given = {name: getattr(self, name) for name in ("seed", "restarts", "epochs", "encoder", "text8")}
        options = " ".join(f"--{name} {value}" for name, value in given.items() if value is not None)
        return f"`{options}`, with the bundle `{read_manifest(self.bundle).version}`"

    @property
    def product(self) -> Product:
        return self.engine(self.bundle, [])

    def counted(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        """The items, with progress shown as they are taken."""
        for done, item in enumerate(items):
            self.progress(stage, done, len(items))
            yield item
        self.progress(stage, len(items), len(items))

    def cached(self, kind: str, inputs: object, compute: Callable[[Run], T]) -> T:
        """The result for these inputs, computed once even among processes. It must be tensors or plain data.

        `compute` is given a run of its own to resume from, whose checkpoints go once it is done.
        """
        path = self.cache / kind / digest(inputs)
        result = path.with_suffix(".pt")
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not result.exists():
                path.mkdir(exist_ok=True)
                torch.manual_seed(self.seed)
                save(compute(Run(path, self.seed, self.progress)), result)
                shutil.rmtree(path)
        found: T = torch.load(result)
        return found


def digest(inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs, order="deterministic")).hexdigest()[:16]
