"""What `hearout doctor` checks. Each check yields findings, and raises if it can go no further."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from hearout.models.errors import HearoutError


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    """With a problem, hearout can't work or can lose what it has acknowledged."""
    text: str
    """Unless all is well, it ends with the remedy."""


Check = Callable[[], Iterable[Finding]]


def run(check: Check) -> Iterator[Finding]:
    try:
        yield from check()
    except HearoutError as error:
        yield Finding("problem", str(error))
