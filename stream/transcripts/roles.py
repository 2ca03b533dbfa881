"""Decides whether a conversation is a helpdesk chat, and who is on which side."""

import re
from collections.abc import Sequence
from typing import Protocol

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream.transcripts.cues import ReadOptions

_HELPDESK = re.compile(
    r"\b(?:agent|help ?desk|support|(?:customer|client) (?:service|care)|service desk|operator|advis[eo]r"
    r"|assistant|rep|representative|csr|technician|(?:chat)?bot)(?:\b|(?=\d))"
)
_CUSTOMER = re.compile(r"\b(?:customer|cust|visitor|caller|requester|client|user|shopper)(?:\b|(?=\d))")
# In a meeting, these words turn up in job titles and in the names of telephones.
_NEITHER = re.compile(
    r"\b(?:success|experience|relations|research(?:er)?|director|manager|professor|partner|call-in|notetaker)\b"
)
_SIDE = r"(?:customer(?: (?:service|support|care))?|visitor|caller|(?:support )?agent|help ?desk)"
_UNMISTAKABLE = re.compile(rf"(?:{_SIDE}|support)[\d #_]*(?:\(.*\))?|.* [\[(]{_SIDE}[\])]|agent \w+")
_SYSTEM = ("system", "info", "event", "activity")
_WORDS: dict[str, Role] = {
    **dict.fromkeys(("incoming", "inbound", "contact", "lead", "guest"), "customer"),
    **dict.fromkeys(("outgoing", "outbound", "admin", "team", "staff"), "helpdesk"),
}


class Spoken(Protocol):
    @property
    def speaker(self) -> str | None: ...

    @property
    def role(self) -> Role | None: ...


def role_named(word: str) -> Role | None:
    """The side that a helpdesk's word for an author stands for."""
    return _WORDS.get(word.lower()) or _side(word)


def is_system(label: str) -> bool:
    return label.lower() in _SYSTEM


def assign(lines: Sequence[Spoken], options: ReadOptions) -> list[Role | None]:
    """The role of each line: the options' word first, then the file's, then what the names suggest."""
    if options.kind == "meeting":
        if options.customer:
            either = f"{options.called('customer')} or {options.called('kind')}"
            raise InputError(f"A meeting has no customer. Leave out {either}.")
        return [None] * len(lines)
    if any(line.role for line in lines) and not options.customer:
        return [line.role for line in lines]
    speakers = list(dict.fromkeys(line.speaker for line in lines if line.speaker))
    sides = _sides([each for each in speakers if not is_system(each)], options)
    roles: list[Role | None] = []
    for line in lines:  # captions name a speaker only where it changes
        roles.append(sides.get(line.speaker) if line.speaker else line.role or (roles or [None])[-1])
    return roles


def _sides(speakers: list[str], options: ReadOptions) -> dict[str, Role]:
    named = {speaker: _side(speaker) for speaker in speakers}
    customers = {speaker for speaker in speakers if named[speaker] == "customer"}
    others = {speaker for speaker in speakers if not named[speaker]}
    agents = len(speakers) - len(customers) - len(others)
    found = f"(speakers: {', '.join(speakers[:12]) or 'none named'})"
    option = options.called("customer")
    if options.customer:
        wanted = " ".join(options.customer.split()).casefold()
        customers = {speaker for speaker in speakers if speaker.casefold() == wanted}
        if not customers:
            raise InputError(f"Nobody is called {options.customer!r} {found}. Check {option}.")
    elif options.kind == "helpdesk":
        customers = customers or (others if agents else set())
        if not customers:
            raise InputError(f"It does not say who the customer is {found}. Name one with {option}.")
    else:
        plain = {named[speaker] for speaker in speakers if _UNMISTAKABLE.fullmatch(speaker.lower())}
        both = plain >= {"customer", "helpdesk"}
        if len(others) > (3 if both else 1) or not (plain or (customers and agents)):
            return {}
        customers = customers or others
        if not customers:
            return {}
    return {speaker: "customer" if speaker in customers else "helpdesk" for speaker in speakers}


def _side(label: str) -> Role | None:
    words = label.lower().replace("_", " ")
    if _NEITHER.search(words):
        return None
    return "helpdesk" if _HELPDESK.search(words) else "customer" if _CUSTOMER.search(words) else None
