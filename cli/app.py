"""The entry point. Each command imports its heavy parts when it runs, so that `--help` is quick."""

import gc
import sys
from importlib import import_module

import typer

from hearout.cli.options import grouped
from hearout.models.errors import HearoutError

_COMMANDS = (
    "demo",
    "serve",
    "analyze",
    "replay",
    "follow",
    "worker",
    "token",
    "doctor",
    "dead_letters",
    "backup",
    "train",
    "evaluate",
    "reproduce",
)

app = typer.Typer(
    help="Flags decisions in meetings and forecasts helpdesk chat quality, live and on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in _COMMANDS:
    command = getattr(import_module(f"hearout.cli.{name}"), name)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name.replace("_", "-"))
    else:
        app.command()(grouped(command))


def main() -> None:
    gc.set_threshold(20_000, 20, 100)  # scores make many small lists and no cycles, so collecting seldom pays
    try:
        app()
    except HearoutError as error:
        sys.exit(f"hearout: {error}")
