"""What a receiver has yet to hear of a conversation. Nothing here touches a store, socket or clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from msgspec import Struct

from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.events import Card, Event


class Told(Struct, frozen=True):
    """The last that a receiver heard of a decision. It holds digests, and no one's words."""

    count: int
    anchor: str
    wording: str | None
    """None once it was withdrawn."""
    source: str = ""
    """Of the anchor's text."""
    locked: bool = False


class Account(Struct):
    """Where one receiver stands with one conversation."""

    decisions: dict[str, Told] = {}
    doubted: list[str] = []
    """Decisions that no longer stand, though the receiver has not been told so."""
    alerts: list[str] = []
    ended: int = 0
    """The event that last ended it."""
    refusals: int = 0
    due: float = 0.0


@dataclass(frozen=True)
class Announcement:
    id: str
    """The same on every attempt."""
    type: str
    data: dict[str, Any]
    subject: str | int
    told: Told | None = None

    def enter(self, account: Account) -> None:
        """Records that the receiver has it."""
        if isinstance(self.subject, int):
            account.ended = self.subject
        elif self.told:
            account.decisions[self.subject] = self.told
            account.doubted = [id_ for id_ in account.doubted if id_ != self.subject]
        else:
            account.alerts.append(self.subject)


def matters(event: Event, account: Account) -> bool:
    """False for the many events that can't lead to an announcement, which so cost no reading of history."""
    match event:
        case events.Carded(card=card):
            told = account.decisions.get(card.id)
            return (told.wording if told else None) != _wording(card) or card.id in account.doubted
        case events.Withdrawn():
            return event.id in account.decisions
        case events.Scored():
            anchors = {account.decisions[id_].anchor for id_ in account.doubted}
            return not anchors.issubset(event.provisional)
        case events.Retracted():
            return bool(account.doubted)
        case events.Alerted():
            return event.alert.status == "raised"
    return isinstance(event, events.Ended)


def pending(document: Document, news: Sequence[Event], account: Account) -> Iterator[Announcement]:
    """What the news obliges, as the conversation now stands. It brings `account.doubted` up to date."""
    shown, about = document.as_json(), document.about
    conversation = {"id": about.conversation, "kind": about.kind, "title": about.title, "team": about.team}

    def announce(type_: str, subject: str | int, told: Told | None = None, **data: Any) -> Announcement:
        id_ = _digest(
            about.conversation,
            type_,
            subject,
            (told.count, told.wording) if told and told.count > 1 else None,
        )
        return Announcement(f"msg_{id_}", type_, {"conversation": conversation, **data}, subject, told)

    touched = [event.card.id for event in news if isinstance(event, events.Carded)]
    decisions = {card["id"]: card for card in shown.get("decisions", [])}
    account.doubted = [
        id_ for id_, told in account.decisions.items() if told.wording and id_ not in decisions
    ]
    for id_ in dict.fromkeys([*account.doubted, *touched]):
        before = account.decisions.get(id_)
        if id_ in decisions:
            now = _told(document.cards[id_], document, before)
            if not before:
                yield announce("decision.made", id_, now, decision=decisions[id_])
            elif _changed(before, now, document.cards[id_], document):
                yield announce("decision.updated", id_, now, decision=decisions[id_])
        elif before and before.wording and not _may_return(before, document.cards.get(id_), document):
            text = document.cards[id_].text if id_ in document.cards else None
            gone = Told(before.count + 1, before.anchor, None)
            yield announce("decision.withdrawn", id_, gone, decision={"id": id_, "text": text})
    raised = {
        event.alert.id
        for event in news
        if isinstance(event, events.Alerted) and event.alert.status == "raised"
    }
    for alert in shown.get("alerts", []):
        if alert["id"] in raised and alert["id"] not in account.alerts:
            yield announce("alert.raised", alert["id"], alert=alert)
    end = max((event.number for event in news if isinstance(event, events.Ended)), default=0)
    if document.ended and end > account.ended:
        results = ("decisions", "action_items", "open_questions", "quality")
        yield announce("conversation.ended", end, **{name: shown[name] for name in results if name in shown})


def _may_return(told: Told, card: Card | None, document: Document) -> bool:
    """While its words are still being rescored, a decision that the model drops is often back at once."""
    by_a_person = told.locked or (card and card.locked)
    rescored = told.anchor in document.provisional and told.anchor in document.lines
    return rescored and not (by_a_person or document.ended)


def _changed(before: Told, now: Told, card: Card, document: Document) -> bool:
    """Rescoring alone is not news. A person's edit, a corrected transcript or a return is."""
    corrected = before.source != _source(before.anchor, document)
    return before.wording != now.wording and (card.locked or before.locked or corrected or not before.wording)


def _told(card: Card, document: Document, before: Told | None) -> Told:
    count = before.count + 1 if before else 1
    return Told(count, card.anchor, _wording(card), _source(card.anchor, document), card.locked)


def _wording(card: Card) -> str | None:
    decided = (card.kind, card.status) == ("decision", "decided")
    return _digest(card.text) if decided else None


def _source(anchor: str, document: Document) -> str:
    return _digest(anchor in document.lines and document.lines[anchor].text)


def _digest(*values: object) -> str:
    return blake2b(events.encode(values), digest_size=16).hexdigest()
