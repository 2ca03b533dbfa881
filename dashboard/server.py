"""Runs the site on uvicorn, beside its background work, until a signal stops it."""

import asyncio
import errno
import gc
import logging
import socket
import sys
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

import filelock
import uvicorn

from hearout.dashboard.app import create_app
from hearout.dashboard.limits import MAX_BODY
from hearout.dashboard.site import Setup, Site
from hearout.models.errors import InputError
from hearout.stream.housekeeping import Housekeeper

Job = Callable[[], Coroutine[Any, Any, None]]

_DRAIN_SECONDS = 8
"""Docker kills a container 10 seconds after SIGTERM."""

_log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn's own raises the signal again, which would end the process before the hub has stopped."""
        self.force_exit, self.should_exit = self.should_exit, True


def listen(host: str, port: int) -> socket.socket:
    """Comes before any other work, so that a port in use is told at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = "the port is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(
            f"Can't listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def claim(folder: Path) -> AbstractContextManager[object]:
    """An embedded server hears only of its own commits, so a second one's viewers would miss speech."""
    try:
        return filelock.FileLock(folder / "server.lock", mode=0o600).acquire(blocking=False)
    except filelock.Timeout as error:
        raise InputError(f"Another server is using {folder}. Stop it, or choose another --data.") from error


def run(
    setup: Setup, listener: socket.socket, jobs: Sequence[Job], certificate: Path | None, key: Path | None
) -> None:
    """The jobs begin once the hub has started, and are cancelled after the last request is answered."""
    site = Site(setup)
    app = create_app(site)
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        log_level="warning",  # below this it logs websockets' addresses, which may hold a token
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws_max_size=MAX_BODY,
        ws_per_message_deflate=False,  # it would compress each event again for each viewer
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    try:
        config.load()
    except OSError as error:
        raise InputError(
            f"Can't use the certificate: {error}. Give --tls-cert and --tls-key as PEM."
        ) from error
    _allow_files(2 * setup.limits.max_sockets + 1024)
    gc.freeze()  # or each full collection, which stops every thread, walks all the libraries' objects
    sys.setswitchinterval(0.001)  # the loop waits this long for a busy thread after each system call
    with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(_serve(site, _Server(config), listener, [app.state.courier.run, *jobs]))


async def _serve(site: Site, server: _Server, listener: socket.socket, jobs: Sequence[Job]) -> None:
    setup = site.setup
    housekeeper = Housekeeper(site.hub, site.directory.open, setup.settings, setup.retention_days)
    async with site.hub.running(site.hear), asyncio.TaskGroup() as group:
        own = (site.keyring.run, site.directory.run, housekeeper.run)
        tasks = [group.create_task(job()) for job in (*own, *jobs)]
        _log.info("Serving.", extra={"shape": setup.shape, "model": setup.model})
        await server.serve([listener])
        for task in tasks:
            task.cancel()
    _log.info("Stopped.")


def _allow_files(wanted: int) -> None:
    """The usual soft limit, 1,024 or less, would refuse viewers long before --max-sockets."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
