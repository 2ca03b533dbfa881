"""The decision dialogue acts of Fernández et al. (2008): one tab-separated file for each AMI meeting."""

import re
from collections import defaultdict
from pathlib import Path

from hearout.models.corpora.dialogues import Decision, Line, Meeting

_CLASSES = {"i": "issue", "s": "resolution", "m": "resolution", "g": "agreement"}
_MARKER = re.compile(r"(?<!\S)-[a-z]+-(?!\S)")


def spoken(text: str) -> str:
    """AMI's text as a recogniser would give it: no `-laugh-`, and `LCD` for `L_C_D_`."""
    return " ".join(_MARKER.sub(" ", text).replace("_", "").split())


def read(path: Path) -> Meeting:
    lines: list[Line] = []
    acts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in path.read_text(encoding="utf-8").splitlines():
        _, speaker, start, text, classes, decision = row.split("\t")
        if said := spoken(text[1:-1]):
            for letter in set(classes) & _CLASSES.keys():
                acts[decision][_CLASSES[letter]].append(len(lines))
            lines.append(Line(said, speaker, float(start)))
    decisions = [Decision(act["resolution"], act["issue"], act["agreement"]) for act in acts.values()]
    stated = [decision for decision in decisions if decision.stated]
    # No bundle trains on these, so that they can show how it does on meetings unlike any that it knows.
    return Meeting(path.name.split("-")[0], lines, stated, corpus="dda", split="test")
