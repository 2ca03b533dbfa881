"""What the words of a text tell without the model: its language, and what it is about."""

import re
from functools import lru_cache

# A letter of a script that has no spaces counts as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_]+(?:'[a-z]+)?")
_FUNCTION_WORDS = 250


class Vocabulary:
    def __init__(self, ranked: list[str]) -> None:
        self._familiar = frozenset(ranked)
        self._function = frozenset(ranked[:_FUNCTION_WORDS])
        self.keywords = lru_cache(maxsize=2048)(self._keywords)

    def familiarity(self, text: str) -> tuple[int, int]:
        """How many words a text has, and how many of them are everyday words of the model's language."""
        words = [word for word in _words(text) if word.isalpha() or "'" in word]
        return len(words), sum(map(self._familiar.__contains__, words))

    def _keywords(self, text: str) -> frozenset[str]:
        """Stems of the words that carry a topic."""
        topical = (word for word in _words(text) if word not in self._function)
        return frozenset(word if word.isdigit() else word.removesuffix("s")[:5] for word in topical)

    def likeness(self, one: str, other: str) -> float:
        """The share of the shorter text's keywords that the longer has too, or 0 if their numbers differ."""
        ones, others = self.keywords(one), self.keywords(other)
        shared = ones & others
        if shared and any(map(str.isdigit, ones - others)) and any(map(str.isdigit, others - ones)):
            return 0.0
        return len(shared) / max(min(len(ones), len(others)), 3)


@lru_cache(maxsize=4)
def vocabulary(words: str) -> Vocabulary:
    return Vocabulary(words.split())


def understood(words: int, familiar: int) -> bool:
    """Everyday words make up three quarters of English speech, and about a tenth of its neighbours'."""
    return familiar >= 0.25 * words - 4


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))
