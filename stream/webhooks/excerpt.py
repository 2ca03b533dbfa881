"""As much of a conversation as its newest events tell."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from hearout.stream import events
from hearout.stream.events import Alert, Card, Event


class Backdrop(Struct, frozen=True):
    """What any announcement may need from however far back. It does not grow with what is said."""

    about: events.Described = events.Described("meeting", "", None, None, understood=True)
    names: dict[str, str] = {}
    ended: bool = False


class Excerpt:
    """A fold of the events from some number to the last. What it lacks, they did not mention."""

    def __init__(self, backdrop: Backdrop, tail: Sequence[Event]) -> None:
        """`backdrop` is as of any event from just before the tail to its end."""
        self.backdrop, self.tail = backdrop, tail
        self.texts: dict[str, str | None] = {}
        """By utterance. None once it was retracted."""
        self.cards: dict[str, Card | None] = {}
        """None once it was withdrawn."""
        self.alerts: dict[str, Alert] = {}
        self.provisional: list[str] | None = None
        for event in tail:
            self._apply(event)

    def _apply(self, event: Event) -> None:
        match event:
            case events.Said():
                self.texts[event.utterance.id] = event.utterance.text
            case events.Retracted():
                self.texts[event.id] = None
            case events.Scored():
                self.provisional = event.provisional
            case events.Carded():
                self.cards[event.card.id] = event.card
            case events.Withdrawn():
                self.cards[event.id] = None
            case events.Alerted():
                self.alerts[event.alert.id] = event.alert
            case events.Described():
                self.backdrop = replace(self.backdrop, about=event)
            case events.Renamed():
                self.backdrop = replace(
                    self.backdrop, names=self.backdrop.names | {event.speaker: event.name}
                )
            case events.Ended() | events.Reopened():
                self.backdrop = replace(self.backdrop, ended=isinstance(event, events.Ended))
