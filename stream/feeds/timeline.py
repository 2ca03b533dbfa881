"""Turns readings into messages on one conversation's clock. It has no clock or store of its own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream import messages
from hearout.stream.feeds import reconnects, revisions
from hearout.stream.feeds.memory import DRAFTS, FINALS, Final, Memory, digest, newest
from hearout.stream.feeds.readings import UNIX_TIMES, Reading, Segment
from hearout.stream.messages import End, Message, Retract, Utterance


@dataclass
class Timeline:
    conversation: str
    memory: Memory
    said: Callable[[], Mapping[str, Utterance]]
    """The conversation so far, by id. It is read only to change a speaker or to move the start."""
    relayed: bool = False
    customer: str | None = None
    """The customer's speaker label or channel. Naming one makes the feed a helpdesk chat."""

    def follow(self, reading: Reading) -> list[Message]:
        """Brings `memory` up to date."""
        if reading.stream:
            reconnects.announce(self.memory, reading.stream)
        sent = [*self._backdate(reading), *self._drafts(reading)]
        for segment in reading.finals:
            sent += self._final(segment, reading.stamp)
        sent += self._relabel(reading.relabelled)
        return [*sent, *self._close(reading, spoke=bool(sent))]

    def _backdate(self, reading: Reading) -> Iterator[Message]:
        """Dates count from the first utterance. If that arrives late, those before it move along."""
        memory = self.memory
        memory.origin = memory.origin or reading.zero
        dates = [each.start for each in reading.finals if each.text.strip() and each.start]
        if not (first := min((date for date in dates if date >= UNIX_TIMES), default=None)):
            return
        if memory.origin is None:
            memory.origin = first - memory.latest
        elif (shift := memory.origin - first) > 0:
            memory.origin, memory.latest = first, memory.latest + shift
            # The last moves first, so that they are in order at every step.
            for line in sorted(self.said().values(), key=lambda line: line.start or 0)[::-1]:
                yield replace(line, start=_moved(line.start, shift), end=_moved(line.end, shift))

    def _drafts(self, reading: Reading) -> Iterator[Message]:
        """Drafts have ids of their own, so that taking one back can never remove finished speech."""
        memory, lanes = self.memory, {digest(lane): drafts for lane, drafts in reading.drafts.items()}
        done = {each.id for each in memory.finals if each.stream == memory.stream and self.relayed}
        shown = {
            _draft_id(each): (lane, each)
            for lane, drafts in lanes.items()
            for each in drafts
            if each.text.strip() and digest(each.id) not in done
        }
        finished = set(map(_draft_id, reading.finals))
        kept = {id_: lane for id_, lane in memory.drafts.items() if lane not in lanes and id_ not in finished}
        kept = newest(kept | {id_: lane for id_, (lane, _) in shown.items()}, DRAFTS)
        yield from (
            Retract(conversation=self.conversation, id=id_) for id_ in memory.drafts if id_ not in kept
        )
        memory.drafts = kept
        for id_, (_, draft) in shown.items():
            yield self._utterance(id_, draft, memory.stream, final=False)

    def _final(self, segment: Segment, stamp: str | None) -> Iterator[Message]:
        memory = self.memory
        stream = reconnects.stream_of(memory, segment) if self.relayed else ""
        final = Final(
            stream,
            digest(segment.id),
            digest(segment.lane),
            segment.start,
            segment.end,
            segment.edition,
            reconnects.fingerprint(segment),
            digest(stamp) if stamp else "",
        )
        versions = [each for each in memory.finals if (each.stream, each.id) == (stream, final.id)]
        if revisions.is_stale(final, versions):
            return
        final = replace(final, revision=revisions.revision(final, versions))
        stands = revisions.stands(final, versions, memory.finals)
        memory.finals = [*memory.finals, final][-FINALS:]
        if stands:
            return  # its stamp is kept all the same, or its redelivery could undo a later change
        if segment.text.strip():
            utterance = self._utterance(_id(stream, segment), segment, stream)
            memory.latest = max(memory.latest, utterance.start or 0, utterance.end or 0)
            yield replace(utterance, revision=final.revision or None)
        else:
            yield Retract(conversation=self.conversation, id=_id(stream, segment))

    def _relabel(self, segments: list[Segment]) -> Iterator[Message]:
        said, stream = self.said() if segments else {}, self.memory.stream
        for segment in segments:
            if line := said.get(id_ := _id(stream, segment)):
                relabelled = self._utterance(id_, Segment(id_, line.text, segment.speaker), stream)
                if (relabelled.speaker or None, relabelled.role) != (line.speaker or None, line.role):
                    self.memory.relabels += 1
                    yield replace(relabelled, start=line.start, end=line.end, revision=self.memory.relabels)
            elif segment.text.strip():
                yield self._utterance(id_, segment, stream)

    def _close(self, reading: Reading, spoke: bool) -> Iterator[Message]:
        """A message that arrives after the end, but has a serial number from before it, reopens nothing."""
        memory = self.memory
        memory.serial = max(memory.serial, reading.serial)
        if reading.closes is not None:
            memory.closed = max(memory.closed, reading.closes or memory.serial)
        if memory.closed >= memory.serial and (reading.closes is not None or (spoke and memory.closed)):
            yield End(conversation=self.conversation)

    def _utterance(self, id_: str, segment: Segment, stream: str, final: bool = True) -> Utterance:
        start, end = (self._time(at, stream) for at in (segment.start, segment.end))
        fields = {
            "conversation": self.conversation,
            "id": id_,
            "text": " ".join(segment.text.split()),
            "speaker": segment.speaker,
            "start": start,
            "end": end,
            "final": final,
            "role": segment.role or self._side(segment),
        }
        try:
            utterance = messages.parse(fields)
        except InputError as error:
            raise InputError(f"The message makes no valid utterance: {error}") from error
        assert isinstance(utterance, Utterance)
        return utterance

    def _side(self, segment: Segment) -> Role | None:
        if not self.customer:
            return None
        labels = ((segment.speaker or "").casefold(), segment.lane)
        return "customer" if self.customer.casefold() in labels else "helpdesk"

    def _time(self, at: float | None, stream: str) -> float | None:
        if at is None or at < UNIX_TIMES:
            return _moved(at, self.memory.streams.get(stream, 0.0))
        return max(round(at - (self.memory.origin or at), 3), 0.0)


def standing(sent: Iterable[Message]) -> dict[str, Utterance]:
    """The finished utterances that these messages leave, by id."""
    said: dict[str, Utterance] = {}
    for message in sent:
        if isinstance(message, Retract):
            said.pop(message.id, None)
        elif isinstance(message, Utterance) and message.final and message.id:
            said[message.id] = message
    return said


def _id(stream: str, segment: Segment) -> str:
    id_ = f"{stream}:{segment.id}" if stream else segment.id
    return id_ if 0 < len(id_) <= messages.MAX_NAME else digest(id_)


def _draft_id(segment: Segment) -> str:
    return f"~{digest(segment.id)}"


def _moved(at: float | None, by: float) -> float | None:
    return None if at is None else round(at + by, 3)
