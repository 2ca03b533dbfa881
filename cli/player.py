"""Sends each message when it is due, and lets the keyboard change the pace."""

import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import itemgetter

from hearout.cli.keyboard import Wait
from hearout.cli.terminal import clock
from hearout.stream.messages import Message

KEYS = "space pauses, + and - change speed, n skips a silence, q stops"
_STEP = 500
_FASTEST = 1024.0
_REFRESH = 0.5


class Player:
    """Its place in the recording follows the clock alone, so a slow send delays nothing after it."""

    def __init__(
        self,
        schedule: Sequence[tuple[float, Message]],
        speed: float,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """`schedule` is at normal speed. Speed 0 plays it flat out."""
        self.schedule, self.speed, self._now = schedule, speed, now
        self.sent = 0
        self.paused = self.stopped = False
        self._place, self._since = 0.0, now()

    def play(self, send: Callable[[list[Message]], None], wait: Wait, show: Callable[[], object]) -> None:
        while self.sent < len(self.schedule) and not self.stopped:
            if due := self._due():
                send(due)
                self.sent += len(due)
            show()
            self._press(wait(self._pause()))

    def status(self) -> str:
        pace = "paused" if self.paused else f"{self.speed:g}x" if self.speed else "flat out"
        return f"{clock(self._position())} of {clock(self.schedule[-1][0])}, {pace}"

    def _position(self) -> float:
        if not self.speed:
            return self.schedule[max(self.sent - 1, 0)][0]
        return self._place + (0 if self.paused else (self._now() - self._since) * self.speed)

    def _due(self) -> list[Message]:
        end = (
            bisect_right(self.schedule, self._position(), key=itemgetter(0))
            if self.speed
            else len(self.schedule)
        )
        return (
            []
            if self.paused
            else [message for _, message in self.schedule[self.sent : min(end, self.sent + _STEP)]]
        )

    def _pause(self) -> float:
        if self.paused:
            return _REFRESH
        if not self.speed or self.sent == len(self.schedule):
            return 0.0
        return min(max((self.schedule[self.sent][0] - self._position()) / self.speed, 0.0), _REFRESH)

    def _press(self, key: str) -> None:
        if key:
            self._place, self._since = self._position(), self._now()
        match key:
            case " ":
                self.paused = not self.paused
            case "+" | "=":
                self.speed *= 2 if self.speed < _FASTEST else 1
            case "-":
                self.speed = max(self.speed / 2, 1 / 16) if self.speed else _FASTEST
            case "n" if self.sent < len(self.schedule):
                self._place = max(self._place, self.schedule[self.sent][0])
            case "q":
                self.stopped = True
