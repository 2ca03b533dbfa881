"""Who took on an action item, and by when, where the speakers said so."""

import re

from hearout.models.text import NUMBER
from hearout.stream.conversation.state import Piece
from hearout.stream.conversation.vocabulary import DAY, MONTH

_VOLUNTEERS = re.compile(
    r"\b(?:i[’']?ll|i will|i shall|i can(?![’']t)|i could|i[’']?m (?:going|gonna|on it|happy)|let me(?! know)"
    r"|leave (?:it|that|this) (?:with|to) me|will do|on it|can do)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:we[’']?ll|we will|we can|i|me)\b", re.IGNORECASE)
_ASKS = re.compile(r"\b(?:you|your|please)\b", re.IGNORECASE)
_NAME = (
    r"(?!(?:I|We|You|It|That|This|They|He|She|Who|Someone|Somebody|Everyone|Nobody|There"
    r"|So|And|But|Then|Okay|OK|Right|Yes|Yeah|No|Well|Fine|Good|Great|Also)\b)[A-Z][a-z]+"
)
_ASSIGNS = re.compile(rf"\b({_NAME})(?:,? (?:can|could|would|will) you|, please| will| is going to|[’']ll)\b")

_COUNT = rf"(?:an?|{NUMBER}|a couple of|a few|\d+)"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|(?:twenty[- ])?(?:first|second|third|[a-z]{3,8}th))"
_PART = r"(?:morning|afternoon|evening|night|lunchtime)"
_PERIOD = r"(?:day|week|weekend|month|quarter|year|term|sprint|shift)"
_OCCASION = (
    r"(?:meeting|call|stand-?up|session|lunch|dinner|break|opening|closing|close|noon|midday|midnight)"
)
_WHEN = (
    rf"(?:(?:this|next) )?{DAY}(?:[’']s {_OCCASION})?(?: {_PART})?"
    rf"|tomorrow(?: {_PART})?|today|tonight|(?:this|next) (?:{_PART}|{_PERIOD})"
    rf"|(?:the )?end of (?:the |this |next )?(?:{_PERIOD}|play|{MONTH}|today)"
    rf"|first thing(?: tomorrow| (?:on )?{DAY}| in the morning)?"
    r"|(?:straight|right) (?:away|after this)|asap|eod"
    rf"|(?:in|within) (?:the next )?{_COUNT} (?:minute|hour|day|week|month)s?|within the (?:hour|{_PERIOD})"
    rf"|in the {_PART}|(?:at|over) (?:the weekend|lunch)"
)
_DEADLINE = (
    rf"(?:the |our |this |next )*{_OCCASION}|the (?:weekend|{_PART})"
    rf"|(?:the )?{_ORDINAL}(?: of {MONTH})?|{MONTH}(?: \d+\w*)?"
    rf"|(?:half )?(?!an?\b){_COUNT}(?:[:.]\d\d)?(?: ?[ap]m| o[’']clock)?(?: today| tomorrow)?"
    r"|(?:i|you|we) (?:go home|go|leave)"
)
_DUE = re.compile(
    rf"\b(?:(?:(?:by|before|on|for|until|early|later) )?(?:{_WHEN})|(?:by|before|after) (?:{_DEADLINE}))\b",
    re.IGNORECASE,
)


def owner(pieces: list[Piece], places: list[int]) -> str | None:
    """Whoever volunteers, or else whoever is named, or else whoever answers the request."""
    said = [pieces[place] for place in places]
    if volunteer := next((piece for piece in said if _VOLUNTEERS.search(piece.text)), None):
        return volunteer.speaker
    asker = said[0].speaker
    others = {piece.speaker for piece in pieces if piece.speaker and piece.speaker != asker}
    words = set(re.findall(r"\w+", said[0].text.lower()))
    if named := sorted(
        name for name in others if name.lower().replace(",", " ").split()[:1] in ([word] for word in words)
    ):
        return named[0]
    answer = next(
        (piece.speaker for piece in pieces[places[0] : places[-1] + 2] if piece.speaker != asker), None
    )
    if answer and len({piece.speaker for piece in said}) > 1:
        return answer
    if assigned := _ASSIGNS.search(said[0].text):
        return assigned[1]
    if _ASKS.search(said[0].text):
        return answer
    return asker if _FIRST_PERSON.search(said[0].text) else None


def due(text: str) -> str | None:
    """The words that give a due date. Of several, one led by "by" or "before" wins, and then the last."""
    found: list[str] = _DUE.findall(text)
    return max(reversed(found), key=lambda words: words.lower().startswith(("by ", "before ")), default=None)
