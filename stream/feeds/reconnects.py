"""Tells a recogniser's connections apart. Each restarts the clock and counters, so each is a new stream."""

from hearout.stream.feeds.memory import STREAMS, Final, Memory, digest, newest
from hearout.stream.feeds.readings import Segment

_LATE = 60.0
"""Seconds of audio by which a message may trail a later one and still belong to the same stream."""


def announce(memory: Memory, name: str) -> None:
    """Follows a message that names its stream."""
    _enter(memory, digest(name))
    memory.named = True


def stream_of(memory: Memory, segment: Segment) -> str:
    """The stream of a finished segment. Where none is named, a clock that has run back starts a new one."""
    if memory.named:
        return memory.stream
    mark = fingerprint(segment)
    if repeated := next((each for each in memory.finals if each.fingerprint == mark), None):
        return repeated.stream
    lane = [
        each for each in memory.finals if (each.stream, each.lane) == (memory.stream, digest(segment.lane))
    ]
    if not memory.stream or _restarted(segment, lane):
        # Naming a stream by its first words lets a second playing of it find the same ids and times.
        _enter(memory, mark)
        memory.finals = [each for each in memory.finals if each.stream != mark]
    return memory.stream


def fingerprint(segment: Segment) -> str:
    return digest(segment)


def _enter(memory: Memory, stream: str) -> None:
    memory.stream = stream
    if stream not in memory.streams:
        memory.streams = newest(memory.streams | {stream: memory.latest}, STREAMS)


def _restarted(segment: Segment, earlier: list[Final]) -> bool:
    id_, start, end = digest(segment.id), segment.start, segment.end
    if editions := [each.edition for each in earlier if each.id == id_]:
        return segment.edition is not None and segment.edition in editions
    if start is None or end is None:
        return False
    spans = [(each.start, each.end) for each in earlier if each.start is not None and each.end is not None]
    return any(
        began - end > _LATE or min(end, ended) - max(start, began) > min(end - start, ended - began) / 2
        for began, ended in spans
    )
