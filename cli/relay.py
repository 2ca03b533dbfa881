"""Sends what `follow` reads, under ids that replace nothing by accident."""

import re
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from hearout.cli.destination import Destination
from hearout.cli.terminal import tell
from hearout.stream.messages import End, Message, Retract, Utterance
from hearout.stream.transcripts import ReadOptions
from hearout.stream.transcripts.growth import Growth

_NUMBERED = re.compile(r"_(\d{1,15})")


@dataclass
class _Route:
    id: str | None = None
    """Where the conversation goes. It is settled at the first final utterance."""
    shift: int = 0
    """Added to the numbers of utterances that have no id of their own."""
    highest: int = 0
    delay: float | None = 0.0
    """Added to their times. After `carry_on`, the next time shows whether the clock began again."""
    latest: float = 0.0
    opening: str | None = None
    """The text with which the file began."""

    def carry_on(self) -> None:
        """Puts what comes next after all that came before."""
        self.shift, self.delay = self.highest, None

    def shifted(self, message: Message) -> Message:
        number = _NUMBERED.fullmatch(message.id or "") if isinstance(message, Utterance | Retract) else None
        if number:
            self.highest = max(self.highest, shifted := int(number[1]) + self.shift)
            message = replace(message, id=f"_{shifted}")
        # One with an id of its own may be a correction, which keeps its time.
        if not (number and isinstance(message, Utterance) and message.start is not None):
            return message
        if self.delay is None:
            self.delay = self.latest if message.start < self.latest else 0.0
        self.latest = max(self.latest, message.start + self.delay)
        return replace(
            message, start=message.start + self.delay, end=message.end and message.end + self.delay
        )


class Relay:
    def __init__(self, name: str, options: ReadOptions, destination: Destination, appending: bool) -> None:
        """A pipe never repeats itself, so it is `appending`: it carries on from what is stored."""
        self._name, self._options, self._destination, self._appending = name, options, destination, appending
        self._routes: dict[str, _Route] = {}
        self._told: set[str] = set()
        self.failures = 0
        self.restart()

    @property
    def problem(self) -> str | None:
        return None if self._routes and not self._grown else self._growth.problem

    def restart(self) -> None:
        self._growth, self._grown = Growth(self._name, self._options, self._complain), False
        self._begun: set[str] = set()

    def add(self, data: bytes) -> None:
        self._grown = True
        self._send(self._growth.add(data))

    def flush(self) -> None:
        self._send(self._growth.add(b"", flush=True))
        if self.problem and self.problem not in self._told:
            self._told.add(self.problem)
            tell(f"{self._name}: {self.problem} Waiting for more.")

    def close(self) -> None:
        self._send(self._growth.close())
        self._destination.send([End(conversation=route.id) for route in self._routes.values() if route.id])

    def _complain(self, reason: str) -> None:
        self.failures += 1
        tell(reason)

    def _send(self, messages: list[Message]) -> None:
        routed: list[Message] = []
        for wanted, run in groupby(messages, key=attrgetter("conversation")):
            routed += self._routed(wanted, list(run))
        self._destination.send(routed)

    def _routed(self, wanted: str, messages: list[Message]) -> list[Message]:
        route = self._routes.get(wanted) or self._route(wanted)
        opening = next((each.text for each in messages if isinstance(each, Utterance) and each.final), None)
        if opening and wanted not in self._begun:
            self._begun.add(wanted)
            # A file that was saved again begins as it did. Any other has been rotated, and carries on.
            if route.opening and not opening.startswith(route.opening):
                route.carry_on()
            route.opening = opening
        messages = [route.shifted(each) for each in messages]
        if opening and not route.id:
            route.id = self._destination.place(messages, chosen=bool(self._options.conversation))
        if route.id and route.id not in self._told:
            self._told.add(route.id)
            tell(f"Streaming into {route.id!r}.")
        return [replace(each, conversation=route.id) for each in messages] if route.id else []

    def _route(self, wanted: str) -> _Route:
        stored = self._destination.stored(wanted)
        route = _Route(None if stored else wanted)
        if self._appending:
            numbers = (int(number[1]) for number in map(_NUMBERED.fullmatch, stored) if number)
            route.highest = max(numbers, default=0)
            route.latest = max((start or 0.0 for _, start in stored.values()), default=0.0)
            route.carry_on()
        return self._routes.setdefault(wanted, route)
