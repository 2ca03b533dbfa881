"""`hearout replay`: plays recordings into a server or Kafka as if they were live."""

import math
from typing import TYPE_CHECKING, Annotated

from hearout.cli.destination import Destination, DestinationOptions
from hearout.cli.options import option
from hearout.cli.reading import FileOptions, Files, Paths
from hearout.cli.terminal import counted, progress, tell
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.stream.messages import Message


def replay(
    paths: Paths,
    speed: Annotated[float, option("--speed", "Times normal speed. 0 is flat out.", min=0)] = 1.0,
    copies: Annotated[int, option("--copies", "Play so many copies of each at once.", min=1, max=10_000)] = 1,
    *,
    reading: FileOptions,
    sending: DestinationOptions,
) -> None:
    """Play recordings in as if they were live, all at once."""
    from hearout.stream.transcripts.naming import renamed

    if not math.isfinite(speed):
        raise InputError("--speed must be a number. 0 is flat out.")
    files = Files(paths, reading)
    if recordings := [messages for _, found in files for messages in found]:
        with sending.destination() as destination:
            conversations = []
            for messages in recordings:
                for copy in range(1, copies + 1):
                    wanted = messages[0].conversation + (f"-copy{copy}" if copy > 1 else "")
                    id_ = destination.place(renamed(messages, wanted), chosen=bool(reading.conversation))
                    conversations.append(renamed(messages, id_))
            _play(conversations, speed, destination)
    files.finish()


def _play(conversations: list[list["Message"]], speed: float, destination: Destination) -> None:
    from hearout.cli.keyboard import keyboard, no_keys
    from hearout.cli.player import KEYS, Player
    from hearout.stream.messages import End
    from hearout.stream.transcripts.playback import schedule

    ids = [messages[0].conversation for messages in conversations]
    played = repr(ids[0]) if len(ids) == 1 else counted(len(ids), "conversation")
    timed = schedule(conversations)
    with keyboard() as wait, progress() as bar:
        tell(f"Playing {played}." if wait is no_keys else f"Playing {played}: {KEYS}.")
        player, task = Player(timed, speed), bar.add_task("", total=len(timed))
        player.play(
            destination.send,
            wait,
            lambda: bar.update(task, completed=player.sent, description=player.status()),
        )
    if player.stopped:
        begun = dict.fromkeys(message.conversation for _, message in timed[: player.sent])
        destination.send([End(conversation=id_) for id_ in begun])
    tell(f"Sent {counted(player.sent, 'message')}" + (f" of {len(timed):,}." if player.stopped else "."))
