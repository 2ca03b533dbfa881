"""Tells the speaker in `Name: text` from a clause that happens to end in a colon."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

_LABEL = re.compile(
    r"(?:[-*•>]{1,3} {1,4})?(?P<bold>\*\*|__|\*|_(?=[^_:]{1,100}:?_))?"
    r"(?P<label>(?:[^:：(\n]|\([^()\n]{0,60}\)){1,120}?)"
    r"(?(bold)(?:(?P=bold) ?[:：]|[:：] ?(?P=bold))|(?:：|:(?![\d/\\:])))(?P<gap>\s|$)?"
)
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|(?:\|| [-–—@/] ).*")
_WORD = re.compile(r"[^\W\d_][\w'’.@-]*")
_PHONE = re.compile(r"\+?\d[\d *#().-]{5,}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PARTICLES = _words("al bin da de del della den der di dos du el la le ten ter van von y")
_GRAMMAR = _words(
    """a about also am an and are as at be because been but by can could did do does for from had has have
    he here here's how i i'd i'll i'm i've if in is it it's its just let let's like me my need no not now of
    on or our said say says see she should so that that's the their them there there's these they think this
    those to us was we we'll we're were what what's when where which who why will with would you your"""
)
_HEADINGS = _words(
    """action actions actually again agenda also answer anyway attendees background basically caveat
    conclusion context correction date deadline decision decisions details due duration e.g edit email error
    example fact finally first fyi goal however http https i.e idea important issue item items keywords lastly
    link listen location look mailto nb next no note notes ok okay one option options participants phone plan
    please plus point problem ps p.s question questions quote re reason recap remember reminder result second
    so solution source speakers status step steps subject summary thing things third three time tip title todo
    topic total transcript two update url warning website well yeah yes"""
)


class _Look(IntEnum):
    NEVER = 0
    CLAUSE = 1
    POSSIBLE = 2
    NAME = 3


def split(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line's speaker, if it names one, and the rest of it. The lines are judged together."""
    found = [_labelled(line) for line in lines]
    counts = Counter(label for label, _ in found if label)
    looks = {label: _look(label) for label in counts}
    labelled = sum(count for label, count in counts.items() if looks[label] > _Look.CLAUSE)
    usual = labelled * 2 >= len(lines)
    # Display names can be anything, so where most lines have one, an odd label that recurs is one too.
    needed = {_Look.NAME: 1, _Look.POSSIBLE: 1 if usual else 2, _Look.CLAUSE: 3 if usual else None}
    speakers = {
        label for label, look in looks.items() if counts[label] >= (needed.get(look) or len(lines) + 1)
    }
    return [pair if pair[0] in speakers else (None, line) for pair, line in zip(found, lines, strict=True)]


def is_name(label: str) -> bool:
    return _look(label) >= _Look.POSSIBLE


def is_heading(line: str) -> bool:
    """True for a line such as `Date: 3 May`."""
    label, _ = _labelled(line)
    return bool(label) and label.lower().rpartition(" ")[2] in _HEADINGS


def _labelled(line: str) -> tuple[str, str]:
    match = _LABEL.match(line) if ":" in line or "：" in line else None
    if not match:
        return "", line
    label = " ".join(match["label"].split())
    if label.startswith("[") and label.find("]") == len(label) - 1:
        label = label[1:-1]
    if match["gap"] is None and _look(label) < _Look.NAME:
        return "", line
    return label, line[match.end() :]


@lru_cache(maxsize=4096)
def _look(label: str) -> _Look:
    if _PHONE.fullmatch(label):
        return _Look.NAME
    name = _ASIDE.sub("", label).strip() or label
    words = _WORD.findall(name)
    if not words:
        return _Look.CLAUSE if name.isdigit() else _Look.NEVER
    lowered = [word.lower().replace("’", "'").rstrip(".") for word in words]
    if all(word in _HEADINGS or word in _GRAMMAR for word in lowered) and lowered[-1] in _HEADINGS:
        return _Look.NEVER
    plain = [low for word, low in zip(words, lowered, strict=True) if word.islower()]
    shouted = lowered if name.isupper() and len(words) > 2 else []
    sentences = any(word.endswith(".") and len(word) > 5 and word.islower() for word in words)
    if len(words) > 7 or sentences or re.search(r'[?!;={}<>]|^["“#]', name):
        return _Look.CLAUSE
    if len(words) > 1 and (_GRAMMAR.intersection(plain + shouted) or _HEADINGS.intersection(plain)):
        return _Look.CLAUSE
    if _PARTICLES.issuperset(plain):
        return _Look.NAME
    return _Look.POSSIBLE if len(words) <= 4 else _Look.CLAUSE
