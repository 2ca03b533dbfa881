"""What the words of a text tell without the model: its language, and what it is about."""

import re
from functools import lru_cache

from hearout.models.text import NUMBER

DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"

# A letter of a script that has no spaces counts as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_]+(?:'[a-z]+)?")
_FUNCTION_WORDS = 250
_WEIGHED_WORDS = 40
_NEGATION = re.compile(r"\b(?:not|never|no longer|cannot|wont|dont)\b|n['’]t\b", re.IGNORECASE)
_PARTICULAR = re.compile(
    rf"\b(?:\d\w*|{NUMBER}|first|second|third|\w+(?:teenth|tieth)|(?:four|fif|six|seven|eigh|nin|ten)th"
    rf"|{DAY}|{MONTH}|today|tomorrow)\b"
)


class Vocabulary:
    def __init__(self, ranked: list[str]) -> None:
        self._familiar = frozenset(ranked)
        self._function = frozenset(ranked[:_FUNCTION_WORDS])
        self.keywords = lru_cache(maxsize=2048)(self._keywords)

    def familiarity(self, text: str) -> tuple[int, int]:
        """Of a text's first words, how many there are, and how many are everyday ones to the model.

        The rest are not counted, so that a pasted log can't outweigh the talk around it.
        """
        words = [word for word in _words(text) if word.isalpha() or "'" in word][:_WEIGHED_WORDS]
        return len(words), sum(map(self._familiar.__contains__, words))

    def _keywords(self, text: str) -> frozenset[str]:
        """Stems of the words that carry a topic."""
        topical = (word for word in _words(text) if word not in self._function)
        return frozenset(word if word.isdigit() else word.removesuffix("s")[:5] for word in topical)

    def likeness(self, one: str, other: str) -> float:
        """The share of the shorter text's keywords that the longer has too."""
        ones, others = self.keywords(one), self.keywords(other)
        return len(ones & others) / max(min(len(ones), len(others)), 3)


def conflict(one: str, other: str) -> bool:
    """Whether just one of the texts is negated, or each gives a number or date that the other does not."""
    ones, others = (set(_PARTICULAR.findall(text.lower())) for text in (one, other))
    return bool(_NEGATION.search(one)) != bool(_NEGATION.search(other)) or bool(
        ones - others and others - ones
    )


@lru_cache(maxsize=4)
def vocabulary(words: str) -> Vocabulary:
    return Vocabulary(words.split())


def understood(words: int, familiar: int) -> bool:
    """Everyday words make up three quarters of English speech, and about a tenth of its neighbours'."""
    return familiar >= 0.25 * words - 4


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))
