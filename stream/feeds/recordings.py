"""A recorded feed, one vendor message a line, as messages or as a transcript."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from hearout.stream.feeds import vendors
from hearout.stream.feeds.memory import Memory
from hearout.stream.feeds.timeline import Timeline
from hearout.stream.messages import Message, Retract, Utterance


class Recording:
    """Converts one vendor's messages in turn. `conversation` is for vendors that name none."""

    def __init__(self, vendor: str, conversation: str) -> None:
        self._vendor, self._conversation = vendor, conversation
        self._memories: dict[str, Memory] = defaultdict(Memory)
        self._aliases: dict[str, str] = {}
        self._said: dict[str, dict[str, Utterance]] = defaultdict(dict)
        self._seen: set[Utterance] = set()

    def convert(self, fields: Any) -> list[Message]:
        """Takes one decoded message."""
        reading = vendors.read(self._vendor, fields)
        name = reading.conversation or self._aliases.get(reading.alias or "", self._conversation)
        if reading.alias and reading.conversation:
            self._aliases[reading.alias] = name
        said, relayed = self._said[name], vendors.VENDORS[self._vendor].RELAYED
        sent = Timeline(name, self._memories[name], lambda: said, relayed).follow(reading)
        for message in sent:
            if isinstance(message, Retract):
                said.pop(message.id, None)
            elif isinstance(message, Utterance) and message.final and message not in self._seen:
                self._seen.add(message)  # as in the engine, a message seen twice changes nothing
                said[message.id or ""] = replace(message, revision=None)
        return sent

    def transcripts(self) -> list[list[Utterance]]:
        """What stands of each conversation, in time order."""
        return [_in_order(said.values()) for said in self._said.values() if said]


def _in_order(utterances: Iterable[Utterance]) -> list[Utterance]:
    """One with no time stays after the latest before it."""
    clock, timed = 0.0, []
    for utterance in utterances:
        clock = max(clock, utterance.start or 0)
        timed.append((clock if utterance.start is None else utterance.start, utterance))
    return [utterance for _, utterance in sorted(timed, key=lambda pair: pair[0])]
