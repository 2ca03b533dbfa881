"""What must outlast a request to place a feed's next message. It is small, and holds no one's words."""

from hashlib import blake2b
from typing import TypeVar

import msgspec
from msgspec import Struct

FINALS = 64
STREAMS = 64
DRAFTS = 32

_Value = TypeVar("_Value")


class Final(Struct, frozen=True, array_like=True):
    """A recent finished segment, on its stream's own clock."""

    stream: str
    id: str
    lane: str
    start: float | None
    end: float | None
    edition: int | None
    fingerprint: str
    stamp: str = ""
    """A digest of its reading's stamp, if that had one."""
    revision: int = 0


class Memory(Struct):
    origin: float | None = None
    """The Unix time at which the conversation began, for a feed that gives dates."""
    latest: float = 0.0
    """Where the conversation has got to."""
    streams: dict[str, float] = {}
    """Where each connection's clock starts in the conversation."""
    stream: str = ""
    named: bool = False
    """The current stream has a name, so its next reconnect will announce itself."""
    finals: list[Final] = []
    drafts: dict[str, str] = {}
    """The lane of each draft on show."""
    last: str = ""
    """A digest of the last finished utterance sent. Once the store has it, the engine has caught up."""
    since: int = 0
    """If `last` may be a return to what the store has had before, the number of events that don't count."""
    relabels: int = 0
    """How many changes of speaker were sent. Each takes its number as its revision."""
    serial: int = 0
    closed: int = 0
    """The serial number after which the conversation last ended."""


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(Memory).decode


def digest(*values: object) -> str:
    return blake2b(encode(values), digest_size=6).hexdigest()


def newest(table: dict[str, _Value], size: int) -> dict[str, _Value]:
    return dict(list(table.items())[-size:])
