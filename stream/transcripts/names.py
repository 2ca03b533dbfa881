"""Finds the speakers that lines begin with, and tells them from a clause that happens to end in a colon."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hearout.stream.transcripts.looks import Look, look

Named = list[tuple[str | None, str]]

_LABEL = re.compile(
    r"(?:(?:[-*•>]{1,3}|\d{1,4}[.)])[ \t]{1,4})?(?P<bold>\*\*|__|\*|_(?=[^_:]{1,100}:?_))?"
    r"(?P<label>(?>\([^()\n]{0,60}\)|[^:：\n]){1,120}?)"
    r"(?(bold)(?:(?P=bold) ?[:：]|[:：] ?(?P=bold))|(?:：|:(?![\d/\\:])))(?P<gap>\s|$)?"
)
_ADDRESSED = re.compile(r"From (.+?)(?: [Tt]o .+)?")
_WITHOUT_COLON = [
    re.compile(rf"{style}\s*(?=\S)")
    for style in (
        r"\[([^\[\]]{1,80})\]",
        r"<[ @+]?([^<>/]{1,40})> ",
        r"\(([^()]{1,80})\)",
        r"([^\t]{1,80})\t",
        r"(.{1,60}?) [-–—|>] ",
    )
]
_RUN_ON = re.compile(r"(?<=[.?!…]) +(?=([A-Z][\w'’-]{0,20}(?: [A-Z\d][\w'’-]{0,20}){0,2}): )")
_DATED = re.compile(r"\b20\d\d\b.{0,20}\d:\d\d")
_SENTENCE = re.compile(r"[.?!…][\"”]?$")


def split(lines: Sequence[str], generated: bool = False) -> Named:
    """Each line's speaker, if it names one, and the rest of it. The lines are judged together.

    Where a program `generated` the lines, it named the speaker on nearly all of them or on nearly none.
    """
    named = _at_colons(lines, generated)
    for style in _WITHOUT_COLON if _count(named) * 2 <= len(lines) else ():
        found = ((style.match(line), line) for line in lines)
        other: Named = [
            (match[1].strip(), line[match.end() :]) if match and stands_alone(match[1]) else (None, line)
            for match, line in found
        ]
        speakers = {speaker for speaker, _ in other if speaker}
        recurring = len(speakers) <= max(2, _count(other) * 2 // 3)
        if len(speakers) > 1 and recurring and _count(other) * 2 >= len(lines):
            return other
    return named


def unjoined(lines: list[str]) -> list[str]:
    """Breaks lines before each `Name:`, where pasting has run most turns together."""
    breaks = [[each for each in _RUN_ON.finditer(line) if look(each[1]) == Look.NAME] for line in lines]
    labels = [each[1] for found in breaks for each in found]
    known = {label for line in lines if (label := _labelled(line)[0])} if labels else set()
    if len(labels) <= len(lines) or not known.intersection(labels):
        return lines
    return [
        line[start:end].strip()
        for line, found in zip(lines, breaks, strict=True)
        for start, end in zip(
            [0, *(each.end() for each in found)], [*(e.end() for e in found), None], strict=True
        )
    ]


def is_name(label: str) -> bool:
    return look(label) >= Look.POSSIBLE


def stands_alone(line: str) -> bool:
    """Whether a name is all that the line holds. `Yes.` has a capital too."""
    return len(line) < 100 and ":" not in line and not line.endswith(tuple(".,?!…")) and is_name(line)


def is_heading(line: str) -> bool:
    """True for a line such as `Date: 3 May`."""
    label, _ = _labelled(line)
    return bool(label) and look(label.rpartition(" ")[2]) in (Look.HEADING, Look.FIELD)


def is_speech(line: str) -> bool:
    """Tells something said, above the first named turn, from a title or a list of people."""
    words = line.split()
    flowing = (len(words) > 11 or (len(words) > 3 and line[0].islower())) and line.count(",") * 4 < len(words)
    return bool((flowing and not _DATED.search(line)) or _SENTENCE.search(line)) and not is_heading(line)


def _count(named: Named) -> int:
    return sum(bool(speaker) for speaker, _ in named)


def _at_colons(lines: Sequence[str], generated: bool) -> Named:
    found = [_labelled(line) for line in lines]
    texts: dict[str, list[str]] = defaultdict(list)
    for label, text in found:
        if label:
            texts[label].append(text)
    if sum(len(said) for label, said in texts.items() if look(label) >= Look.FIELD) * 2 >= len(lines):
        speakers = {label for label, said in texts.items() if _speaks_among_many(label, said, generated)}
    else:
        marked = {label for (label, _), line in zip(found, lines, strict=True) if line.startswith(">>")}
        speakers = _few_speakers(texts, marked | {label for label, _ in found[:1]})
    return [pair if pair[0] in speakers else (None, line) for pair, line in zip(found, lines, strict=True)]


def _speaks_among_many(label: str, said: list[str], generated: bool) -> bool:
    """Display names can be anything, so where most lines have one, an odd label that recurs is one too."""
    match look(label):
        case Look.HEADING:
            return generated and len(said) > 2
        case Look.CLAUSE:
            words = label.split()
            return len(said) > 2 or (generated and sum(word[0].isupper() for word in words) * 2 > len(words))
        case Look.FIELD:  # as in "Owner: It leaks."
            return (
                len(said) > 2
                or generated
                or any(text[:1].isupper() and _SENTENCE.search(text) for text in said)
            )
    return True


def _few_speakers(texts: dict[str, list[str]], opening: set[str]) -> set[str]:
    """Where most lines have no label, one that comes once may be speech, as in "Paris: too dear"."""
    sure = {label for label, said in texts.items() if is_name(label) and (len(said) > 1 or label in opening)}
    least = min(map(look, sure), default=Look.NAME)
    return sure | {
        label
        for label, (text, *_) in texts.items()
        if look(label) >= least and (sure or not text[:1].islower()) and not (label + text).isupper()
    }


def _labelled(line: str) -> tuple[str, str]:
    match = _LABEL.match(line) if ":" in line or "：" in line else None
    if not match:
        return "", line
    label = " ".join(match["label"].split())
    if label.startswith("[") and label.find("]") == len(label) - 1:
        label = label[1:-1]
    elif (chat := _ADDRESSED.fullmatch(label)) and (" to " in label.lower() or match["label"].endswith(" ")):
        label = chat[1]  # Zoom's chat
    if match["gap"] is None and look(label) < Look.NAME:
        return "", line
    return label, line[match.end() :]
