"""How pieces become the windows that the LSTM reads. The trainer and the engine share this."""

import zlib
from functools import lru_cache
from typing import TypeVar

from hearout.models.labels import HELPDESK, OPENING, UNKNOWN_SPEAKER, WINDOW

T = TypeVar("T")
Window = tuple[bytes, ...]
"""Up to `WINDOW` rows, oldest first."""


def row(vector: bytes, speaker: int) -> bytes:
    """A piece's vector, followed by the code of who said it."""
    return vector + speaker.to_bytes(4, "little")


def with_vector(old: bytes, vector: bytes) -> bytes:
    return vector + old[-4:]


@lru_cache(maxsize=4096)
def speaker_code(name: str | None) -> int:
    """A number that tells speakers apart, small enough to be exact in a float32."""
    return HELPDESK + 1 + zlib.crc32(name.encode()) % 2**22 if name else UNKNOWN_SPEAKER


def chat_window(pieces: list[T]) -> list[T]:
    """A chat's opening and its newest pieces."""
    return pieces if len(pieces) <= WINDOW else pieces[:OPENING] + pieces[OPENING - WINDOW :]
