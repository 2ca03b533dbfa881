"""Fills in a card from the speakers' own words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from hearout.models.labels import ACTION, AGREEMENT, ISSUE, QUESTION, RECAP, RESOLUTION
from hearout.models.text import PIECE_WORDS, fluent
from hearout.stream.conversation import action_items
from hearout.stream.conversation.evidence import Candidate
from hearout.stream.conversation.state import Piece
from hearout.stream.conversation.vocabulary import Vocabulary
from hearout.stream.events import Card

_ISSUE_REACH = 16
_ISSUE_FLOOR = 0.12
_SUBJECT_REACH = 5
_LEAD_IN = re.compile(
    r"^(?:(?:okay|ok|so|yeah|yep|alright|anyway|oh|and|but|i mean|you know)\b[,.…!]*\s+"
    r"|(?:yes|well|right|all right|fine|good|great|cool|look|like|now|sure)[,.…!]+\s+|[>\s]+)+",
    re.IGNORECASE,
)
_ASIDE = re.compile(r", (?:like|you know|i mean|kind of|sort of),", re.IGNORECASE)


def card(candidate: Candidate, confidence: float, words: Vocabulary) -> Card:
    """The card of a candidate, still without its id and status."""
    pieces = candidate.pieces
    signal = {"decision": RESOLUTION, "action_item": ACTION, "question": QUESTION}[candidate.kind]
    if signal == RESOLUTION and candidate.peaks[RECAP] > candidate.peaks[RESOLUTION]:
        signal = RECAP
    best = candidate.best(signal)
    stated = candidate.strong(signal) or [best]
    telling = _telling(pieces, stated, best, signal, words)
    text = _quote(pieces, telling)
    shared = Card(
        id="",
        kind=candidate.kind,
        status="proposed",
        text=text,
        confidence=round(confidence, 3),
        anchor=pieces[best].utterance,
        start=pieces[best].start,
        utterances=_ids(pieces, stated),
    )
    if candidate.kind == "action_item":
        due = action_items.due(" ".join(pieces[place].text for place in stated))
        return replace(shared, owner=action_items.owner(pieces, stated), due=due)
    if candidate.kind == "question":
        return shared
    agreed = [place for place in candidate.strong(AGREEMENT) if place > stated[0] and place != best]
    raised = _issue(pieces, stated[0])
    proposer = pieces[stated[0]].speaker
    speakers = (pieces[place].speaker for place in agreed)
    return replace(
        shared,
        question=_quote(pieces, [place for place in raised if place not in telling]) or None,
        issue=_ids(pieces, raised),
        resolution=shared.utterances,
        agreement=_ids(pieces, agreed),
        utterances=_ids(pieces, sorted(stated + agreed)),
        proposed_by=proposer,
        agreed_by=list(dict.fromkeys(speaker for speaker in speakers if speaker and speaker != proposer)),
    )


def _ids(pieces: list[Piece], places: Iterable[int]) -> list[str]:
    return list(dict.fromkeys(pieces[place].utterance for place in places))


def _issue(pieces: list[Piece], first: int) -> list[int]:
    """The piece before a resolution that most likely raised its question. Nearer ones count for more."""
    weights = {
        place: pieces[place].signals[ISSUE] * 0.75 ** (first - place)
        for place in range(max(first - _ISSUE_REACH, 0), first)
        if pieces[place].signals[ISSUE] >= _ISSUE_FLOOR
    }
    return [max(weights, key=weights.__getitem__)] if weights else []


def _telling(pieces: list[Piece], stated: list[int], best: int, signal: int, words: Vocabulary) -> list[int]:
    """The pieces to quote. "Let's do that" says nothing alone, so what it points at comes before it."""

    def keywords(place: int) -> frozenset[str]:
        return words.keywords(_tidy(pieces[place].text))

    fullest = max(stated, key=lambda place: len(keywords(place)))
    if len(keywords(best)) >= 2:
        return [best] if len(keywords(fullest)) <= 2 * len(keywords(best)) else sorted({best, fullest})
    if len(keywords(fullest)) >= 2:
        return sorted({best, fullest})
    earlier = [place for place in range(max(best - _SUBJECT_REACH, 0), best) if keywords(place)]
    weights = {at: max(pieces[at].signals[RESOLUTION], pieces[at].signals[signal]) + 0.05 for at in earlier}
    subject = max(earlier, key=lambda at: weights[at] * 0.7 ** (best - at), default=best)
    return sorted({subject, best})


def _quote(pieces: list[Piece], places: list[int]) -> str:
    sentences = dict.fromkeys(_sentence(pieces, place) for place in places)
    return " ".join(_tidy(" ".join(piece.text for piece in pieces[low:high])) for low, high in sentences)


def _sentence(pieces: list[Piece], place: int) -> tuple[int, int]:
    """Captions break sentences anywhere, so this takes in the neighbours that the sentence runs through."""

    def runs_on(at: int) -> bool:
        return pieces[at].speaker == pieces[at + 1].speaker and not pieces[at].text.rstrip('"” ').endswith(
            (".", "?", "!")
        )

    def short(low: int, high: int) -> bool:
        return high - low <= 4 and sum(len(piece.text.split()) for piece in pieces[low:high]) <= PIECE_WORDS

    low, high = place, place + 1
    if low and runs_on(low - 1) and short(low - 1, high):
        low -= 1
    while high < len(pieces) and runs_on(high - 1) and short(low, high + 1):
        high += 1
    return low, high


@lru_cache(maxsize=2048)
def _tidy(text: str) -> str:
    plain = _LEAD_IN.sub("", _ASIDE.sub("", fluent(text))) or text
    return plain[:1].upper() + plain[1:]
