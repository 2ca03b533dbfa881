"""Puts the routes, the pages and the guards together."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from hearout.dashboard import (
    conversations,
    corrections,
    edits,
    feeds,
    inbox,
    live,
    monitoring,
    report,
    schemas,
    session,
    uploads,
)
from hearout.dashboard.courier import Courier
from hearout.dashboard.errors import EXPECTED, refused
from hearout.dashboard.guard import Guard
from hearout.dashboard.limits import Backpressure
from hearout.dashboard.site import Site
from hearout.dashboard.sockets import Sockets

_STATIC = Path(__file__).parent / "static"
_ROUTES = inbox, live, feeds, conversations, edits, uploads, corrections, report, session, monitoring, schemas


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="hearout",
        version=version("hearout"),
        docs_url=None,  # these pages load scripts from outside
        redoc_url=None,
        redirect_slashes=False,
        middleware=[Middleware(Guard, site.setup.hosts), Middleware(Sockets, site), Middleware(Backpressure)],
        exception_handlers=dict.fromkeys(EXPECTED, _explain),
    )
    app.state.site, app.state.courier = site, Courier(site)
    for module in _ROUTES:
        app.include_router(module.router)
    app.add_api_route("/", _page, methods=["GET", "HEAD"], include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_STATIC, check_dir=False))
    app.openapi = cache(lambda: schemas.openapi(app))  # type: ignore[method-assign]
    return app


async def _page() -> Response:
    return FileResponse(_STATIC / "index.html")


async def _explain(connection: HTTPConnection, error: Exception) -> Response:
    if connection.scope["type"] == "websocket":
        raise refused(error)  # for `Sockets` to close it
    return refused(error).response()
