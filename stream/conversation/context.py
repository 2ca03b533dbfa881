"""What the rules work with: a conversation's state, the model's answers, and the events so far."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from msgspec.structs import replace

from hearout.models.bundle import Manifest
from hearout.models.labels import ROLE_CODES
from hearout.models.windows import Window, row, speaker_code
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Piece, State
from hearout.stream.document import Document
from hearout.stream.events import Card, Carded, Event, Line, Withdrawn

Table = list[list[float]]


class Model(Protocol):
    manifest: Manifest

    def encode(self, texts: Sequence[str]) -> list[list[tuple[str, bytes]]]:
        """The pieces of each text, with their vectors."""

    def meetings(self, windows: Sequence[Window]) -> list[Table]:
        """Signals of each window's newest pieces."""

    def chat(self, window: Window) -> tuple[Table, Table]:
        """Nuggets of the window's pieces, and the three quality distributions."""


def pieces_of(lines: Sequence[Line], model: Model) -> list[Piece]:
    return [
        Piece(line.id, line.speaker, line.start, line.order, text, row(vector, code))
        for line, encoded in zip(lines, model.encode([line.text for line in lines]), strict=True)
        for code in [ROLE_CODES[line.role] if line.role else speaker_code(line.speaker)]
        for text, vector in encoded
    ]


@dataclass
class Context:
    state: State
    model: Model
    settings: Settings
    stored: Callable[[int], Iterable[Event]]
    """The committed events beyond a number."""
    events: list[Event] = field(default_factory=list)

    @cached_property
    def _document(self) -> Document:
        return Document(self.stored(0))

    def history(self) -> Document:
        """The whole conversation. Only people's edits and revisions from beyond the window pay for it."""
        document = self._document
        for event in self.events[len(self.events) - (self.state.summary.number - document.number) :]:
            document.apply(event)
        return document

    def find(self, utterance: str) -> Line | Piece | None:
        recent = next((piece for piece in self.state.window if piece.utterance == utterance), None)
        return recent or self.history().lines.get(utterance)

    def since(self, number: int) -> list[Event]:
        """The events beyond a number, committed or not."""
        return [*self.stored(number), *(event for event in self.events if event.number > number)]

    def emit(self, event: Event) -> None:
        summary = self.state.summary
        summary.number += 1
        self.events.append(replace(event, conversation=summary.id, number=summary.number))

    def new_id(self, prefix: str) -> str:
        self.state.issued += 1
        return f"{prefix}{self.state.issued}"

    def change_card(self, old: Card | None, new: Card | None) -> None:
        """Adds, replaces or withdraws a card."""
        if new == old:
            return
        if new:
            self.state.cards[new.id] = new
            self.emit(Carded(new))
        elif old:
            self.state.cards.pop(old.id, None)
            self.emit(Withdrawn(old.id))
        summary = self.state.summary
        for card, step in ((old, -1), (new, 1)):
            if card and card.status == "decided":
                summary.decisions += step * (card.kind == "decision")
                summary.action_items += step * (card.kind == "action_item")
