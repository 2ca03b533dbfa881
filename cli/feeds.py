"""The secrets of the vendors that sign their webhooks."""

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from hearout.cli.options import option

if TYPE_CHECKING:
    from hearout.stream.feeds.signatures import Secret

_option = functools.partial(option, rich_help_panel="Feeds", metavar="[TEAM:]SECRET")


@dataclass(frozen=True)
class FeedOptions:
    chatwoot_secret: Annotated[
        list[str] | None, _option("--chatwoot-secret", "Admits Chatwoot webhooks signed with it. Repeatable.")
    ] = field(default=None, repr=False)
    attendee_secret: Annotated[
        list[str] | None, _option("--attendee-secret", "Admits Attendee webhooks signed with it. Repeatable.")
    ] = field(default=None, repr=False)

    def secrets(self) -> list["Secret"]:
        from hearout.stream.feeds.signatures import secret

        given = {"chatwoot": self.chatwoot_secret, "attendee": self.attendee_secret}
        return [secret(vendor, setting) for vendor, settings in given.items() for setting in settings or []]
