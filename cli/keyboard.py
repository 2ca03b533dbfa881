"""Single key presses, without Enter."""

import os
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Wait = Callable[[float], str]
"""Waits up to so many seconds for a key. Gives an empty string if none came."""


def no_keys(seconds: float) -> str:
    time.sleep(seconds)
    return ""


@contextmanager
def keyboard() -> Iterator[Wait]:
    """Gives `no_keys` where there is no terminal, or the command runs in the background."""
    if sys.platform == "win32" or not _in_foreground():
        yield no_keys
        return

    import termios
    import tty

    def wait(seconds: float) -> str:
        ready, _, _ = select.select([sys.stdin], [], [], seconds)
        key = os.read(sys.stdin.fileno(), 1).decode(errors="replace") if ready else ""
        return no_keys(seconds) if ready and not key else key

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        yield wait
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False
