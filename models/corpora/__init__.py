"""Finds labelled data under the given paths, and reads each file in its publisher's format."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args
from zipfile import BadZipFile

import msgspec

from hearout.models import bundle
from hearout.models.corpora import dda, maia, nxt, stc3
from hearout.models.corpora.dialogues import Chat, Meeting, Remark, Split
from hearout.models.errors import InputError

_PATTERNS = ("*.jsonl", "*.jsonl.gz", "*.json", "*.json.gz", "*deepdecision.txt", "ami_*.zip", "ICSI*.zip")
_STC3, _STC3_CHINESE = (re.compile(rf"(?:train|dev|test)\w*_{each}\.json(?!l)") for each in ("en", "cn"))


@dataclass
class Corpora:
    meetings: list[Meeting] = field(default_factory=list)
    chats: list[Chat] = field(default_factory=list)
    archives: list[Path] = field(default_factory=list)

    def remarks(self) -> list[Remark]:
        """Pre-training data. It leaves out the meetings that also have decision labels."""
        labelled = {meeting.id for meeting in self.meetings}
        try:
            return [each for path in self.archives for each in nxt.read(path) if each.meeting not in labelled]
        except (BadZipFile, KeyError) as error:
            raise InputError(f"An AMI or ICSI archive is incomplete ({error}). Download it again.") from error


def load(paths: Iterable[Path]) -> Corpora:
    corpora = Corpora()
    records: dict[str, dict[str, Any]] = {}
    for path in _files(paths):
        if path.suffix == ".zip":
            corpora.archives.append(path)
        elif path.suffix == ".txt":
            corpora.meetings.append(dda.read(path))
        else:
            for place, record in _records(path):
                if "turns" in record:
                    corpora.chats += _chats(record, place, path)
                else:
                    _gather(records, record, place, _split(path))
    corpora.meetings += [_meeting(record) for record in records.values() if _whole(record)]
    if not (corpora.meetings or corpora.chats):
        raise InputError("Found no labelled meetings or chats. docs/training.md shows the formats.")
    return corpora


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        found = {file for pattern in _PATTERNS for file in path.rglob(pattern)} if path.is_dir() else {path}
        found -= {file for file in found if (file.parent / bundle.ENCODER).exists()}  # a run's own output
        # The model is English, and STC-3's Chinese dialogues include the originals of its English ones.
        yield from sorted(file for file in found if not _STC3_CHINESE.match(file.name))


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    place = str(path)
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = data.decode(json.detect_encoding(data))
        if ".jsonl" not in path.suffixes:
            for number, record in enumerate(msgspec.json.decode(text, type=list[dict[str, Any]]), 1):
                yield f"{path}, record {number}", record
            return
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                place = f"{path}, line {number}"
                yield place, msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, OSError, EOFError) as error:
        raise InputError(f"{place}: {error}") from error


def _split(path: Path) -> Split:
    """The start of a file's name, or else its folder's name, says what it is for."""
    splits: tuple[Split, ...] = get_args(Split)
    named = [split for split in splits if path.name.startswith(split)]
    return (named or [split for split in splits if path.parent.name == split] or splits)[0]


def _chats(record: dict[str, Any], place: str, path: Path) -> list[Chat]:
    if "dialog" in record:
        return [chat] if (chat := maia.chat(record)) else []
    corpus = (
        "everyday" if record.get("written_by") == "model" else "stc3" if _STC3.match(path.name) else "own"
    )
    try:
        return [stc3.chat(msgspec.convert(record, stc3.Record), corpus, _split(path))]
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {error}") from error


def _gather(records: dict[str, dict[str, Any]], record: dict[str, Any], place: str, split: Split) -> None:
    """Labels may be kept apart from their transcript, in a record that names it under `labels_for`."""
    if "labels_for" in record:
        records.setdefault(record["labels_for"], {}).update(record, split=split, place=place)
    elif split == "unlabelled":
        kept = {name: value for name, value in record.items() if name in ("id", "source", "utterances")}
        records.setdefault(record.get("id", place), {}).update(kept)
    else:
        records[place] = {**record, "split": split, "place": place}


def _whole(record: dict[str, Any]) -> bool:
    """False for a transcript that no labels name, and for labels whose transcript was not given."""
    return "utterances" in record if "labels_for" in record else "place" in record


def _meeting(record: dict[str, Any]) -> Meeting:
    if record.get("written_by") == "model":
        record["corpus"] = "everyday"
    elif isinstance(record.get("source"), dict) and "repo" in record["source"]:
        record |= {"corpus": "open", "organisation": record["source"]["repo"]}
    try:
        meeting = msgspec.convert(record, Meeting)
    except msgspec.ValidationError as error:
        raise InputError(f"{record['place']}: {error}") from error
    if not meeting.utterances:
        raise InputError(f"{record['place']}: a meeting needs at least one utterance.")
    passages = [*(meeting.action_items or []), *(meeting.open_questions or [])]
    cited = [at for decision in meeting.decisions for at in decision.issue + decision.stated]
    for at in cited + [at for passage in passages for at in passage.utterances]:
        if not 0 <= at < len(meeting.utterances):
            raise InputError(f"{record['place']}: a label names utterance {at}, which does not exist.")
    return meeting
