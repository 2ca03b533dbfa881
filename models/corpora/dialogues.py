"""Labelled meetings and chats, whichever corpus they come from."""

from typing import Literal

from msgspec import Struct

from hearout.models.labels import Role

Split = Literal["train", "validation", "test", "unlabelled"]


class Line(Struct, frozen=True):
    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None


class Decision(Struct, frozen=True):
    """Each act lists indices into the meeting's utterances."""

    resolution: list[int]
    issue: list[int] = []
    agreement: list[int] = []
    restated: list[int] = []
    procedural: bool = False
    unsure: bool = False

    @property
    def stated(self) -> list[int]:
        """The utterances at which a card may be anchored."""
        return sorted({*self.resolution, *self.agreement, *self.restated})


class Passage(Struct, frozen=True):
    """An action item or an open question."""

    utterances: list[int]
    owner: str | None = None
    due: str | None = None


class Meeting(Struct, frozen=True):
    """A kind of label that is None was not looked for, so its absence teaches nothing."""

    id: str
    utterances: list[Line]
    decisions: list[Decision]
    action_items: list[Passage] | None = None
    open_questions: list[Passage] | None = None
    corpus: str = "own"
    organisation: str = ""
    split: Split = "train"


class Turn(Struct, frozen=True):
    sender: Role
    utterances: list[str]


class Chat(Struct, frozen=True):
    """`nuggets` has a distribution over its role's nuggets for each turn; `quality`, one for A, E and S."""

    id: str
    turns: list[Turn]
    corpus: str
    split: Split
    nuggets: list[list[float]] = []
    quality: list[list[float]] = []
    outcome: Literal["good", "bad", "mixed"] | None = None
    success: int | None = None


class Remark(Struct, frozen=True):
    """One dialogue act of a pre-training meeting, and the summary sections that cite it."""

    meeting: str
    line: Line
    act: str
    sections: frozenset[str]
