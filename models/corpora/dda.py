"""The decision dialogue acts of Fernández et al. (2008): one tab-separated file for each AMI meeting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hearout.models.corpora.dialogues import Decision, Line, Meeting
from hearout.models.errors import InputError

_CLASSES = {"i": "issue", "s": "resolution", "m": "resolution", "g": "agreement"}
_MARKER = re.compile(r"(?<!\S)-[a-z]+-(?!\S)")


def spoken(text: str) -> str:
    """AMI's text as a recogniser would give it: no `-laugh-`, and `LCD` for `L_C_D_`."""
    return " ".join(_MARKER.sub(" ", text).replace("_", "").split())


def read(path: Path) -> Meeting:
    lines: list[Line] = []
    acts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for speaker, start, text, classes, decision in _rows(path):
        if said := spoken(text.removeprefix("[").removesuffix("]")):
            for letter in set(classes) & _CLASSES.keys():
                acts[decision][_CLASSES[letter]].append(len(lines))
            lines.append(Line(said, speaker, start))
    if not lines:
        raise InputError(f"{path} holds no utterances. Download it again.")
    decisions = [Decision(act["resolution"], act["issue"], act["agreement"]) for act in acts.values()]
    stated = [decision for decision in decisions if decision.stated]
    # No bundle trains on these, so that they can show how it does on meetings unlike any that it knows.
    return Meeting(path.name.split("-")[0], lines, stated, corpus="dda", split="test")


def _rows(path: Path) -> Iterator[tuple[str, float, str, str, str]]:
    for number, row in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if row.strip():
                _, speaker, start, text, classes, decision = row.decode().split("\t")
                yield speaker, float(start), text, classes, decision
        except ValueError as error:
            raise InputError(
                f"{path}, line {number}: expected six tab-separated fields, the third a time ({error})."
            ) from error
