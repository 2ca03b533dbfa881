"""A conversation as its events leave it, and the JSON document that shows it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from hearout.models.labels import ACTS
from hearout.stream import events
from hearout.stream.events import Alert, Card, Event, Interim, Line, Quality

_SHARED = ("id", "text", "confidence", "anchor", "start")
_CARD_FIELDS = {
    "decision": (
        *_SHARED,
        "issue",
        "resolution",
        "agreement",
        "restated",
        "question",
        "proposed_by",
        "agreed_by",
    ),
    "action_item": (*_SHARED, "owner", "due", "utterances"),
    "question": (*_SHARED, "utterances"),
}


class Document:
    def __init__(self, history: Iterable[Event] = ()) -> None:
        self.about = events.Described("meeting", "", None, None, understood=True)
        self.number = 0
        self.lines: dict[str, Line] = {}
        self.interim: list[Interim] = []
        self.acts: dict[str, list[float]] = {}
        self.provisional: list[str] = []
        self.cards: dict[str, Card] = {}
        self.turns: list[events.Turned] = []
        self.nuggets: list[dict[str, float]] = []
        self.alerts: dict[str, Alert] = {}
        self.names: dict[str, str] = {}
        self.ended = self.deleted = False
        for event in history:
            self.apply(event)

    def apply(self, event: Event) -> None:
        self.number = event.number
        match event:
            case events.Said():
                self.lines[event.utterance.id] = event.utterance
            case events.Scored():
                self.acts.update(event.acts)
                self.provisional = event.provisional
            case events.Hearing():
                self.interim = event.interim
            case events.Retracted():
                del self.lines[event.id]
            case events.Carded():
                self.cards[event.card.id] = event.card
            case events.Withdrawn():
                del self.cards[event.id]
            case events.Turned():
                said = self.turns[event.index].utterances if event.earlier else []
                said[event.earlier :] = event.utterances
                self.turns[event.index :] = [replace(event, utterances=said, earlier=0)]
                self.nuggets[event.index + 1 - len(event.nuggets) :] = event.nuggets
            case events.Emptied():
                self.turns, self.nuggets = [], []
            case events.Alerted():
                self.alerts[event.alert.id] = event.alert
            case events.Renamed():
                self.names[event.speaker] = event.name
            case events.Described():
                self.about = event
            case events.Ended() | events.Reopened():
                self.ended = isinstance(event, events.Ended)
            case events.Deleted():
                self.deleted = True

    def transcript(self) -> list[Line]:
        return sorted(self.lines.values(), key=lambda line: line.order)

    def name(self, speaker: str | None) -> str | None:
        return _name(self.names, speaker)

    @property
    def quality(self) -> Quality | None:
        return self.turns[-1].quality if self.turns and self.about.understood else None

    def as_json(self) -> dict[str, Any]:
        """The public document: plain values, with people's names and edits in place."""
        about = self.about
        shown: dict[str, Any] = {"id": about.conversation, "kind": about.kind, "model": about.model}
        shown |= {"title": about.title, "ended": self.ended}
        if not about.understood:
            shown["notice"] = "This conversation is not in English, so it has no scores."
        shown["utterances"] = [self._utterance(line) for line in self.transcript()]
        return shown | (self._meeting() if about.kind == "meeting" else self._chat())

    def _utterance(self, line: Line) -> dict[str, Any]:
        shown: dict[str, Any] = {"id": line.id, "speaker": self.name(line.speaker), "start": line.start}
        shown |= {"end": line.end, "text": line.text}
        if self.about.kind == "helpdesk":
            shown["role"] = line.role
        else:
            shown["acts"] = (
                dict(zip(ACTS, self.acts[line.id], strict=True)) if self.about.understood else None
            )
        return shown

    def _meeting(self) -> dict[str, Any]:
        def place(card: Card) -> tuple[float, int]:
            return self.lines[card.anchor].order if card.anchor in self.lines else (card.start or 0.0, 0)

        cards = sorted(
            (card for card in self.cards.values() if card.locked or self.about.understood), key=place
        )
        firm = [card for card in cards if card.status in ("decided", "open")]
        return {
            "decisions": [shown_card(card, self.names) for card in firm if card.kind == "decision"],
            "action_items": [shown_card(card, self.names) for card in firm if card.kind == "action_item"],
            "open_questions": [shown_card(card, self.names) for card in firm if card.kind == "question"],
            "for_review": [
                {"kind": card.kind, "status": card.status, **shown_card(card, self.names)}
                for card in cards
                if card.status in ("proposed", "doubtful")
            ],
        }

    def _chat(self) -> dict[str, Any]:
        scored = self.about.understood
        turns = [
            {
                "role": turn.role,
                "utterances": list(turn.utterances),
                "nuggets": nuggets if scored else None,
                "quality": turn.quality if scored else None,
            }
            for turn, nuggets in zip(self.turns, self.nuggets, strict=True)
        ]
        alerts = list(map(shown_alert, self.alerts.values()))
        return {"turns": turns, "quality": self.quality, "alerts": alerts}


def _name(names: Mapping[str, str], speaker: str | None) -> str | None:
    return names.get(speaker, speaker) if speaker else None


def shown_card(card: Card, names: Mapping[str, str]) -> dict[str, Any]:
    """A card as the public document has it. `names` are those that people gave to speakers."""
    name = partial(_name, names)
    shown = {field: getattr(card, field) for field in (*_CARD_FIELDS[card.kind], "locked")}
    shown |= {field: name(shown[field]) for field in ("proposed_by", "owner") if field in shown}
    if "agreed_by" in shown:
        shown["agreed_by"] = list(dict.fromkeys(map(name, card.agreed_by)))
    return shown


def shown_alert(alert: Alert) -> dict[str, Any]:
    return {field: getattr(alert, field) for field in ("id", "kind", "reason", "turn", "status")}
