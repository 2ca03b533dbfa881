"""`hearout token`: makes, lists and revokes tokens, whether or not a server is running."""

import time
from contextlib import closing
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from hearout.cli.options import grouped, option
from hearout.cli.shape import ShapeOptions

token = typer.Typer(help="Make, list and revoke access tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="Who or what uses it.")]


class Role(StrEnum):
    send = "send"
    view = "view"
    edit = "edit"
    admin = "admin"


@token.command()
@grouped
def create(
    name: Name,
    role: Annotated[Role, option("--role", "What it may do.")] = Role.view,
    team: Annotated[
        str | None, option("--team", "The only team that it reaches.", show_default="all")
    ] = None,
    *,
    shape: ShapeOptions,
) -> None:
    """Make a token and print it. It is stored hashed, so it can't be shown again."""
    from hearout.dashboard import tokens

    with closing(shape.store()) as store:
        print(tokens.create(store, tokens.Grant(name, role.value, team)))


@token.command("list")
@grouped
def list_(*, shape: ShapeOptions) -> None:
    """Show each token's name, role and team."""
    from rich.console import Console
    from rich.table import Table

    from hearout.dashboard import tokens

    table = Table("name", "role", "team", "created", box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    with closing(shape.store()) as store:
        for name, each in sorted(tokens.named(store).items()):
            created = datetime.fromtimestamp(each.created).isoformat(" ", "minutes")
            table.add_row(name, each.grant.role, each.grant.team or "(all)", created)
    shown = table if table.rows else "There are no tokens here. `hearout token create NAME` makes one."
    Console(markup=False, emoji=False, highlight=False).print(shown)


@token.command()
@grouped
def revoke(name: Name, *, shape: ShapeOptions) -> None:
    """End a token, with its sockets and the sign-ins made with it."""
    from hearout.dashboard import tokens

    with closing(shape.store()) as store:
        tokens.revoke(store, name)
    time.sleep(2 * tokens.POLL_SECONDS)  # so that running servers have noticed when this returns
    print(f"Revoked {name}.")
