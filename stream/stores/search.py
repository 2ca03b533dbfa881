"""What a conversation can be found by. Both stores index these words, so they find the same things."""

import re
import unicodedata

from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.stores.base import Change

MAX_TERMS = 64
_WORD = re.compile(r"[^\W_]+")
_LONGEST = 64


def words(text: str) -> set[str]:
    return {word[:_LONGEST] for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())}


def terms(search: str | None) -> set[str]:
    """Each of these must begin some word of a conversation."""
    if not search or search.isspace():
        return set()
    found = words(search) or {"?"}  # punctuation alone begins no word
    if len(found) > MAX_TERMS:
        raise InputError(f"A search may have {MAX_TERMS} words, and this one has {len(found)}. Use fewer.")
    return found


def reworded(change: Change) -> dict[str, set[str]]:
    """The words that each changed part now has. A part is one card, or the id with the title."""
    parts: dict[str, set[str]] = {}
    for event in change.events:
        match event:
            case events.Described():
                parts["name"] = words(f"{event.conversation} {event.title or ''}")
            case events.Carded(card=card):
                firm = card.status == "decided" and card.kind != "question"
                parts[f"card:{card.id}"] = words(card.text) if firm else set()
            case events.Withdrawn():
                parts[f"card:{event.id}"] = set()
    return parts
