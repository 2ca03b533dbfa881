"""Keeps a meeting's scores right as utterances arrive, change and go."""

from bisect import bisect_left
from collections.abc import Sequence

from hearout.models.labels import ACTS, PROVISIONAL, WINDOW
from hearout.stream.conversation import cards
from hearout.stream.conversation.context import Context, Model, pieces_of
from hearout.stream.conversation.state import Piece
from hearout.stream.events import Line, Scored

_KEPT = 56
"""Pieces in the stored window: what the LSTM sees, and room to revise the newest without the history."""
_LEAD = WINDOW + PROVISIONAL
"""Pieces that must come before a change for it to be rescored exactly."""


def score(lines: Sequence[Line], model: Model) -> list[Piece]:
    """The pieces of consecutive lines, scored as if each had arrived in turn."""
    pieces = pieces_of(lines, model)
    _rescore(pieces, 0, model)
    return pieces


def change(context: Context, old: Line | Piece | None, new: Line | None) -> list[cards.Replaced]:
    """Follows the event that added `new`, took out `old`, or replaced the one by the other."""
    state = context.state
    orders = [line.order for line in (old, new) if line]
    gone = [old.id if isinstance(old, Line) else old.utterance] if old else []
    window = state.window
    appended = not old and (not window or orders[0] > window[-1].order)
    if appended or _place(window, min(orders)) >= _LEAD:
        pieces = [piece for piece in window if piece.utterance not in gone]
        first = _place(pieces, min(orders))
        if new:
            at = _place(pieces, new.order)
            pieces[at:at] = pieces_of([new], context.model)
        _rescore(pieces, first, context.model)
        known, at_end = state.cards, True
    else:
        document = context.history()
        lines = document.transcript()
        low, high = (_place(lines, order) for order in (min(orders), max(orders)))
        at_end = high + 2 * _KEPT >= len(lines) or max(orders) >= window[0].order
        pieces = score(lines[max(low - _KEPT, 0) : None if at_end else high + _KEPT], context.model)
        first = _place(pieces, min(orders))
        known = dict(document.cards)
    changed = range(max(first - PROVISIONAL, 0), len(pieces) if at_end else len(pieces) - PROVISIONAL)
    if at_end:
        state.window = pieces[cards.utterance_start(pieces, len(pieces) - _KEPT) :]
    provisional = dict.fromkeys(piece.utterance for piece in state.window[1 - PROVISIONAL :])
    context.emit(Scored(_acts(pieces, changed), list(provisional)))
    return cards.update(context, pieces, changed, list(known.values()), gone, live=at_end)


def revisit(context: Context, line: Line | Piece) -> list[cards.Replaced]:
    """Redraws the cards of a line whose scores stand, after a change to a card that it may restate."""
    pieces, known = context.state.window, context.state.cards
    if _place(pieces, line.order) >= _LEAD:
        later, at_end = {piece.utterance for piece in pieces if piece.order > line.order}, True
    else:
        document = context.history()
        lines = document.transcript()
        at = _place(lines, line.order)
        pieces, known = score(lines[max(at - _KEPT, 0) : at + _KEPT], context.model), document.cards
        later, at_end = {each.id for each in lines[at + 1 :]}, at + _KEPT >= len(lines)
    first = _place(pieces, line.order)
    changed = range(first, cards.utterance_stop(pieces, first + 1))
    return cards.update(context, pieces, changed, list(known.values()), [], at_end, later)


def redraw(context: Context, newest: int = _KEPT) -> None:
    """Follows a change that no score shows, such as the end, after which no objection is awaited."""
    window = context.state.window
    changed = range(max(len(window) - newest, 0), len(window))
    cards.update(context, window, changed, list(context.state.cards.values()), [], live=True)


def _place(ordered: Sequence[Line] | Sequence[Piece], order: tuple[float, int]) -> int:
    return bisect_left(ordered, order, key=lambda each: each.order)


def _rescore(pieces: list[Piece], first: int, model: Model) -> None:
    """Replays the arrival of each piece from `first`, or of the last one if those are gone."""
    ends = range(max(min(first + 1, len(pieces)), 1), len(pieces) + 1)
    windows = [tuple([piece.row for piece in pieces[max(end - WINDOW, 0) : end]]) for end in ends]
    for end, table in zip(ends, model.meetings(windows), strict=True):
        for piece, signals in zip(
            reversed(pieces[max(end - PROVISIONAL, 0) : end]), reversed(table), strict=False
        ):
            piece.signals = signals


def _acts(pieces: list[Piece], changed: range) -> dict[str, list[float]]:
    """An utterance scores as its highest piece does."""
    acts: dict[str, list[float]] = {}
    for piece in pieces[
        cards.utterance_start(pieces, changed.start) : cards.utterance_stop(pieces, changed.stop)
    ]:
        found, before = piece.signals[: len(ACTS)], acts.get(piece.utterance)
        acts[piece.utterance] = list(map(max, found, before)) if before else found
    return acts
