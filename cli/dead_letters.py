"""`hearout dead-letters`: the records that the workers set aside."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.options import grouped, option
from hearout.cli.shape import KafkaOptions
from hearout.cli.terminal import counted, printable, tell
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.stream.kafka.dead_letters import Letter

dead_letters = typer.Typer(
    help="List the records that workers set aside, or resend them.", no_args_is_help=True
)

_SHOWN = 200
_BATCH = 200


@dead_letters.command("list")
@grouped
def list_(
    as_json: Annotated[bool, option("--json", "Print each in full, as a line of JSON.")] = False,
    *,
    cluster: KafkaOptions,
) -> None:
    """Show each waiting record, and why it was set aside."""
    from hearout.stream.kafka.dead_letters import waiting

    count = 0
    for letter in waiting(cluster.brokers()):
        count += 1
        time = datetime.fromtimestamp(letter.at, UTC).isoformat(timespec="seconds")
        value = letter.value.decode(errors="backslashreplace")
        if as_json:
            print(
                json.dumps(
                    {
                        "id": letter.id,
                        "time": time,
                        "source": letter.source,
                        "reason": letter.reason,
                        "value": value,
                    }
                )
            )
        else:
            print(f"{letter.id}  {time}  {printable(letter.source)}\n  {printable(letter.reason)}")
            print(f"  {printable(value[:_SHOWN])}{'…' * (len(value) > _SHOWN)}")
    if not as_json:
        print(f"{counted(count, 'dead letter')}.")


@dead_letters.command()
@grouped
def resend(
    ids: Annotated[list[str] | None, typer.Argument(help="As `list` shows them.", show_default=False)] = None,
    every: Annotated[bool, option("--all", "Resend all that are waiting.")] = False,
    *,
    cluster: KafkaOptions,
) -> None:
    """Put records back in the inbox, once what stopped them is fixed."""
    from hearout.stream.kafka import dead_letters as topic

    if bool(ids) == every:
        raise InputError("Give either the ids that `hearout dead-letters list` shows, or --all.")
    letters = topic.waiting(cluster.brokers())
    if wanted := set(ids or []):
        picked = [letter for letter in letters if letter.id in wanted]
        if unknown := wanted - {letter.id for letter in picked}:
            raise InputError(
                f"Nothing was sent: {min(unknown)} is not waiting. See `hearout dead-letters list`."
            )
        letters = iter(picked)
    sent, left = 0, list[str]()
    sendable = _sendable(letters, left)
    with cluster.producer() as producer:
        while batch := list(islice(sendable, _BATCH)):
            topic.resend(producer, batch)
            sent += len(batch)
    print(f"Resent {counted(sent, 'dead letter')}.")
    if left:
        raise InputError(
            f"{counted(len(left), 'dead letter')} can't be resent. "
            "Take the text from `hearout dead-letters list --json`, correct it, and send it as a new message."
        )


def _sendable(letters: Iterator["Letter"], left: list[str]) -> Iterator["Letter"]:
    for letter in letters:
        try:
            letter.message()
        except InputError as error:
            tell(f"{letter.id}: {error}")
            left.append(letter.id)
        else:
            yield letter
