"""Turns labelled meetings and chats into pieces with targets."""

import random
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from hearout.models import labels
from hearout.models.corpora.dialogues import Chat, Meeting
from hearout.models.labels import ALL_NUGGETS, NUGGET_COLUMNS, RATINGS, ROLE_CODES, SIGNALS, UNKNOWN_SPEAKER
from hearout.models.text import PIECE_WORDS, pieces
from hearout.models.windows import speaker_code

Floats = NDArray[np.float32]
_NEAR = 2


@dataclass(frozen=True)
class Example:
    """A run of pieces. `targets` has a row for each: a meeting's signals, or a chat's nuggets."""

    corpus: str
    texts: list[str]
    speakers: list[int]
    targets: Floats
    weights: Floats
    quality: Floats | None = None
    forecast_weight: float = 0.7
    """Shared among a chat's earlier turns, against 1 for its last."""
    forecast_from: int = 0
    """A chat's rating is not asked for until it has this many pieces."""

    def __len__(self) -> int:
        return len(self.texts)

    def select(self, rows: list[int]) -> "Example":
        return replace(
            self,
            texts=[self.texts[row] for row in rows],
            speakers=[self.speakers[row] for row in rows],
            targets=self.targets[rows],
            weights=self.weights[rows],
        )

    def cut(self, parts: list[list[str]]) -> "Example":
        """Replaces each text by its parts, which share its targets."""
        rows = [row for row, texts in enumerate(parts) for _ in texts]
        return replace(self.select(rows), texts=[text for texts in parts for text in texts])


def from_meeting(meeting: Meeting) -> Example:
    targets = np.zeros((len(meeting.utterances), len(SIGNALS)), np.float32)
    weights = np.ones_like(targets)
    weights[:, [labels.SAME_DECISION, labels.SAME_ACTION]] = 0

    def mark(signal: int, rows: list[int], value: float = 1.0, reach: int = 0) -> None:
        for row in rows:
            around = targets[max(row - reach, 0) : row + reach + 1, signal]
            np.maximum(around, value, out=around)

    def link(signal: int, rows: list[int]) -> None:
        weights[rows, signal] = 1
        mark(signal, rows[1:])

    for decision in meeting.decisions:
        value = 0.25 if decision.procedural else 0.55 if decision.unsure else 1.0
        mark(labels.ISSUE, decision.issue, value)
        mark(labels.RESOLUTION, decision.resolution, value)
        mark(labels.AGREEMENT, decision.agreement, value)
        mark(labels.RECAP, decision.restated, value)
        mark(labels.NEAR_DECISION, decision.resolution + decision.agreement, value, _NEAR)
        link(labels.SAME_DECISION, decision.stated)
    for item in meeting.action_items or []:
        mark(labels.ACTION, item.utterances)
        mark(labels.NEAR_ACTION, item.utterances, reach=_NEAR)
        link(labels.SAME_ACTION, sorted(item.utterances))
    for question in meeting.open_questions or []:
        mark(labels.QUESTION, question.utterances)
    if meeting.corpus == "ami":  # summaries mark no issues or recaps, and miss many of the rest
        weights[:, [labels.ISSUE, labels.RECAP]] = 0
        weights /= 2
    if meeting.action_items is None:
        weights[:, [labels.ACTION, labels.NEAR_ACTION]] = 0
    if meeting.open_questions is None:
        weights[:, labels.QUESTION] = 0.1  # unlabelled, but nearly every utterance is not one
    texts = [line.text for line in meeting.utterances]
    speakers = [speaker_code(line.speaker) for line in meeting.utterances]
    return Example(meeting.corpus, texts, speakers, targets, weights).cut([pieces(text) for text in texts])


