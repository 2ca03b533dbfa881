"""`hearout follow`: streams a growing file or standard input into a server or Kafka."""

import os
import signal
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.destination import DestinationOptions
from hearout.cli.options import option
from hearout.cli.reading import STANDARD_INPUT, FileOptions
from hearout.cli.terminal import tell
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.cli.relay import Relay
    from hearout.cli.tailing import FileTail, PipeTail

_POLL = 0.05
_QUIET = 1.0
"""Seconds after which a last line that has no line ending is taken as it stands."""


def follow(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="A growing file, or - for standard input.", dir_okay=False)
    ] = STANDARD_INPUT,
    idle: Annotated[
        float | None, option("--idle", "Stop once nothing has come for so many seconds.", min=0)
    ] = None,
    *,
    reading: FileOptions,
    sending: DestinationOptions,
) -> None:
    """Stream captions or a recogniser's output in as they are written. Ctrl-C ends the conversation."""
    from hearout.cli.relay import Relay
    from hearout.cli.tailing import FileTail, PipeTail

    piped = path == STANDARD_INPUT or path.is_fifo()
    name = time.strftime("live-%Y%m%d-%H%M%S") if path == STANDARD_INPUT else str(path)
    if not piped and not path.exists():
        tell(f"Waiting for {path} to appear.")
    with sending.destination() as destination:
        relay = Relay(name, reading.read_options(), destination, appending=piped)
        tail = (
            PipeTail(0 if path == STANDARD_INPUT else os.open(path, os.O_RDONLY)) if piped else FileTail(path)
        )
        _follow(tail, relay, idle)
        relay.close()
    if problem := relay.problem:
        raise InputError(f"{name}: {problem}")
    if relay.failures:
        raise typer.Exit(1)


def _follow(tail: "FileTail | PipeTail", relay: "Relay", idle: float | None) -> None:
    from hearout.cli.tailing import Replaced

    stopping = threading.Event()

    def stop(number: int, _frame: object) -> None:
        stopping.set()
        signal.signal(number, signal.SIG_DFL)  # a second one doesn't wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    heard, flushed = time.monotonic(), True
    while not tail.finished:
        last, began, work = stopping.is_set(), time.monotonic(), time.thread_time()
        try:
            data = tail.read()
        except Replaced:
            relay.restart()
            continue
        if data:
            relay.add(data)
            heard, flushed = time.monotonic(), False
        elif idle is not None and began - heard >= idle:
            return
        elif not flushed and began - heard >= _QUIET:
            relay.flush()
            flushed = True
        if last or tail.finished:
            return
        # A long file takes longer to read again, so it is read less often.
        time.sleep(min(max(_POLL, 4 * (time.thread_time() - work)), 2.0))
