"""Teaches a smaller copy of the fine-tuned encoder to give the same vectors."""

import random
from copy import deepcopy

import torch
from torch import Tensor, nn

from hearout.models.perturbation import Perturber
from hearout.models.text import normalise
from hearout.models.training.examples import Example
from hearout.models.training.finetuning import stretches
from hearout.models.training.loop import Run
from hearout.models.training.network import Encoder
from hearout.models.training.pruning import prune, thin

_BATCH = 64
_RATE = 5e-4
_VECTOR_WEIGHT = 2.0


def shrunk(teacher: Encoder, texts: list[str], depth: int, width: float) -> Encoder:
    student = deepcopy(teacher)
    thin(student, depth)
    prune(student, texts, width)
    return student


def distil(
    run: Run, teacher: Encoder, student: Encoder, examples: list[Example], perturber: Perturber, epochs: int
) -> None:
    """Matching every token's state as well as the vector teaches far more for each text read."""
    chance = random.Random(run.seed)
    texts: list[str] = []
    for _ in range(epochs):
        epoch = [text for example in examples for each in stretches(example, chance) for text in each.texts]
        texts += chance.sample(epoch, len(epoch))

    def loss(batch: list[str], chance: random.Random) -> Tensor:
        read = [normalise(perturber.texts([text], chance, swapped=0.2)[0]) for text in batch]
        with torch.no_grad():
            wanted = teacher.read(read)
        vectors, states = map(nn.functional.mse_loss, student.read(read), wanted)
        return _VECTOR_WEIGHT * vectors + states / wanted[1].var(0).mean()

    batches = [texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH)]
    run.fit("distilling", [(student, _RATE)], batches, loss)
