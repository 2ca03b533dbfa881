"""`hearout backup`: saves a store to a file, and restores one, in either shape."""

import os
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.options import grouped
from hearout.cli.shape import ShapeOptions
from hearout.cli.terminal import counted
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.stream.backups.archive import Header
    from hearout.stream.stores.base import Store

backup = typer.Typer(help="Save conversations and tokens to a file, or restore them.", no_args_is_help=True)


@backup.command()
@grouped
def create(file: Annotated[Path, typer.Argument(help="A new file.")], *, shape: ShapeOptions) -> None:
    """Write a backup. Servers and workers may go on running."""
    from hearout.stream.backups import copying, inbox
    from hearout.stream.stores.sqlite import FILE

    place = None
    if shape.kafka or shape.redis:
        with closing(shape.redis_store()) as redis:
            place = inbox.place(shape.brokers(), redis)  # first, so that the copy holds all that came before
    elif not os.access(shape.folder() / FILE, os.R_OK):
        raise InputError(f"There is no store in {shape.folder()} that you can read. Check --data.")
    with closing(shape.store()) as store:
        copying.save(store, file, place)
        print(f"Saved {_held(store)} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@backup.command()
@grouped
def restore(
    file: Annotated[Path, typer.Argument(help="A backup of either shape.")], *, shape: ShapeOptions
) -> None:
    """Fill an empty store from a backup. Stop its servers and workers first."""
    from hearout.dashboard.server import claim
    from hearout.stream.backups import archive, inbox

    header = archive.checked(file)
    if not (shape.kafka or shape.redis):
        with closing(shape.store()) as store, claim(shape.folder()):
            _restore(store, file, header)
        return
    inbox.require_no_workers(shape.brokers())
    with closing(shape.redis_store()) as redis:
        _restore(redis, file, header)
        replay = inbox.resume(shape.brokers(), redis, header.inbox) if header.inbox else None
    if not replay:
        print("The backup was not made from this inbox, so the workers will read all that it holds.")
        return
    print(f"The workers will replay {counted(replay.kept, 'later message')}.")
    if replay.dropped:
        print(f"Kafka no longer has {counted(replay.dropped, 'other')}, sent soon after the backup.")


def _restore(store: "Store", file: Path, header: "Header") -> None:
    from hearout.stream.backups import copying

    copying.restore(store, file, header)
    made = datetime.fromtimestamp(header.made, UTC).isoformat(timespec="seconds")
    print(f"Restored {_held(store)}, as of {made}.")


def _held(store: "Store") -> str:
    from hearout.stream.stores.base import Query

    return counted(store.find(Query(limit=1)).total, "conversation")
