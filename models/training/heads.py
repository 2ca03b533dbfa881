"""Trains an LSTM head further on whole conversations, from the vectors that the int8 encoder will serve."""

import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from hearout.models.labels import ACTION, PROVISIONAL, RESOLUTION
from hearout.models.perturbation import Perturber
from hearout.models.training.examples import Example, as_another_feed, just_begun, turned_round
from hearout.models.training.loop import Run
from hearout.models.training.losses import Tape, chat_loss, meeting_loss
from hearout.models.training.network import ChatHead, MeetingHead

Encode = Callable[[list[str]], list[bytes]]

_WINDOWS, _CHATS = 256, 24
_MEETING_EPOCHS, _CHAT_EPOCHS = 2, 4
_QUIET_SHARE = 0.3
_RATE, _NOISE = 1e-3, 0.3


def meeting_tape(examples: list[Example], perturber: Perturber, encode: Encode, seed: int) -> Tape:
    """Every meeting as it is, and again perturbed."""
    chance = random.Random(seed)
    again = [_perturbed(as_another_feed(example, chance), perturber, chance, 0.5) for example in examples]
    return _tape(examples + again, encode)


def chat_tape(examples: list[Example], perturber: Perturber, encode: Encode, seed: int) -> Tape:
    chance = random.Random(seed)
    # STC-3's dialogues stop anywhere, so their beginnings look like endings, and would blur them.
    examples = [replace(each, forecast_weight=0.15) if each.corpus == "stc3" else each for each in examples]
    again = [_perturbed(example, perturber, chance, 0.1) for example in examples]
    long = [example for example in examples if example.corpus != "stc3" and len(example) >= 6]
    spliced = [turned_round(chat, long, chance) for chat in 2 * long]
    return _tape([*examples, *again, *spliced, *map(just_begun, long)], encode)


def train_meeting_head(run: Run, head: MeetingHead, tape: Tape) -> None:
    arrivals = tape.arrivals()
    eventful = tape.targets[:, [RESOLUTION, ACTION]].amax(1)[arrivals[:, -PROVISIONAL:]].amax(1)
    shares = _QUIET_SHARE + (1 - _QUIET_SHARE) * eventful

    def loss(_: int, chance: random.Random) -> Tensor:
        return meeting_loss(head, tape, arrivals[torch.multinomial(shares, _WINDOWS, True)], _NOISE)

    run.fit("meeting head", [(head, _RATE)], range(int(_MEETING_EPOCHS * shares.sum() / _WINDOWS) + 1), loss)


def train_chat_head(run: Run, head: ChatHead, tape: Tape) -> None:
    def loss(_: int, chance: random.Random) -> Tensor:
        return chat_loss(head, tape, chance.choices(range(len(tape.examples)), k=_CHATS), _NOISE)

    run.fit("chat head", [(head, _RATE)], range(int(_CHAT_EPOCHS * len(tape.examples) / _CHATS) + 1), loss)


def _perturbed(example: Example, perturber: Perturber, chance: random.Random, swapped: float) -> Example:
    return replace(example, texts=perturber.texts(example.texts, chance, swapped))


def _tape(examples: list[Example], encode: Encode) -> Tape:
    vectors = encode([text for example in examples for text in example.texts])
    rows = np.frombuffer(b"".join(vectors), "<f2").reshape(len(vectors), -1)
    return Tape(examples, torch.from_numpy(rows.astype(np.float32)))
