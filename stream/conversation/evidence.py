"""Groups scored pieces into candidates for cards, and weighs each."""

import math
from dataclasses import dataclass
from functools import cached_property

from hearout.models import labels
from hearout.models.bundle import Calibration
from hearout.stream.conversation.state import Piece
from hearout.stream.events import CardKind

SPAN = 24
"""The most pieces that one candidate covers."""
_GAP = 12
_FLOOR = 0.1
_FIRM = 0.5


@dataclass(frozen=True)
class _Recipe:
    signals: tuple[int, ...]
    """Those that make a piece part of a candidate. The first marks where it is best stated."""
    support: tuple[int, ...]
    link: int | None


_RECIPES: dict[CardKind, _Recipe] = {
    "decision": _Recipe(
        (labels.RESOLUTION, labels.AGREEMENT, labels.RECAP), (labels.NEAR_DECISION,), labels.SAME_DECISION
    ),
    "action_item": _Recipe((labels.ACTION,), (labels.NEAR_ACTION,), labels.SAME_ACTION),
    "question": _Recipe((labels.QUESTION,), (), None),
}
KINDS = tuple(_RECIPES)


@dataclass(frozen=True)
class Candidate:
    kind: CardKind
    pieces: list[Piece]
    """The whole stretch that it was found in."""
    places: list[int]

    @cached_property
    def peaks(self) -> list[float]:
        """The highest value of each signal."""
        return list(map(max, zip(*[self.pieces[place].signals for place in self.places], strict=True)))

    def best(self, signal: int) -> int:
        return max(self.places, key=lambda place: self.pieces[place].signals[signal])

    def strong(self, signal: int) -> list[int]:
        """The places that come near its peak of a signal."""
        needed = max(0.6 * self.peaks[signal], _FLOOR)
        return [place for place in self.places if self.pieces[place].signals[signal] >= needed]

    def anchor(self) -> int:
        return self.best(_RECIPES[self.kind].signals[0])

    def features(self) -> list[float]:
        recipe = _RECIPES[self.kind]
        peaks = (min(max(self.peaks[signal], 0.02), 0.98) for signal in recipe.signals + recipe.support)
        return [math.log(peak / (1 - peak)) for peak in peaks]

    def confidence(self, calibration: Calibration) -> float:
        pairs = zip(calibration.weights, self.features(), strict=True)
        return 1 / (1 + math.exp(-calibration.bias - sum(weight * feature for weight, feature in pairs)))


def any_in(kind: CardKind, pieces: list[Piece]) -> bool:
    """Whether any of these pieces is part of a candidate."""
    return max([piece.signals[at] for at in _RECIPES[kind].signals for piece in pieces], default=0) >= _FLOOR


def candidates(kind: CardKind, pieces: list[Piece]) -> list[Candidate]:
    recipe = _RECIPES[kind]
    places = sorted(
        {
            at
            for signal in recipe.signals
            for at, piece in enumerate(pieces)
            if piece.signals[signal] >= _FLOOR
        }
    )
    groups: list[list[int]] = []
    for place in places:
        link = 0.0 if recipe.link is None else pieces[place].signals[recipe.link]
        stated = pieces[place].signals[recipe.signals[0]]
        if groups and place - groups[-1][0] <= SPAN and _continues(place - groups[-1][-1], link, stated):
            groups[-1].append(place)
        else:
            groups.append([place])
    return [Candidate(kind, pieces, group) for group in groups]


def _continues(gap: int, link: float, stated: float) -> bool:
    """A faint piece goes with its neighbour. Any other must say that it does."""
    return gap <= _GAP and link >= (0.0 if gap == 1 and stated < _FIRM else 0.3 if gap <= 4 else 0.5)
