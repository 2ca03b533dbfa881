"""What comes out of a conversation. Events are numbered from 1, and every view is a fold of them."""

from typing import Literal

import msgspec
from msgspec import Struct

from hearout.models.labels import Role

Kind = Literal["meeting", "helpdesk"]
CardKind = Literal["decision", "action_item", "question"]
Status = Literal["proposed", "decided", "open", "doubtful", "dismissed"]
Stage = Literal["opening", "problem stated", "working", "solution offered", "confirmed"]
AlertKind = Literal["low", "falling", "stalled", "waiting"]
Quality = dict[str, list[float]]
"""For A, E and S, the probabilities of the ratings -2 to 2."""


class Line(Struct, frozen=True, gc=False):
    """An utterance as the conversation holds it."""

    id: str
    speaker: str | None
    start: float | None
    end: float | None
    text: str
    role: Role | None
    order: tuple[float, int]
    """Lines sort by this: the start time (or the latest so far, where there is none), then arrival."""


class Interim(Struct, frozen=True):
    id: str | None
    speaker: str | None
    text: str


class Card(Struct, frozen=True, kw_only=True, gc=False):
    """A decision, an action item or an open question. Every list holds utterance ids, but `agreed_by`."""

    id: str
    kind: CardKind
    status: Status
    text: str
    confidence: float
    anchor: str
    """The utterance that best states it."""
    start: float | None = None
    question: str | None = None
    issue: list[str] = []
    resolution: list[str] = []
    agreement: list[str] = []
    restated: list[str] = []
    utterances: list[str] = []
    """Where it was said, in order: a decision's resolution and agreement, or the other kinds' evidence."""
    proposed_by: str | None = None
    agreed_by: list[str] = []
    owner: str | None = None
    due: str | None = None
    locked: bool = False
    """A person has confirmed, edited, dismissed or made it, so the model leaves it alone."""


class Alert(Struct, frozen=True):
    id: str
    kind: AlertKind
    reason: str
    turn: int
    status: Literal["raised", "acknowledged", "cleared"] = "raised"


class _Event(Struct, frozen=True, kw_only=True, gc=False, tag_field="type"):
    conversation: str = ""
    number: int = 0


class Described(_Event, frozen=True, tag="described"):
    """Opens every conversation, and comes again when any of these changes."""

    kind: Kind
    model: str
    title: str | None
    team: str | None
    understood: bool
    """False for a conversation that is plainly not in the model's language. Its scores are not shown."""


class Said(_Event, frozen=True, tag="utterance"):
    """Adds an utterance, or replaces the one with its id."""

    utterance: Line


class Retracted(_Event, frozen=True, tag="retracted"):
    id: str


class Hearing(_Event, frozen=True, tag="interim"):
    """All the interim text that there now is."""

    interim: list[Interim]


class Scored(_Event, frozen=True, tag="scores"):
    """Issue, resolution and agreement by utterance id, and every utterance that is not yet settled."""

    acts: dict[str, list[float]]
    provisional: list[str]


class Carded(_Event, frozen=True, tag="card"):
    """Adds a card, or replaces the one with its id."""

    card: Card


class Withdrawn(_Event, frozen=True, tag="withdrawn"):
    id: str


class Turned(_Event, frozen=True, tag="turn"):
    """Makes this the chat's last turn, and rescores the nuggets of the newest turns, this one last."""

    index: int
    role: Role
    utterances: list[str]
    quality: Quality
    nuggets: list[dict[str, float]]
    earlier: int = 0
    """How many utterances that the turn already has come before `utterances`. A finished turn is whole."""


class Emptied(_Event, frozen=True, tag="no_turns"):
    """Retractions have left the chat with no turn."""


class Alerted(_Event, frozen=True, tag="alert"):
    """Raises an alert, or changes the status of the one with its id."""

    alert: Alert


class Renamed(_Event, frozen=True, tag="renamed"):
    """Other events go on carrying the label `speaker`. Views show `name` in its place."""

    speaker: str
    name: str


class Ended(_Event, frozen=True, tag="ended"):
    pass


class Reopened(_Event, frozen=True, tag="reopened"):
    pass


class Deleted(_Event, frozen=True, tag="deleted"):
    """The last event, and the only one that the store then keeps."""


Event = (
    Described
    | Said
    | Retracted
    | Hearing
    | Scored
    | Carded
    | Withdrawn
    | Turned
    | Emptied
    | Alerted
    | Renamed
    | Ended
    | Reopened
    | Deleted
)

encode = msgspec.json.Encoder().encode
_decoder: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
decode = _decoder.decode
