"""Brings a meeting's cards into line with its scores, and leaves people's own cards alone."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hearout.models.labels import PROVISIONAL, RECAP, RESOLUTION
from hearout.stream.conversation import evidence, wording
from hearout.stream.conversation.context import Context
from hearout.stream.conversation.evidence import Candidate
from hearout.stream.conversation.state import Piece, State
from hearout.stream.conversation.vocabulary import Vocabulary, conflict, vocabulary
from hearout.stream.events import Card, CardKind, Status

_DOUBTFUL = 0.5
"""A candidate with this share of the confidence that a card needs is kept for review."""
_SURE = 0.8
_RECAP, _FAINT_RECAP = 0.25, 0.05
_RECAP_LIKENESS, _REPEAT_LIKENESS = 0.3, 0.9
_OBJECTION = 2
"""Pieces to wait before silence is taken for consent."""
REMEMBERED = 24
"""Cards from before the window that a recap or an answer can still find."""
_PREFIXES: dict[CardKind, str] = {"decision": "d", "action_item": "a", "question": "q"}

Replaced = tuple[Card | None, Card | None]
"""A card before and after a change."""


class _Draft(NamedTuple):
    card: Card
    alike: float
    """How like an earlier card it must be, to be taken for that card said again."""
    earned: bool
    """False for a recap that is too faint to stand without an earlier card."""


def utterance_start(pieces: list[Piece], at: int) -> int:
    at = max(at, 0)
    while 0 < at < len(pieces) and pieces[at].utterance == pieces[at - 1].utterance:
        at -= 1
    return at


def utterance_stop(pieces: list[Piece], at: int) -> int:
    while 0 < at < len(pieces) and pieces[at].utterance == pieces[at - 1].utterance:
        at += 1
    return at


def update(
    context: Context,
    pieces: list[Piece],
    changed: range,
    known: list[Card],
    gone: list[str],
    live: bool,
    later: Container[str] = (),
) -> list[Replaced]:
    """Redraws the cards that rest on the changed pieces, and returns those that differ.

    `live` says that more speech may follow the pieces. Nothing restates a card of the `later` utterances.
    """
    if not context.state.summary.understood:
        return []
    words = vocabulary(context.model.manifest.words)
    live = live and not context.state.summary.ended
    before = {card.id: card for card in known}
    after = dict(before)
    rescored = {piece.utterance for piece in pieces[changed.start : changed.stop]}.union(gone)
    shaken = [card for card in known if card.status == "proposed" or _cites(card, rescored)]
    for kind in evidence.KINDS:
        anchors = {card.anchor for card in shaken if card.kind == kind}
        if anchors or evidence.any_in(kind, pieces[changed.start : changed.stop]):
            first = next((at for at, piece in enumerate(pieces) if piece.utterance in anchors), changed.start)
            reach = range(max(min(first, changed.start), changed.start - evidence.SPAN), changed.stop)
            found, region = _touched(evidence.candidates(kind, pieces), pieces, reach)
            same_kind = [card for card in known if card.kind == kind]
            redrawn = rescored.union([piece.utterance for piece in pieces[region.start : region.stop]])
            for card in same_kind:
                del after[card.id]
            drafts = [draft for candidate in found if (draft := _draft(context, candidate, words, live))]
            after |= {card.id: card for card in _redraw(context, drafts, same_kind, redrawn, words, later)}
    replaced: list[Replaced] = []
    if after != before:
        decided = [card for card in after.values() if card.kind == "decision" and card.status == "decided"]
        answered = [
            card.id for card in after.values() if card.status == "open" and _answered(card, decided, words)
        ]
        for id_ in before | after:
            old, new = before.get(id_), None if id_ in answered else after.get(id_)
            if old != new:
                context.change_card(old, new)
                replaced.append((old, new))
        _forget(context)
    return replaced


def may_restate(card: Card, original: Card, words: Vocabulary) -> bool:
    """Whether their words would let the one be taken for a recap of the other."""
    return card.kind == original.kind and _original(card, [original], words, _RECAP_LIKENESS) is not None


def _cites(card: Card, utterances: set[str]) -> bool:
    return not all(map(utterances.isdisjoint, (card.utterances, card.issue, card.restated)))


def _touched(found: list[Candidate], pieces: list[Piece], changed: range) -> tuple[list[Candidate], range]:
    """The candidates that a change can reach, and the whole utterances that they and it cover."""
    start, stop = utterance_start(pieces, changed.start), changed.stop
    touched = []
    for candidate in reversed(found):
        if candidate.places[-1] >= start and candidate.places[0] < changed.stop:
            touched.append(candidate)
            start = min(start, utterance_start(pieces, candidate.places[0]))
            stop = max(stop, candidate.places[-1] + 1)
    return touched[::-1], range(start, stop)


def _redraw(
    context: Context,
    drafts: list[_Draft],
    known: list[Card],
    redrawn: set[str],
    words: Vocabulary,
    later: Container[str],
) -> list[Card]:
    """One kind's cards: those outside the redrawn utterances, then one for each draft that earns it."""
    outdated = [card for card in known if card.anchor in redrawn and not card.locked]
    kept = [
        card
        if card.locked or redrawn.isdisjoint(card.restated)
        else _restating(card, set(card.restated) - redrawn)
        for card in known
        if card.locked or card.anchor not in redrawn
    ]
    rejected = {id_ for card in known if card.status == "dismissed" for id_ in card.restated}
    for locked in (card for card in known if card.locked):
        _unfold(context.state, locked, redrawn)
        drafts = _unclaimed(drafts, _restating(locked, set(locked.restated) - rejected), words)
    for card, alike, earned in drafts:
        if (at := _original(card, kept, words, alike, later)) is not None:
            kept[at] = _fold(context.state, kept[at], card.anchor)
        if not earned or (at is not None and kept[at].status != "dismissed"):
            continue
        if at is not None or card.anchor in rejected:
            # The dismissal may have meant "not this" or "not yet", and only a person can say which.
            card = replace(card, status="doubtful")
        if earlier := _likest(card, outdated, words):
            outdated.remove(earlier)
            card = _restating(replace(card, id=earlier.id), set(earlier.restated) - redrawn)
            kept.append(earlier if _much_the_same(earlier, card) else card)
        else:
            kept.append(replace(card, id=context.new_id(_PREFIXES[card.kind])))
    return kept


