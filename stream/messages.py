"""What goes into a conversation: speech, and everything else that changes it."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream.events import Card

MAX_TEXT = 100_000
"""Characters in one utterance: about two hours of speech."""
MAX_NAME = 256

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Seconds = Annotated[float, Meta(ge=0, le=1e11)]


class _Message(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower):
    conversation: Name
    team: Name | None = None
    """The first message's team owns the conversation. A message from another team is refused."""


class Utterance(_Message, frozen=True, kw_only=True):
    """Speech or a chat message. One with a known `id` replaces the earlier one. `type` may be left out."""

    text: Annotated[str, Meta(max_length=MAX_TEXT)]
    id: Name | None = None
    speaker: Annotated[str, Meta(max_length=MAX_NAME)] | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    final: bool = True
    role: Role | None = None
    private: bool = False
    """A note that the customer never saw. Like a chat's line with no role, it is shown but is not a turn."""
    revision: float | None = None
    """Tells a return to an earlier wording from that wording sent twice. Any number not used before."""

    def __post_init__(self) -> None:
        if self.final and not self.text.strip():
            raise ValueError("`text` is empty")


class Retract(_Message, frozen=True, kw_only=True):
    """Takes back an utterance, or interim text."""

    id: Name


class End(_Message, frozen=True, kw_only=True):
    """Settles pending scores. More speech reopens the conversation."""


class Edit(_Message, frozen=True, kw_only=True):
    """Puts a card as a person wants it. The model leaves it alone while it is `locked`."""

    card: Card


class Discard(_Message, frozen=True, kw_only=True):
    """Removes a card that a person made."""

    card: Name


class Rename(_Message, frozen=True, kw_only=True):
    """Shows the speaker with this label under a name. Giving two labels one name merges them."""

    speaker: Name
    name: Name


class Retitle(_Message, frozen=True, kw_only=True):
    title: Name


class Acknowledge(_Message, frozen=True, kw_only=True):
    alert: Name


class Tick(_Message, frozen=True, kw_only=True):
    """Tells the rules, which have no clock, that time has passed."""


class Delete(_Message, frozen=True, kw_only=True):
    """Removes the conversation for good. Its id can't be used again."""

    silent_since: Seconds | None = None
    """Unix seconds. If given, speech after this time keeps the conversation."""


Message = Utterance | Retract | End | Edit | Discard | Rename | Retitle | Acknowledge | Tick | Delete


class Delivery(Struct, frozen=True):
    """A message as it leaves the inbox."""

    message: Message
    key: str
    """The same each time that this record is delivered, and different for every other record."""
    at: float
    """When it entered the inbox, in Unix seconds."""


def parse(fields: Any) -> Message:
    """Checks one decoded JSON value."""
    if not isinstance(fields, dict):
        raise InputError("Expected a JSON object with `conversation` and `text`.")
    # Recognisers number their speakers and segments.
    numbered = {name: str(fields[name]) for name in ("id", "speaker") if type(fields.get(name)) is int}
    try:
        message: Message = msgspec.convert({"type": "utterance", **fields, **numbered}, Message)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("$.", "")) from error
    return message


def load_json(data: bytes | str) -> Any:
    try:
        return msgspec.json.decode(data)
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply.") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"Not valid JSON: {error}") from error


def decode(data: bytes | str) -> Message:
    return parse(load_json(data))


encode = msgspec.json.Encoder().encode
