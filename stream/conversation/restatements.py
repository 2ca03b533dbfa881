"""Follows a correction of a card to the later lines that say it again, however far on they are."""

from collections.abc import Iterator

from hearout.stream.conversation import cards, meeting
from hearout.stream.conversation.cards import Replaced
from hearout.stream.conversation.context import Context
from hearout.stream.conversation.state import Piece
from hearout.stream.conversation.vocabulary import vocabulary
from hearout.stream.events import Card, Line


def follow(context: Context, replaced: list[Replaced]) -> None:
    """Weighs each such line again, the earliest first, so that the rest can join a card that it gets."""
    waiting: dict[str, Line | Piece] = {}
    seen: set[str] = set()
    while True:
        for old, new in replaced:
            for id_ in (*_released(context, old, new), *_attracted(context, old, new)):
                if id_ not in seen and (line := context.find(id_)):
                    waiting[id_] = line
                seen.add(id_)
        if not waiting:
            return
        replaced = meeting.revisit(context, waiting.pop(min(waiting, key=lambda id_: waiting[id_].order)))


def _released(context: Context, old: Card | None, new: Card | None) -> list[str]:
    """The lines that restated a card which has gone, or no longer stands for what it did."""
    if not old or (new and _standing(new) == _standing(old)):
        return []
    record = context.state.restated
    restated = sorted({*old.restated, *record.pop(old.id, ())})
    if not (new and new.locked):
        return restated
    # A person's copy of the card may be older than its restatements.
    if unlisted := [id_ for id_ in restated if id_ not in new.restated]:
        record[new.id] = unlisted
    return [] if new.status == old.status else restated


def _attracted(context: Context, old: Card | None, new: Card | None) -> Iterator[str]:
    """The anchors of the later cards that may only restate one which the model has just come to show."""
    if not new or new.locked or new.status != "decided" or (old and _standing(old) == _standing(new)):
        return
    state, words = context.state, vocabulary(context.model.manifest.words)
    orders, known = {piece.utterance: piece.order for piece in state.window}, state.cards
    if new.anchor not in orders:
        document = context.history()
        orders, known = {line.id: line.order for line in document.lines.values()}, document.cards
    if start := orders.get(new.anchor):
        later = [card for card in known.values() if orders.get(card.anchor, start) > start]
        for card in sorted(later, key=lambda card: orders[card.anchor])[: cards.REMEMBERED]:
            if not card.locked and cards.may_restate(card, new, words):
                yield card.anchor


def _standing(card: Card) -> tuple[object, ...]:
    """All that decides which lines a card takes in, and where they are recorded."""
    return card.text, card.owner, card.status, card.locked and card.restated, card.locked