def _draft(context: Context, candidate: Candidate, words: Vocabulary, live: bool) -> _Draft | None:
    calibration = context.model.manifest.cards[candidate.kind]
    confidence, needed = candidate.confidence(calibration), context.settings.threshold(calibration.threshold)
    recap = candidate.kind == "decision" and candidate.peaks[RECAP] > max(candidate.peaks[RESOLUTION], _RECAP)
    earned = confidence >= (needed if candidate.kind == "question" else _DOUBTFUL * needed)
    if not (earned or recap):
        return None
    card = wording.card(candidate, confidence, words)
    # Formal meetings take one decision after another in the very same words.
    fresh = candidate.kind == "decision" and candidate.peaks[RECAP] < _FAINT_RECAP
    alike = _RECAP_LIKENESS if recap else math.inf if fresh else _REPEAT_LIKENESS
    return _Draft(replace(card, status=_status(card, candidate, needed, live)), alike, earned)


def _unclaimed(drafts: list[_Draft], locked: Card, words: Vocabulary) -> list[_Draft]:
    """A person's card stands in for those that it overlaps, but for only one in each long utterance."""
    claimed = [
        _likest(locked, [other.card for other in drafts if other.card.anchor == draft.card.anchor], words)
        for draft in drafts
    ]
    return [draft for draft in drafts if draft.card not in claimed]


def _likest(card: Card, others: list[Card], words: Vocabulary) -> Card | None:
    overlapping = [other for other in others if _overlap(card, other) or _overlap(other, card)]
    return max(overlapping, key=lambda other: words.likeness(card.text, other.text), default=None)


def _much_the_same(old: Card, new: Card) -> bool:
    """Every rescoring moves a confidence a little, which is not worth an event."""
    return abs(new.confidence - old.confidence) < 0.03 and replace(old, confidence=new.confidence) == new


def _restating(card: Card, utterances: Sequence[str] | set[str]) -> Card:
    return replace(card, restated=sorted(set(utterances)))


def _fold(state: State, card: Card, utterance: str) -> Card:
    """Records that an utterance says a card again."""
    if not card.locked:
        return _restating(card, [*card.restated, utterance])
    state.restated[card.id] = sorted({*state.restated.get(card.id, ()), utterance})
    return card


def _unfold(state: State, locked: Card, utterances: set[str]) -> None:
    if left := [id_ for id_ in state.restated.pop(locked.id, ()) if id_ not in utterances]:
        state.restated[locked.id] = left


def _overlap(card: Card, other: Card) -> bool:
    return card.anchor in (other.anchor, *other.utterances, *other.restated)


def _original(
    card: Card, earlier: list[Card], words: Vocabulary, needed: float, later: Container[str] = ()
) -> int | None:
    """Where the card stands that this one only says again."""
    likeness = {
        at: words.likeness(card.text, other.text)
        for at, other in enumerate(earlier)
        if other.status in ("decided", "dismissed") and card.owner in (None, other.owner)
        if other.locked or other.anchor not in later
    }
    alike = [at for at in likeness if likeness[at] >= needed]
    same = [at for at in alike if not conflict(card.text, earlier[at].text)]
    return max(same, key=lambda at: (likeness[at], earlier[at].status == "decided"), default=None)


def _status(card: Card, candidate: Candidate, needed: float, live: bool) -> Status:
    if card.kind == "question":
        return "open"
    followed_by = len(candidate.pieces) - 1 - candidate.places[0]
    if card.confidence < needed:
        return (
            "proposed" if live and len(candidate.pieces) - candidate.places[-1] < PROVISIONAL else "doubtful"
        )
    unanswered = card.kind == "decision" and not card.agreement and followed_by < _OBJECTION
    return "proposed" if live and unanswered and card.confidence < _SURE else "decided"


def _answered(question: Card, decisions: list[Card], words: Vocabulary) -> bool:
    return not question.locked and any(
        question.anchor in (*decision.issue, *decision.utterances)
        or words.likeness(question.text, decision.text) >= 0.5
        for decision in decisions
    )


def _forget(context: Context) -> None:
    state = context.state
    recent = {piece.utterance for piece in state.window}
    older = [card for card in state.cards.values() if card.anchor not in recent]
    remembered = {card.id for card in [card for card in older if card.status != "doubtful"][-REMEMBERED:]}
    for card in older:
        if card.id not in remembered:
            del state.cards[card.id]
