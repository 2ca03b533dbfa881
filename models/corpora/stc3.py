"""Rated chats in the shape of NTCIR-14 STC-3, which the model-written chats and users' own share."""

import zlib
from typing import Literal

import numpy as np
from msgspec import Struct

from hearout.models.corpora.dialogues import Chat, Split, Turn
from hearout.models.labels import NUGGETS, QUALITIES, RATINGS


class Annotation(Struct):
    quality: dict[str, Literal[-2, -1, 0, 1, 2]]
    nugget: list[str]


class Record(Struct):
    id: str
    turns: list[Turn]
    annotations: list[Annotation]
    outcome: Literal["good", "bad", "mixed"] | None = None

    def __post_init__(self) -> None:
        if not self.annotations or not self.turns:
            raise ValueError("a chat needs at least one turn and one annotation")
        for note in self.annotations:
            if set(note.quality) != set(QUALITIES):
                raise ValueError("`quality` needs A, E and S")
            if len(note.nugget) != len(self.turns) or any(
                nugget not in NUGGETS[turn.sender]
                for nugget, turn in zip(note.nugget, self.turns, strict=True)
            ):
                raise ValueError(f"`nugget` needs one label for each turn, from {NUGGETS}")


def chat(record: Record, corpus: str, split: Split) -> Chat:
    """STC-3 has no validation file, so a fixed eighth of its training dialogues stands in."""
    if corpus == "stc3" and split == "train" and zlib.crc32(record.id.encode()) % 8 == 0:
        split = "validation"
    notes = record.annotations
    nuggets = [
        [float(np.mean([note.nugget[at] == label for note in notes])) for label in NUGGETS[turn.sender]]
        for at, turn in enumerate(record.turns)
    ]
    quality = [
        [float(np.mean([note.quality[name] == rating for note in notes])) for rating in RATINGS]
        for name in QUALITIES
    ]
    return Chat(record.id, record.turns, corpus, split, nuggets, quality, record.outcome)
