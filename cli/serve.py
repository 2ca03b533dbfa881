"""`hearout serve`: the dashboard and the API."""

import functools
import logging
import socket
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from hearout.cli.feeds import FeedOptions
from hearout.cli.options import ModelOptions, RuleOptions, option
from hearout.cli.shape import ShapeOptions
from hearout.cli.webhooks import WebhookOptions
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.dashboard.server import Job
    from hearout.dashboard.site import Setup

_limit = functools.partial(option, rich_help_panel="Limits", min=1)
_file = functools.partial(option, exists=True, dir_okay=False)


@dataclass(frozen=True, repr=False)
class ServerOptions:
    host: Annotated[str, option("--host", "The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, option("--port", "The port. With 0, a free one.", min=0, max=65535)] = 8000
    allowed_host: Annotated[
        list[str] | None, option("--allowed-host", "A name, beside localhost, that reaches it. Repeatable.")
    ] = None
    token: Annotated[
        str | None,
        option("--token", "An administrator's token. Prefer the variable.", show_default="one is made"),
    ] = None
    tls_cert: Annotated[Path | None, _file("--tls-cert", "Serve HTTPS with this certificate (PEM).")] = None
    tls_key: Annotated[Path | None, _file("--tls-key", "The certificate's key (PEM).")] = None
    retention_days: Annotated[
        float | None,
        option(
            "--retention-days", "Delete conversations silent for this long.", show_default="keep for ever"
        ),
    ] = None
    max_open: Annotated[int, _limit("--max-open", "Conversations that have not ended.")] = 100_000
    max_sockets: Annotated[int, _limit("--max-sockets", "Open websockets.")] = 10_000
    max_rate: Annotated[int, _limit("--max-rate", "Requests and messages a second, for each token.")] = 20_000

    def __post_init__(self) -> None:
        if self.retention_days is not None and not 0 < self.retention_days < float("inf"):
            raise InputError("--retention-days must be above 0. Leave it out to keep conversations for ever.")
        if self.tls_key and not self.tls_cert:
            raise InputError("--tls-key needs --tls-cert.")
        if self.token and not (
            self.token.isascii() and self.token.isprintable() and self.token.strip() == self.token
        ):
            raise InputError(
                "HEAROUT_TOKEN goes in a header, so it must be plain ASCII with no space at its ends."
            )


def serve(
    *,
    server: ServerOptions,
    shape: ShapeOptions,
    model: ModelOptions,
    rules: RuleOptions,
    feeds: FeedOptions,
    webhooks: WebhookOptions,
) -> None:
    """Serve the dashboard and the API."""

    def jobs(setup: "Setup", link: str) -> list["Job"]:
        dispatcher = webhooks.dispatcher(setup.hub.store)
        return [dispatcher.run] if dispatcher else []

    run(server, shape, model, rules, feeds, jobs)


def run(
    options: ServerOptions,
    shape: ShapeOptions,
    model: ModelOptions,
    rules: RuleOptions,
    feeds: FeedOptions,
    jobs: Callable[["Setup", str], list["Job"]],
) -> None:
    """Serves until a signal comes. `jobs` is given the link, and names the work to run beside the server."""
    from hearout.dashboard import server, tokens
    from hearout.dashboard.limits import Limits
    from hearout.dashboard.site import Setup
    from hearout.models import bundle
    from hearout.stream.telemetry import start_logging

    start_logging()
    predictor, settings = functools.cache(model.predictor), rules.settings()
    with server.listen(options.host, options.port) as listener:
        version = bundle.read_manifest(model.model or bundle.DEFAULT).version
        hub = shape.hub(predictor, settings)
        with closing(hub.store), nullcontext() if shape.kafka else server.claim(shape.folder()):
            setup = Setup(
                hub=hub,
                shape="cluster" if shape.kafka else "embedded",
                model=version,
                predictor=predictor,
                settings=settings,
                limits=Limits(options.max_open, options.max_sockets, options.max_rate),
                hosts=[
                    options.host,
                    *(name for each in options.allowed_host or [] for name in each.split(",")),
                ],
                administrator=options.token,
                retention_days=options.retention_days,
                feed_secrets=feeds.secrets(),
            )
            link = _address(options, listener)
            if not options.token:
                link += f"#token={tokens.renew_link(hub.store)}"

            async def announce() -> None:
                how = "and sign in with HEAROUT_TOKEN" if options.token else "to sign in as an administrator"
                print(f"Open {link} {how}. Ctrl+C stops the server.", flush=True)

            server.run(setup, listener, [announce, *jobs(setup, link)], options.tls_cert, options.tls_key)


def _address(options: ServerOptions, listener: socket.socket) -> str:
    from ipaddress import ip_address

    bound, port = listener.getsockname()[:2]
    if not ip_address(bound).is_loopback and not options.tls_cert:
        logging.getLogger(__name__).warning(
            "Tokens travel in clear text. Use --tls-cert, or a proxy with TLS."
        )
    host = "localhost" if ip_address(bound).is_unspecified else options.host
    return f"{'https' if options.tls_cert else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"