def from_chat(chat: Chat) -> Example:
    targets = np.zeros((len(chat.turns), len(ALL_NUGGETS)), np.float32)
    for row, (turn, nuggets) in enumerate(zip(chat.turns, chat.nuggets, strict=True)):
        columns = NUGGET_COLUMNS[turn.sender]
        targets[row, columns] = nuggets
        if chat.corpus != "stc3":  # a single opinion, where STC-3 has the spread of nineteen
            targets[row, columns] = 0.85 * targets[row, columns] + 0.15 / len(columns)
    quality = np.array(chat.quality, np.float32)
    if chat.corpus != "stc3":
        blur = np.exp(-np.square(np.subtract.outer(RATINGS, RATINGS)))
        quality = (quality @ (blur / blur.sum(1, keepdims=True))).astype(np.float32)
    parts = [[piece for text in turn.utterances for piece in pieces(text)] or [""] for turn in chat.turns]
    weights = np.array([[1 / len(texts) / len(parts)] for texts in parts], np.float32)
    speakers = [ROLE_CODES[turn.sender] for turn in chat.turns]
    return Example(chat.corpus, [""] * len(parts), speakers, targets, weights, quality).cut(parts)


def as_another_feed(example: Example, chance: random.Random) -> Example:
    """A meeting as captions or as paragraphs, and perhaps without its speakers."""
    form = chance.random()
    if form < 0.12:
        size = chance.randint(6, 14)
        words = [text.split() or [""] for text in example.texts]
        example = example.cut([[" ".join(w[at : at + size]) for at in range(0, len(w), size)] for w in words])
    elif form < 0.3:
        example = _as_paragraphs(example)
    if chance.random() < 0.15:
        example = replace(example, speakers=[UNKNOWN_SPEAKER] * len(example))
    return example


def _as_paragraphs(example: Example) -> Example:
    firsts, texts = [0], example.texts[:1]
    for row in range(1, len(example)):
        joined = f"{texts[-1]} {example.texts[row]}"
        if example.speakers[row] == example.speakers[row - 1] and len(joined.split()) <= PIECE_WORDS:
            texts[-1] = joined
        else:
            firsts.append(row)
            texts.append(example.texts[row])
    targets = np.maximum.reduceat(example.targets, firsts)
    links = [labels.SAME_DECISION, labels.SAME_ACTION]
    begins = np.maximum.reduceat(example.weights[:, links] - example.targets[:, links], firsts)
    targets[:, links] *= 1 - begins
    weights = np.maximum.reduceat(example.weights, firsts)
    return replace(example.select(firsts), texts=texts, targets=targets, weights=weights)


def joined(examples: list[Example]) -> Example:
    """Conversations end to end."""
    return Example(
        examples[0].corpus,
        [text for example in examples for text in example.texts],
        [speaker for example in examples for speaker in example.speakers],
        np.concatenate([example.targets for example in examples]),
        np.concatenate([example.weights for example in examples]),
    )


def turned_round(chat: Example, others: list[Example], chance: random.Random) -> Example:
    """A chat's ending after other chats' beginnings, so that a long chat can recover, or sour late."""
    assert chat.quality is not None
    ending = chat.select(list(range(len(chat) // 2, len(chat))))
    earlier = chance.choices(others, k=chance.choice([1, 1, 1, 2, 4]))
    cuts = [
        range(min(at, 2), int(len(each) * chance.uniform(0.5, 0.9)) + 1) for at, each in enumerate(earlier)
    ]
    whole = joined([*(each.select(list(cut)) for each, cut in zip(earlier, cuts, strict=True)), ending])
    assert earlier[0].quality is not None
    kept = np.array([[0.95], [0.6], [0.85]], np.float32)  # effectiveness remembers the way there
    quality = kept * chat.quality + (1 - kept) * earlier[0].quality
    return replace(whole, weights=0 * whole.weights, quality=quality, forecast_from=len(whole) - 2)


def just_begun(chat: Example) -> Example:
    """A chat's first turn, rated as nearly open. Written chats give their ending away more than real ones."""
    assert chat.quality is not None
    turn = [*takewhile(lambda row: chat.speakers[row] == chat.speakers[0], range(len(chat)))]
    opening = chat.select(turn)
    return replace(opening, weights=0 * opening.weights, quality=0.2 * chat.quality + 0.8 / len(RATINGS))
