"""The AMI and ICSI archives, in NXT XML: dialogue acts, and their links to each meeting's summary."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from hearout.models.corpora.dda import spoken
from hearout.models.corpora.dialogues import Decision, Line, Meeting, Passage, Remark

_NITE = "{http://nite.sourceforge.net/}"
_ACT_FILE = re.compile(r"(\w+)\.(\w+)\.dialog(?:-act|ue-acts)\.xml")
_CLITIC = re.compile(r" (?=[.,?!]|'\w|n't)")
_ASSESS = "ami_da_9"
_RUN_GAP = 8


def read(path: Path) -> Iterator[Remark]:
    """Yields the acts of every meeting that has summary links."""
    with ZipFile(path) as archive:
        members = {PurePosixPath(name).name: name for name in archive.namelist()}

        def parse(name: str) -> ElementTree.Element:
            return ElementTree.fromstring(archive.read(members[name]))

        cited: dict[str, dict[str, set[str]]] = {}
        for name in sorted(members):
            match = _ACT_FILE.fullmatch(name)
            if not match or f"{match[1]}.summlink.xml" not in members:
                continue
            meeting = match[1]
            if meeting not in cited:
                cited[meeting] = _citations(parse(f"{meeting}.summlink.xml"), parse(f"{meeting}.abssumm.xml"))
            words = list(parse(f"{meeting}.{match[2]}.words.xml"))
            places = {word.get(f"{_NITE}id"): place for place, word in enumerate(words)}
            for act in parse(name):
                span = [places[id_] for child in act.iter(f"{_NITE}child") for id_ in _targets(child)]
                said = words[span[0] : span[-1] + 1] if span else []
                if text := " ".join(word.text for word in said if word.tag == "w" and word.text):
                    sections = frozenset(cited[meeting][act.attrib[f"{_NITE}id"]])
                    line = Line(spoken(_CLITIC.sub("", text)), match[2], float(said[0].get("starttime") or 0))
                    yield Remark(meeting, line, _act_type(act), sections)


def meetings(remarks: list[Remark]) -> Iterator[Meeting]:
    """AMI's meetings, weakly labelled by what their summaries cite. ICSI's "decisions" are too loose."""
    for id_, group in groupby(remarks, lambda remark: remark.meeting):
        said = sorted(group, key=lambda remark: remark.line.start or 0)
        if said[0].act.startswith("ami_"):
            decisions = [Decision(run, agreement=_assent(said, run)) for run in _runs(said, "decisions")]
            actions = [Passage(run) for run in _runs(said, "actions")]
            yield Meeting(id_, [remark.line for remark in said], decisions, actions, corpus="ami")


def _runs(said: list[Remark], section: str) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in (at for at, remark in enumerate(said) if section in remark.sections):
        if not runs or at - runs[-1][-1] > _RUN_GAP:
            runs.append([])
        runs[-1].append(at)
    return runs


def _assent(said: list[Remark], run: list[int]) -> list[int]:
    """The assessments that others make right after a cited act."""
    replies = {(at, reply) for at in run for reply in range(at + 1, min(at + 4, len(said)))}
    others = {reply for at, reply in replies if said[reply].line.speaker != said[at].line.speaker}
    return sorted(reply for reply in others if said[reply].act == _ASSESS)


def _targets(pointer: ElementTree.Element) -> list[str]:
    return re.findall(r"id\(([^)]+)\)", pointer.attrib["href"])


def _citations(links: ElementTree.Element, summary: ElementTree.Element) -> dict[str, set[str]]:
    section_of = {sentence.get(f"{_NITE}id"): section.tag for section in summary for sentence in section}
    cited = defaultdict(set)
    for link in links:
        ends = {pointer.get("role"): _targets(pointer)[0] for pointer in link}
        if "extractive" in ends and ends.get("abstractive") in section_of:
            cited[ends["extractive"]].add(section_of[ends["abstractive"]])
    return cited


def _act_type(act: ElementTree.Element) -> str:
    """AMI points at a type. ICSI spells out a general tag and then finer ones, of which one is kept."""
    if (pointer := act.find(f"{_NITE}pointer")) is not None:
        return _targets(pointer)[0]
    return "^".join(re.split(r"[|.:]", act.get("type", ""))[0].split("^")[:2])
