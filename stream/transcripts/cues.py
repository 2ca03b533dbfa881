"""What a format is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from hearout.models.labels import Role
from hearout.stream.events import Kind


@dataclass(frozen=True)
class ReadOptions:
    """Settles what a file leaves open."""

    kind: Kind | None = None
    customer: str | None = None
    """The speaker who is the customer. Naming one makes a helpdesk chat."""
    text_column: str | None = None
    conversation: str | None = None
    """The id, in place of the file's name. It goes before the ids of a file that holds several."""
    time_unit: Literal["s", "ms"] | None = None
    """Of times that a table gives as plain numbers."""
    date_order: Literal["dmy", "mdy"] | None = None
    flags: bool = True
    """Whether errors call these options by their command-line flags, or else parameters."""

    def called(self, option: str) -> str:
        return f"--{option.replace('_', '-')}" if self.flags else f"the parameter `{option}`"


@dataclass(frozen=True)
class Source:
    text: str
    name: str
    options: ReadOptions
    growing: bool = False
    """More may follow, so each line of plain text stands alone."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _path(self) -> PurePosixPath:
        name = self.name.encode(errors="replace").decode()
        return PurePosixPath(name.replace("\\", "/").removesuffix(".gz"))

    @property
    def stem(self) -> str:
        return self._path.stem.strip() or "transcript"

    @property
    def suffix(self) -> str:
        return self._path.suffix.lower()


@dataclass(slots=True)
class Cue:
    """A caption, row, turn or message, as its file has it."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    id: str | None = None
    role: Role | None = None


@dataclass(frozen=True)
class Transcript:
    cues: list[Cue]
    id: str | None = None
    """The conversation's id, where the file gives it one."""
