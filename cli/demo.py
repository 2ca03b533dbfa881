"""`hearout demo`: the dashboard, with a meeting and some chats playing into it."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from hearout.cli.feeds import FeedOptions
from hearout.cli.options import ModelOptions, RuleOptions, option
from hearout.cli.serve import ServerOptions, run
from hearout.cli.shape import ShapeOptions

if TYPE_CHECKING:
    from hearout.dashboard.server import Job
    from hearout.dashboard.site import Setup
    from hearout.stream.hub import Hub
    from hearout.stream.messages import Message

SAMPLES = Path(__file__).parent / "samples"
"""Model-written, and in none of the training data."""
_INTERIM_WORDS = 2


def demo(
    speed: Annotated[float, option("--speed", "Times the pace of speech. 0 is flat out.", min=0)] = 2.0,
    browser: Annotated[bool, option("--browser/--no-browser", "On a terminal, open the dashboard.")] = True,
    *,
    server: ServerOptions,
    model: ModelOptions,
    rules: RuleOptions,
) -> None:
    """Play a sample meeting and chats into the dashboard. Nothing is kept."""

    def jobs(setup: "Setup", link: str) -> list["Job"]:
        if browser and sys.stdout.isatty():
            import threading
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        return [lambda: _play(setup.hub, speed)]

    with TemporaryDirectory(prefix="hearout-demo-") as folder:
        run(server, ShapeOptions(data=Path(folder)), model, rules, FeedOptions(), jobs)


async def _play(hub: "Hub", speed: float) -> None:
    import asyncio
    from contextlib import suppress

    from hearout.models.errors import InputError

    began = time.monotonic()
    for due, message in sorted(_script(), key=lambda cue: cue[0]):
        await asyncio.sleep(began + due / speed - time.monotonic() if speed else 0)
        with suppress(InputError):  # the viewer has deleted this conversation
            await hub.send([message])


def _script() -> Iterator[tuple[float, "Message"]]:
    """The meeting is heard a few words at a time, as from a recogniser. The chats stay open, on the wall."""
    from msgspec.structs import replace

    from hearout.stream.messages import End, Utterance, decode

    for path in sorted(SAMPLES.glob("*.jsonl")):
        now, spoken = 0.0, False
        for message in map(decode, path.read_bytes().splitlines()):
            if isinstance(message, Utterance) and message.start is not None:
                now, spoken = message.end or message.start, message.end is not None
                words = message.text.split() if spoken else []
                for count in range(_INTERIM_WORDS, len(words), _INTERIM_WORDS):
                    heard = message.start + (now - message.start) * count / len(words)
                    yield heard, replace(message, text=" ".join(words[:count]), final=False)
            yield now, message
        if spoken:
            yield now, End(conversation=message.conversation)
