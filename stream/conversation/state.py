"""What is kept of a conversation between messages. Its size does not grow with uncorrected speech."""

import msgspec
from msgspec import Struct, field

from hearout.models.labels import Role
from hearout.stream.events import Alert, Card, Interim, Kind, Stage


class Piece(Struct, array_like=True, gc=False):
    """An utterance, or part of a long one: one step of the LSTM."""

    utterance: str
    speaker: str | None
    start: float | None
    order: tuple[float, int]
    text: str
    row: bytes
    signals: list[float] = []
    turn: int = 0


class Summary(Struct, kw_only=True):
    """A conversation's row in a list. Times are Unix seconds."""

    id: str
    kind: Kind = "meeting"
    title: str | None = None
    team: str | None = None
    understood: bool = True
    started: float
    updated: float
    """When speech last arrived."""
    ended: bool = False
    deleted: bool = False
    number: int = 0
    """Its last event."""
    utterances: int = 0
    decisions: int = 0
    action_items: int = 0
    # The rest is for helpdesk chats.
    problem: str | None = None
    agent: str | None = None
    turns: int = 0
    stage: Stage = "opening"
    trend: list[list[float]] = []
    """The expected A, E and S after each of the newest turns."""
    risk: float | None = None
    """The probability that the customer ends unsatisfied."""
    waiting_since: float | None = None
    alerts: list[Alert] = []
    """Those not yet cleared."""


class State(Struct):
    summary: Summary
    model: str
    """The version of the model that made the window's vectors."""
    window: list[Piece] = []
    clock: float = 0.0
    arrivals: int = 0
    issued: int = 0
    """How many ids have been given to cards and alerts."""
    words: int = 0
    familiar_words: int = 0
    interim: list[Interim] = []
    cards: dict[str, Card] = field(default_factory=dict)
    """Those that new speech can still change or restate."""
    restated: dict[str, list[str]] = field(default_factory=dict)
    """By card, the utterances that say a person's card again. The model may not add them to the card."""
    role: Role | None = None
    turn: list[str] = []
    """The utterances of a chat's last turn, which is `role`'s, after the `earlier` that only events hold."""
    earlier: int = 0
    whole_after: int = 0
    """The events beyond this number give that turn whole."""


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(State).decode
