"""Helpdesk dialogues in the shape of NTCIR-14 STC-3."""

from typing import Any

from msgspec import Struct

from hearout.models.labels import Role
from hearout.stream.transcripts.cues import Cue, Source, Transcript
from hearout.stream.transcripts.formats.shapes import Label, first, label, shaped


class _Turn(Struct):
    sender: Role
    utterances: list[str]


class _Dialogue(Struct):
    turns: list[_Turn]
    id: Label = None


def read(record: dict[str, Any], source: Source) -> list[Transcript] | None:
    if not {"sender", "utterances"} <= set(first(record, "turns")):
        return None
    dialogue = shaped(record, _Dialogue, "STC-3")
    cues = [Cue(text, turn.sender, role=turn.sender) for turn in dialogue.turns for text in turn.utterances]
    return [Transcript(cues, label(dialogue.id))]
