"""The parts of a running server that its routes share."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from starlette.requests import HTTPConnection

from hearout.dashboard.broadcast import Broadcast
from hearout.dashboard.directory import Directory
from hearout.dashboard.keyring import Keyring
from hearout.dashboard.limits import MAX_UPLOADS, Allowance, Limits
from hearout.models.predictor import Predictor
from hearout.stream.conversation.settings import Settings
from hearout.stream.feeds.signatures import Secret
from hearout.stream.hub import Hub, Notice

T = TypeVar("T")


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
        self.broadcast = Broadcast()
        self.allowances: dict[str, Allowance] = defaultdict(lambda: Allowance(setup.limits.max_rate))
        self.uploads = asyncio.Semaphore(MAX_UPLOADS)
        self._heavy = ThreadPoolExecutor(2, "heavy")

    def hear(self, notice: Notice | None) -> None:
        self.directory.hear(notice)
        self.broadcast.hear(notice)

    async def aside(self, work: Callable[[], T]) -> T:
        """Runs long work on threads of its own, where it holds up neither the loop nor short store reads."""
        return await asyncio.get_running_loop().run_in_executor(self._heavy, work)


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site
