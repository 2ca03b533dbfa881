"""Cuts an utterance into the pieces that are scored, and strips what carries no meaning."""

import math
import re

PIECE_WORDS = 48
"""The longest text that is scored whole."""
_PACKED_WORDS = 28
# Eight characters a word is beyond English, so only unbroken strings such as pasted keys meet this.
_PIECE_CHARACTERS = 8 * PIECE_WORDS

NUMBER = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)t(?:een|y)|hundred|thousand)"
)

_SENTENCE_END = re.compile(r"(?<=[.?!…])\s+")
_FILLER = re.compile(r"(?<![\w-])(?:(?i:u+[mh]+)|[Ee]rm?)(?![\w'-])[,.…]*")
_STUTTER = re.compile(rf"\b(?!{NUMBER}\b)([a-z']+)(?:[,…]? \1\b(?!'))+", re.IGNORECASE)
_PAUSE = re.compile(r"[,;\"“”…—–()*>]+|\.{2,}|(?<!\S)-+|-+(?!\S)")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def pieces(text: str) -> list[str]:
    """Short text whole; long text as runs of sentences. Every word is in exactly one piece."""
    if len(text) <= _PIECE_CHARACTERS and len(text.split()) <= PIECE_WORDS:
        return [text]
    runs: list[list[str]] = [[]]
    for sentence in sentences(text):
        words = sentence.split()
        if runs[-1] and len(runs[-1]) + len(words) > _PACKED_WORDS:
            runs.append([])
        runs[-1] += words
    return [piece for run in runs for piece in _even_parts(run)]


def _even_parts(words: list[str]) -> list[str]:
    text = " ".join(words)
    if len(words) <= PIECE_WORDS and len(text) <= _PIECE_CHARACTERS:
        return [text]
    if len(words) == 1:
        return [text[at : at + _PIECE_CHARACTERS] for at in range(0, len(text), _PIECE_CHARACTERS)]
    half = math.ceil(len(words) / 2)
    return _even_parts(words[:half]) + _even_parts(words[half:])


def fluent(text: str) -> str:
    """The speaker's words without hesitations and stutters."""
    return _STUTTER.sub(r"\1", " ".join(_FILLER.sub(" ", text).split()))


def normalise(text: str) -> str:
    """What the encoder reads. Recognisers disagree on case and commas, and each costs a token."""
    return fluent(_PAUSE.sub(" ", text.lower().replace("’", "'"))).rstrip(". ")


def bare(text: str) -> str:
    """The text without case or punctuation, as the plainest recognisers give it."""
    return " ".join(re.sub(r"[^\w\s'’]", " ", text.lower()).split()) or text
