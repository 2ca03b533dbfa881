"""The parts of a running server that its routes share."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from starlette.requests import HTTPConnection

from hearout.dashboard.broadcast import Broadcast
from hearout.dashboard.directory import Directory
from hearout.dashboard.keyring import Keyring
from hearout.dashboard.lanes import Lane
from hearout.dashboard.limits import MAX_EXPLANATIONS, MAX_READS, MAX_UPLOADS, Allowance, Limits
from hearout.models.predictor import Predictor
from hearout.stream.conversation.settings import Settings
from hearout.stream.feeds.intake import Intake
from hearout.stream.feeds.signatures import Secret
from hearout.stream.hub import Hub, Notice


@dataclass(frozen=True)
class Setup:
    """What the command line chose."""

    hub: Hub
    shape: str
    model: str
    predictor: Callable[[], Predictor]
    """In the cluster shape only "Why?" needs the model, so it is loaded when first asked for."""
    settings: Settings
    limits: Limits
    hosts: list[str]
    administrator: str | None
    retention_days: float | None
    feed_secrets: list[Secret]


class Site:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.hub, self.store = setup, setup.hub, setup.hub.store
        self.keyring = Keyring(self.store, setup.administrator)
        self.directory = Directory(self.store)
        self.intake = Intake(self.store)
        self.broadcast = Broadcast()
        self.allowances: dict[str, Allowance] = defaultdict(lambda: Allowance(setup.limits.max_rate))
        self.uploads = asyncio.Semaphore(MAX_UPLOADS)
        self.reads = Lane("reads", 4, MAX_READS)
        self.catch_ups = Lane("viewers", 2, setup.limits.max_sockets)
        self.explanations = Lane("explanations", 1, MAX_EXPLANATIONS)
        self.files = Lane("files", 2, MAX_UPLOADS)

    def hear(self, notice: Notice | None) -> None:
        self.directory.hear(notice)
        self.broadcast.hear(notice)


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site
