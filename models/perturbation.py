"""Rewrites text, so that the model learns how people decide and not what about."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hearout.models.text import bare

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_GENERAL_WORDS, _TOPIC_WORDS = 900, 4500


class Perturber:
    """Takes the words that the most conversations share as general, and every other as a topic word."""

    def __init__(self, conversations: Iterable[Iterable[str]], general: Sequence[str] = ()) -> None:
        spread = Counter(
            word for texts in conversations for word in sorted(set(_WORD.findall(" ".join(texts).lower())))
        )
        ranked = [word for word, _ in spread.most_common()]
        self.general = dict.fromkeys(general or ranked[:_GENERAL_WORDS])
        self.topical = [word for word in ranked if word not in self.general][:_TOPIC_WORDS] or ranked

    def texts(self, texts: list[str], chance: random.Random, swapped: float = 0.4) -> list[str]:
        """One conversation as it might have been: on another topic, or through a worse recogniser."""
        if chance.random() < 0.5:
            texts = self.on_another_topic(texts, chance, swapped)
        if chance.random() < 0.5:
            texts = [self._misheard(text, chance) for text in texts]
        if chance.random() < 0.25:
            apostrophe = chance.choice(["'", "'", ""])
            texts = [bare(text).replace("'", apostrophe) for text in texts]
        return texts

    def on_another_topic(self, texts: list[str], chance: random.Random, share: float = 1.0) -> list[str]:
        """Swaps a share of the topic words, each for the same word throughout."""
        swaps: dict[str, str] = {}

        def swap(match: re.Match[str]) -> str:
            word = match[0]
            if word not in self.general and word not in swaps:
                swaps[word] = chance.choice(self.topical) if chance.random() < share else word
            return swaps.get(word, word)

        return [_WORD.sub(swap, text.lower()) for text in texts]

    def _misheard(self, text: str, chance: random.Random) -> str:
        words = text.split()
        if len(words) < 5:
            return text
        heard = [chance.choice(self.topical) if chance.random() < 0.02 else word for word in words]
        return " ".join(word for word in heard if chance.random() > 0.05)
