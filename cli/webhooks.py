"""Where outbound webhooks go. Nothing but these options names an address."""

import functools
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from hearout.cli.options import option

if TYPE_CHECKING:
    from hearout.stream.stores.base import Store
    from hearout.stream.webhooks.dispatcher import Dispatcher

_option = functools.partial(option, rich_help_panel="Outbound webhooks (each option is repeatable)")


class Topic(StrEnum):
    decision = "decision"
    alert = "alert"
    conversation = "conversation"


@dataclass(frozen=True)
class WebhookOptions:
    webhook: Annotated[
        list[str] | None, _option("--webhook", "Post signed JSON to this address.", metavar="[TEAM=]URL")
    ] = field(default=None, repr=False)
    slack_webhook: Annotated[
        list[str] | None, _option("--slack-webhook", "Post Slack messages to this one.", metavar="[TEAM=]URL")
    ] = field(default=None, repr=False)
    webhook_secret: Annotated[
        list[str] | None, _option("--webhook-secret", "Sign with this secret.", metavar="whsec_BASE64")
    ] = field(default=None, repr=False)
    webhook_topic: Annotated[
        list[Topic] | None, _option("--webhook-topic", "Post only this. All are posted by default.")
    ] = None

    def dispatcher(self, store: "Store") -> "Dispatcher | None":
        if not (self.webhook or self.slack_webhook):
            return None
        from hearout.stream.webhooks.dispatcher import Dispatcher
        from hearout.stream.webhooks.receivers import receiver

        secrets = self.webhook_secret or []
        receivers = [receiver(setting, secrets) for setting in self.webhook or []]
        receivers += [receiver(setting, secrets, slack=True) for setting in self.slack_webhook or []]
        return Dispatcher(store, receivers, self.webhook_topic or list(Topic))
