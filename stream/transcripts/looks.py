"""How much a label looks like somebody's name."""

import re
from enum import IntEnum
from functools import lru_cache

_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|<\S+@\S+>|(?:\|| [-–—@/] ).*")
_WORD = re.compile(r"[^\W\d_][\w'’.@-]*")
_PHONE = re.compile(r"\+?\d[\d *#().-]{5,}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PARTICLES = _words("al bin da de del della den der di dos du el la le ten ter van von y")
_LINKS = _words("and at for from of the")
_GRAMMAR = _words(
    """a about also am an and are as at be because been but by can could did do does for from had has have
    he here here's how i i'd i'll i'm i've if in is it it's its just let let's like me my need no not now of
    on or our said say says see she should so that that's the their them there there's these they think this
    those to us was we we'll we're were what what's when where which who why will with would you your"""
)
_HEADINGS = _words(
    """absent action actions actually again agenda also anyway apologies attendees background basically
    caveat conclusion cons context correction date deadline decision decisions description details dialogue
    due duration e.g edit email error example fact finally first format fyi goal however http https i.e idea
    important issue item items keywords lastly link listen location look mailto monday nb next no note notes
    ok okay option options p.s participants plan please plus point present problem pros ps purpose questions
    quote re reason recap remember reminder result risk risks saturday second so solution source speakers
    status step steps subject summary thing things third thursday time timeline tip title today todo tomorrow
    topic total transcript tuesday update url warning website wednesday well yeah yes yesterday"""
)
_FIELDS = _words(
    """account address amount answer author billing browser budget case category channel chapter chat city
    code company cost country created delivery department device e-mail ended episode friday id invoice ip
    language lecture meeting mobile model name number one order origin os owner part password payment phase
    phone postcode price priority product project quantity question rating recorded recording ref reference
    room season serial session shipping size started sunday tags tel three ticket tracking two type username
    venue version zip"""
)


class Look(IntEnum):
    HEADING = 0
    """`Action items`"""
    CLAUSE = 1
    """`The plan is this`"""
    FIELD = 2
    """`Order number`, but also a display name such as `Room 4`."""
    POSSIBLE = 3
    """`ada's iPhone`"""
    NAME = 4


@lru_cache(maxsize=4096)
def look(label: str) -> Look:
    if _PHONE.fullmatch(label):
        return Look.NAME
    name = _ASIDE.sub("", label).strip() or label
    words = _WORD.findall(name)
    if not words:
        return Look.CLAUSE
    lowered = [word.lower().replace("’", "'").rstrip(".") for word in words]
    lowered = [word for word in lowered if len(word) > 1] or lowered  # as in Option A
    content = [word for word in lowered if word not in _GRAMMAR]
    if lowered[-1] in _HEADINGS and _HEADINGS.issuperset(content):
        return Look.HEADING
    if content and all(word in _FIELDS or word in _HEADINGS for word in content):
        return Look.FIELD if len(content) == len(lowered) else Look.CLAUSE
    plain = [word.replace("’", "'").rstrip(".") for word in words if word.islower()]
    shouted = lowered if name.isupper() and len(words) > 2 else []
    sentences = any(word.endswith(".") and len(word) > 5 and word.islower() for word in words)
    if len(words) > 7 or sentences or re.search(r'[?!;={}<>]|^["“#]', name):
        return Look.CLAUSE
    if _PARTICLES.issuperset(plain) and not _GRAMMAR.intersection(shouted):
        return Look.NAME
    if len(words) > 1 and (_GRAMMAR.intersection(plain + shouted) or _HEADINGS.intersection(plain)):
        ends = (words[0].lower(), words[-1].lower())
        titled = plain and _LINKS.issuperset(plain) and not any(map(_is_ordinary, ends))
        return Look.POSSIBLE if titled else Look.CLAUSE  # as in Office of the Clerk
    return Look.POSSIBLE if len(words) <= 4 else Look.FIELD


def _is_ordinary(word: str) -> bool:
    return word in _GRAMMAR or word in _HEADINGS or word in _FIELDS
