"""Trains the two LSTM heads on whole conversations, from the vectors that the int8 encoder will serve."""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from hearout.models.labels import ACTION, PROVISIONAL, RESOLUTION
from hearout.models.perturbation import Perturber
from hearout.models.training.examples import Example, as_another_feed, joined, turned_round
from hearout.models.training.loop import Run
from hearout.models.training.losses import Tape, chat_loss, meeting_loss
from hearout.models.training.network import ChatHead, MeetingHead

Encode = Callable[[list[str]], list[bytes]]

_SHORT = 80
_AGENDA = 4
_WINDOWS, _CHATS = 256, 24
_QUIET_SHARE = 0.3
RATE = 1e-3


def meeting_tape(examples: list[Example], perturber: Perturber, encode: Encode, seed: int) -> Tape:
    """Every meeting as it is. Short ones come again, perturbed, as items of an agenda and inside long ones.

    A head that never meets a plain decision in a rambling meeting learns to judge by the kind of meeting.
    """
    chance = random.Random(seed)
    short = [example for example in examples if len(example) <= _SHORT]
    long = [example for example in examples if len(example) > _SHORT]
    again = [_perturbed(as_another_feed(example, chance), perturber, chance, 0.5) for example in short]
    chance.shuffle(again)
    inside = [[_excerpt(chance.choice(long), chance), example] for example in again] if long else []
    items = [*([example] for example in again), *inside]
    agendas = [joined([*chain(*items[at : at + _AGENDA])]) for at in range(0, len(items), _AGENDA)]
    return _tape(examples + agendas, encode)


def chat_tape(examples: list[Example], perturber: Perturber, encode: Encode, seed: int) -> Tape:
    chance = random.Random(seed)
    again = [_perturbed(example, perturber, chance, 0.1) for example in examples]
    long = [example for example in examples if example.corpus != "stc3" and len(example) >= 6]
    return _tape(examples + again + [turned_round(chat, long, chance) for chat in 2 * long], encode)


def train_meeting_head(
    run: Run, head: MeetingHead, tape: Tape, epochs: float, rate: float, noise: float = 0.3
) -> None:
    arrivals = tape.arrivals()
    eventful = tape.targets[:, [RESOLUTION, ACTION]].amax(1)[arrivals[:, -PROVISIONAL:]].amax(1)
    shares = _QUIET_SHARE + (1 - _QUIET_SHARE) * eventful

    def loss(_: int, chance: random.Random) -> Tensor:
        return meeting_loss(head, tape, arrivals[torch.multinomial(shares, _WINDOWS, True)], noise)

    run.fit("meeting head", [(head, rate)], range(int(epochs * shares.sum() / _WINDOWS) + 1), loss)


def train_chat_head(
    run: Run, head: ChatHead, tape: Tape, epochs: float, rate: float, noise: float = 0.3
) -> None:
    def loss(_: int, chance: random.Random) -> Tensor:
        return chat_loss(head, tape, chance.choices(range(len(tape.examples)), k=_CHATS), noise)

    run.fit("chat head", [(head, rate)], range(int(epochs * len(tape.examples) / _CHATS) + 1), loss)


def _excerpt(example: Example, chance: random.Random) -> Example:
    first = chance.randrange(len(example) - 20)
    return example.select(list(range(first, first + chance.randint(4, 20))))


def _perturbed(example: Example, perturber: Perturber, chance: random.Random, swapped: float) -> Example:
    return replace(example, texts=perturber.texts(example.texts, chance, swapped))


def _tape(examples: list[Example], encode: Encode) -> Tape:
    vectors = encode([text for example in examples for text in example.texts])
    rows = np.frombuffer(b"".join(vectors), "<f2").reshape(len(vectors), -1)
    return Tape(examples, torch.from_numpy(rows.astype(np.float32)))
