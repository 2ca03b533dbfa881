"""Fine-tunes the encoder on meetings and chats together, through both LSTM heads."""

import random

from torch import Tensor

from hearout.models.labels import ACTION, RESOLUTION
from hearout.models.text import normalise
from hearout.models.training.examples import Example, as_another_feed
from hearout.models.training.loop import Run
from hearout.models.training.losses import Tape, chat_loss, meeting_loss
from hearout.models.training.network import Network
from hearout.models.perturbation import Perturber

_STRETCH = 20
_QUIET_SHARE = 0.1
"""Of the stretches of a long meeting in which nothing is decided, the share that an epoch reads."""
_BATCH = 9
_HEAD_RATE = 3e-3
_MEETING_WEIGHT = 2.0  # few of a meeting's pieces are labelled, so its gradient is small beside a chat's


def finetune(run: Run, network: Network, examples: list[Example], perturber: Perturber, epochs: int, rate: float) -> None:
    chance = random.Random(run.seed)
    batches = []
    for _ in range(epochs):
        epoch = [stretch for example in examples for stretch in _stretches(example, chance)]
        chance.shuffle(epoch)
        batches += [epoch[at : at + _BATCH] for at in range(0, len(epoch), _BATCH)]

    def tape(chosen: list[Example], chance: random.Random, swapped: float) -> Tape:
        texts = [text for example in chosen for text in perturber.texts(example.texts, chance, swapped)]
        return Tape(chosen, network.encoder.encode([normalise(text) for text in texts]))

    def loss(batch: list[Example], chance: random.Random) -> Tensor:
        parts = []
        if meetings := [as_another_feed(example, chance) for example in batch if example.quality is None]:
            read = tape(meetings, chance, swapped=0.5)
            parts.append(_MEETING_WEIGHT * len(meetings) * meeting_loss(network.meeting, read, read.arrivals()))
        if chats := [example for example in batch if example.quality is not None]:
            read = tape(chats, chance, swapped=0.1)  # here the rarer words carry the feeling
            parts.append(len(chats) * chat_loss(network.chat, read, list(range(len(chats)))))
        return sum(parts[1:], parts[0]) / len(batch)

    rates = [(network.encoder, rate), (network.meeting, _HEAD_RATE), (network.chat, _HEAD_RATE)]
    run.fit("fine-tuning", rates, batches, loss)


def _stretches(example: Example, chance: random.Random) -> list[Example]:
    """Spends the encoder's time where the labels are. The heads meet every piece in the next stage."""
    if example.quality is not None or len(example) <= 4 * _STRETCH:
        return [example]
    starts = range(-chance.randrange(_STRETCH), len(example), _STRETCH)
    stretches = [example.select(list(range(max(at, 0), min(at + _STRETCH, len(example))))) for at in starts]
    return [
        stretch
        for stretch in stretches
        if chance.random() < _QUIET_SHARE + stretch.targets[:, [RESOLUTION, ACTION]].max()
    ]
