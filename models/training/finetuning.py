"""Fine-tunes the encoder on meetings and chats together, through both LSTM heads."""

import random

import torch
from torch import Tensor

from hearout.models.labels import ACTION, RESOLUTION
from hearout.models.perturbation import Perturber
from hearout.models.text import normalise
from hearout.models.training.examples import Example, as_another_feed
from hearout.models.training.loop import Run
from hearout.models.training.losses import Tape, chat_loss, meeting_loss, signal_loss
from hearout.models.training.network import VECTOR, Network, signal_layer

_SHORT, _STRETCH = 84, 14
_QUIET_SHARE = 0.03
"""Of the stretches of a long meeting in which nothing is decided, the share that an epoch reads."""
_BATCH = 9
_HEAD_FACTOR = 10
_MEETING_WEIGHT = 1.5  # few of a meeting's pieces are labelled, so its gradient is small beside a chat's


def finetune(
    run: Run,
    stage: str,
    network: Network,
    examples: list[Example],
    perturber: Perturber,
    epochs: int,
    rate: float,
) -> None:
    chance = random.Random(run.seed)
    batches = []
    for _ in range(epochs):
        epoch = [stretch for example in examples for stretch in stretches(example, chance)]
        chance.shuffle(epoch)
        batches += [epoch[at : at + _BATCH] for at in range(0, len(epoch), _BATCH)]
    # Each vector must also tell its signals alone, or the model learns only where decisions tend to fall.
    alone = signal_layer(VECTOR).to(network.encoder.bert.device)

    def loss(batch: list[Example], chance: random.Random) -> Tensor:
        meetings = [as_another_feed(example, chance) for example in batch if example.quality is None]
        chats = [example for example in batch if example.quality is not None]
        texts = [text for example in meetings for text in perturber.texts(example.texts, chance)]
        spoken = len(texts)
        # In a chat the rarer words carry the feeling, so fewer are swapped.
        texts += [text for example in chats for text in perturber.texts(example.texts, chance, swapped=0.1)]
        vectors = network.encoder.encode([normalise(text) for text in texts])
        total = vectors.new_zeros(())
        if meetings:
            tape = Tape(meetings, vectors[:spoken])
            error = meeting_loss(network.meeting, tape, tape.arrivals())
            error = error + signal_loss(alone(vectors[:spoken]), tape, 1 + torch.arange(spoken))
            total = total + _MEETING_WEIGHT * len(meetings) * error
        if chats:
            tape = Tape(chats, vectors[spoken:])
            total = total + len(chats) * chat_loss(network.chat, tape, list(range(len(chats))))
        return total / len(batch)

    heads = [(head, _HEAD_FACTOR * rate) for head in (network.meeting, network.chat, alone)]
    run.fit(stage, [(network.encoder, rate), *heads], batches, loss)


def excerpts(examples: list[Example], chance: random.Random) -> list[Example]:
    """A few pieces of each short meeting, from about its decision. Whole meetings seldom open with one."""
    cut = []
    for example in (each for each in examples if each.quality is None and len(each) <= _SHORT):
        resolutions = example.targets[:, RESOLUTION].nonzero()[0].tolist()
        point = chance.choice(resolutions or range(len(example)))
        first, stop = (
            max(point - chance.choice([0, 0, 1, 2]), 0),
            min(point + chance.randint(2, 6), len(example)),
        )
        cut.append(example.select(list(range(first, stop))))
    return cut


def stretches(example: Example, chance: random.Random) -> list[Example]:
    """Spends the encoder's time where the labels are."""
    if example.quality is not None or len(example) <= _SHORT:
        return [example]
    starts = range(-chance.randrange(_STRETCH), len(example), _STRETCH)
    cut = [example.select(list(range(max(at, 0), min(at + _STRETCH, len(example))))) for at in starts]
    return [
        stretch
        for stretch in cut
        if chance.random() < _QUIET_SHARE + (stretch.targets * stretch.weights)[:, [RESOLUTION, ACTION]].max()
    ]
