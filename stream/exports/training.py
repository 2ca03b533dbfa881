"""A meeting, labelled with its cards as people left them, in the format that `hearout train` reads."""

from collections.abc import Iterable

import msgspec

from hearout.models.corpora.dialogues import Decision, Line, Passage
from hearout.models.errors import InputError
from hearout.stream.document import Document
from hearout.stream.events import Card, CardKind


def write(document: Document) -> bytes:
    if document.about.kind != "meeting":
        raise InputError(
            "Only a meeting exports as training data: a chat has forecasts, but no ratings from people. "
            "docs/training.md shows how to write rated chats."
        )
    transcript = document.transcript()
    places = {line.id: at for at, line in enumerate(transcript)}

    def indices(ids: Iterable[str]) -> list[int]:
        return sorted({places[id_] for id_ in ids if id_ in places})  # a locked card outlives a retraction

    def decision(card: Card) -> Decision:
        # A person who makes a card picks lines, and need not say which act each one is.
        unmarked = set(card.utterances) - {*card.issue, *card.agreement}
        resolution = indices(card.resolution) or indices(unmarked) or indices([card.anchor])
        return Decision(resolution, indices(card.issue), indices(card.agreement), indices(card.restated))

    def passages(kind: CardKind) -> list[Passage]:
        found = [
            Passage(indices([card.anchor, *card.utterances]), document.name(card.owner), card.due)
            for card in _standing(document, kind)
        ]
        return sorted((each for each in found if each.utterances), key=lambda each: each.utterances)

    decisions = [each for each in map(decision, _standing(document, "decision")) if each.stated]
    record = {
        "id": document.about.conversation,
        "utterances": [
            Line(line.text, document.name(line.speaker), line.start, line.end) for line in transcript
        ],
        "decisions": sorted(decisions, key=lambda each: each.stated),
        "action_items": passages("action_item"),
        "open_questions": passages("question"),
    }
    return msgspec.json.encode(record) + b"\n"


def _standing(document: Document, kind: CardKind) -> list[Card]:
    shown = (card for card in document.cards.values() if card.locked or document.about.understood)
    return [card for card in shown if card.kind == kind and card.status in ("decided", "open")]
