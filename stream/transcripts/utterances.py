"""Turns the cues of any format into utterances."""

import re
from collections.abc import Iterator, Sequence

from hearout.models.errors import InputError
from hearout.stream.messages import MAX_NAME, MAX_TEXT, Message, parse
from hearout.stream.transcripts import naming, roles
from hearout.stream.transcripts.cues import Cue, ReadOptions, Source, Transcript

_PIECE = re.compile(rf"(?! )(?:.{{1,{MAX_TEXT}}}(?= |$)|.{{{MAX_TEXT}}})")


def conversations(transcripts: Sequence[Transcript], source: Source) -> list[list[Message]]:
    spoken = [(each.id, cues) for each in transcripts if (cues := list(_tidied(each.cues)))]
    ids = naming.ids([id_ for id_, _ in spoken], source)
    return [_utterances(id_, cues, source.options) for id_, (_, cues) in zip(ids, spoken, strict=True)]


def _tidied(cues: list[Cue]) -> Iterator[Cue]:
    for cue in cues:
        text, speaker = " ".join(cue.text.split()), " ".join((cue.speaker or "").split())
        start = None if cue.start is None else max(cue.start, 0.0)
        end = None if cue.end is None or cue.end < (start or 0) else cue.end
        for piece in _PIECE.findall(text) if len(text) > MAX_TEXT else filter(None, [text]):
            yield Cue(piece, speaker or None, start, end, cue.id, cue.role)


def _utterances(conversation: str, cues: list[Cue], options: ReadOptions) -> list[Message]:
    latest, places = 0.0, []
    for cue in cues:  # one with no time stays behind the cue before it
        places.append(latest if cue.start is None else cue.start)
        latest = max(latest, places[-1])
    cues = [cues[at] for at in sorted(range(len(cues)), key=places.__getitem__)]
    # A repeated id would make one cue replace another.
    own_ids = len({cue.id for cue in cues if cue.id and len(cue.id) <= MAX_NAME}) == len(cues)
    said = []
    for number, (cue, role) in enumerate(zip(cues, roles.assign(cues, options), strict=True), 1):
        fields = {"id": cue.id if own_ids else f"_{number}", "speaker": cue.speaker, "text": cue.text}
        try:
            said.append(
                parse(
                    {"conversation": conversation, **fields, "start": cue.start, "end": cue.end, "role": role}
                )
            )
        except InputError as error:
            raise InputError(f"Utterance {number} ({cue.text[:40]!r}): {error}") from error
    return said
