"""Says which words a card rests on, by leaving each out and scoring its neighbourhood again."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct

from hearout.models import labels
from hearout.models.labels import PROVISIONAL, WINDOW
from hearout.models.predictor import Predictor
from hearout.models.windows import with_vector
from hearout.stream.conversation import meeting
from hearout.stream.conversation.state import Piece
from hearout.stream.document import Document
from hearout.stream.events import Card, Line
from hearout.stream.scoring import Scorer

_LINES = 6
_PIECES = 8
_TRIALS = 160
"""With more words than this, neighbours are left out together."""
_CHARACTERS = 20_000
"""Of context on each side of a line. A window holds less."""


class Word(Struct):
    text: str
    weight: float = 0.0
    """From -1, against the card, to 1, for it."""


class Weighed(Struct):
    id: str
    words: list[Word]


class Explanation(Struct):
    utterances: list[Weighed]


@dataclass(frozen=True)
class _Evidence:
    """One piece of an utterance, in the window that settled its score."""

    piece: Piece
    window: list[Piece]
    signals: tuple[int, ...]
    words: list[Word]

    @property
    def strength(self) -> float:
        return _strength(self.piece.signals, self.signals)


def explain(document: Document, card: Card, predictor: Predictor) -> Explanation:
    """The cost is bounded. Of a very long utterance, only the pieces that scored highest are weighed."""
    scorer, lines, signals = Scorer(predictor), document.transcript(), _signals(card)
    chosen = [id_ for id_ in signals if id_ in document.lines][:_LINES]
    found = {
        line.id: list(_evidence(lines, at, signals[line.id], scorer))
        for at, line in enumerate(lines)
        if line.id in chosen
    }
    ranked = [
        (rank, each)
        for pieces in found.values()
        for rank, each in enumerate(sorted(pieces, key=lambda each: -each.strength))
    ]
    weighed = [each for _, each in sorted(ranked, key=lambda pair: pair[0])[:_PIECES]]
    step = math.ceil(sum(len(each.words) for each in weighed) / _TRIALS) or 1
    for each in weighed:
        _weigh(each, step, scorer)
    words = [word for each in weighed for word in each.words]
    heaviest = max((abs(word.weight) for word in words), default=0) or 1
    for word in words:
        word.weight = round(word.weight / heaviest, 3)
    return Explanation(
        [Weighed(id_, [word for each in pieces for word in each.words]) for id_, pieces in found.items()]
    )


def _signals(card: Card) -> dict[str, tuple[int, ...]]:
    """The card's utterances, the most telling first, and the signals that would make each a part of it."""
    stating = {
        "decision": (labels.RESOLUTION, labels.RECAP),
        "action_item": (labels.ACTION,),
        "question": (labels.QUESTION,),
    }[card.kind]
    signals: dict[str, tuple[int, ...]] = {card.anchor: stating}
    for ids, wanted in (
        (card.resolution, stating),
        (card.agreement, (labels.AGREEMENT,)),
        (card.issue, (labels.ISSUE,)),
        (card.utterances, stating),
    ):
        for id_ in ids:
            signals.setdefault(id_, wanted)
    return signals


def _evidence(lines: list[Line], at: int, signals: tuple[int, ...], scorer: Scorer) -> Iterator[_Evidence]:
    before = _bounded(lines[max(at - WINDOW, 0) : at][::-1])[::-1]
    pieces = meeting.score([*before, lines[at], *_bounded(lines[at + 1 : at + PROVISIONAL])], scorer)
    for place, piece in enumerate(pieces):
        if piece.utterance == lines[at].id:
            window = pieces[: place + PROVISIONAL][-WINDOW:]
            yield _Evidence(piece, window, signals, [Word(text) for text in piece.text.split()])


def _bounded(nearest_first: list[Line]) -> list[Line]:
    size = 0
    for count, line in enumerate(nearest_first, 1):
        if (size := size + len(line.text)) > _CHARACTERS:
            return nearest_first[:count]
    return nearest_first


def _weigh(evidence: _Evidence, step: int, scorer: Scorer) -> None:
    piece, words = evidence.piece, evidence.words
    starts = range(0, len(words), step)
    texts = [" ".join(word.text for word in words[:at] + words[at + step :]) for at in starts]
    rows = [each.row for each in evidence.window]
    place = next(at for at, each in enumerate(evidence.window) if each is piece)
    windows = [
        (*rows[:place], with_vector(piece.row, encoded[0][1]), *rows[place + 1 :])
        for encoded in scorer.encode(texts)
    ]
    for at, table in zip(starts, scorer.meetings(windows), strict=True):
        for word in words[at : at + step]:
            word.weight = evidence.strength - _strength(table[place - len(rows)], evidence.signals)


def _strength(probabilities: list[float], signals: tuple[int, ...]) -> float:
    return max(probabilities[signal] for signal in signals)
