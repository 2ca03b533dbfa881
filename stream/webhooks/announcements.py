"""What a receiver has yet to hear of a conversation. Nothing here touches a store, socket or clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from msgspec import Struct

from hearout.stream import events
from hearout.stream.document import Document, shown_alert, shown_card
from hearout.stream.events import Card, Event
from hearout.stream.webhooks.excerpt import Backdrop, Excerpt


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
    backdrop: Backdrop | None = None
    """None until the conversation has been read from its start."""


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
    """False for the many events that can't bear on an announcement, which so cost no more reading."""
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
        case events.Described() | events.Renamed() | events.Reopened():
            return account.backdrop is not None
    return isinstance(event, events.Ended)


def needs_whole(news: Sequence[Event], account: Account) -> bool:
    """An end is announced with all of the conversation's results."""
    return account.backdrop is None or _end(news) > account.ended


def suffices(excerpt: Excerpt, news: Sequence[Event], account: Account) -> bool:
    """Whether it reaches back to every decision in question, and to the lines that they rest on."""
    for id_ in _in_question(excerpt, news, account):
        if id_ not in excerpt.cards:
            return False
        before, card = account.decisions.get(id_), excerpt.cards[id_]
        anchors = {each.anchor for each in (before, card) if each}
        if excerpt.provisional is None or not anchors <= excerpt.texts.keys():
            return False
    return True


def pending(excerpt: Excerpt, news: Sequence[Event], account: Account) -> Iterator[Announcement]:
    """What the news obliges, as the conversation now stands.

    It brings the account's `doubted` and `backdrop` up to date.
    """
    account.backdrop, about = excerpt.backdrop, excerpt.backdrop.about
    conversation = {"id": about.conversation, "kind": about.kind, "title": about.title, "team": about.team}

    def announce(type_: str, subject: str | int, told: Told | None = None, **data: Any) -> Announcement:
        id_ = _digest(
            about.conversation,
            type_,
            subject,
            (told.count, told.wording) if told and told.count > 1 else None,
        )
        return Announcement(f"msg_{id_}", type_, {"conversation": conversation, **data}, subject, told)

    cards = {id_: excerpt.cards.get(id_) for id_ in _in_question(excerpt, news, account)}
    standing = {id_: card for id_, card in cards.items() if card and _shown_wording(card, excerpt)}
    account.doubted = [id_ for id_ in cards if id_ not in standing]
    for id_ in account.doubted:
        dropped, told = cards[id_], account.decisions[id_]
        if not _may_return(told, dropped, excerpt):
            gone, text = Told(told.count + 1, told.anchor, None), dropped.text if dropped else None
            yield announce("decision.withdrawn", id_, gone, decision={"id": id_, "text": text})
    for id_, card in standing.items():
        before = account.decisions.get(id_)
        now = _told(card, excerpt, before)
        if not before or _changed(before, now, excerpt):
            shown = shown_card(card, excerpt.backdrop.names)
            yield announce("decision.updated" if before else "decision.made", id_, now, decision=shown)
    raised = [
        event.alert.id
        for event in news
        if isinstance(event, events.Alerted) and event.alert.status == "raised"
    ]
    for id_ in raised:
        if id_ not in account.alerts:
            yield announce("alert.raised", id_, alert=shown_alert(excerpt.alerts[id_]))
    if excerpt.backdrop.ended and (end := _end(news)) > account.ended:
        shown = Document(excerpt.tail).as_json()
        results = ("decisions", "action_items", "open_questions", "quality")
        yield announce("conversation.ended", end, **{name: shown[name] for name in results if name in shown})


def _in_question(excerpt: Excerpt, news: Sequence[Event], account: Account) -> list[str]:
    """The decisions that may not stand as the receiver last heard."""
    touched = list(account.doubted)
    for event in news:
        match event:
            case events.Carded():
                touched.append(event.card.id)
            case events.Withdrawn():
                touched.append(event.id)
            case events.Described():  # its language decides whether the model's cards are shown
                touched += account.decisions

    def differs(id_: str) -> bool:
        told = account.decisions.get(id_)
        return (told.wording if told else None) != _shown_wording(excerpt.cards[id_], excerpt)

    return [id_ for id_ in dict.fromkeys(touched) if id_ not in excerpt.cards or differs(id_)]


def _end(news: Sequence[Event]) -> int:
    return max((event.number for event in news if isinstance(event, events.Ended)), default=0)


def _may_return(told: Told, card: Card | None, excerpt: Excerpt) -> bool:
    """While its words are still being rescored, a decision that the model drops is often back at once."""
    by_a_person = told.locked or (card and card.locked)
    rescored = told.anchor in (excerpt.provisional or ()) and excerpt.texts.get(told.anchor) is not None
    return rescored and not (by_a_person or excerpt.backdrop.ended)


def _changed(before: Told, now: Told, excerpt: Excerpt) -> bool:
    """Rescoring alone is not news. A person's edit, a corrected transcript or a return is."""
    corrected = before.source != _source(before.anchor, excerpt)
    return now.locked or before.locked or corrected or not before.wording


def _told(card: Card, excerpt: Excerpt, before: Told | None) -> Told:
    count = before.count + 1 if before else 1
    return Told(count, card.anchor, _wording(card), _source(card.anchor, excerpt), card.locked)


def _shown_wording(card: Card | None, excerpt: Excerpt) -> str | None:
    return _wording(card) if card and (card.locked or excerpt.backdrop.about.understood) else None


def _wording(card: Card) -> str | None:
    decided = (card.kind, card.status) == ("decision", "decided")
    return _digest(card.text) if decided else None


def _source(anchor: str, excerpt: Excerpt) -> str:
    return _digest(excerpt.texts.get(anchor) or False)


def _digest(*values: object) -> str:
    return blake2b(events.encode(values), digest_size=16).hexdigest()
