"""Health, readiness and metrics."""

import time

from fastapi import APIRouter, Request, Response

from hearout.dashboard import metrics
from hearout.dashboard.access import admit, identify
from hearout.dashboard.bodies import Readiness, Status
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.stream import telemetry

router = APIRouter()


@router.get("/livez", **described(dict[str, bool], public=True))
async def alive() -> Response:
    """Answers while the process runs, whatever the state of its dependencies."""
    return Json({"alive": True})


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", **described(Readiness, public=True))
async def ready(request: Request) -> Response:
    """200 when messages can be taken, and otherwise 503."""
    if (await site_of(request).hub.health()).problems:  # they name addresses, so they need a token
        raise Refused(503, "The server is not ready. GET /api/status says why.")
    return Json(Readiness(True))


@router.get("/api/status", **described(Status))
async def status(request: Request) -> Response:
    """Why the server is not ready, how far behind the engine is, and the server's clock."""
    await identify(request)
    setup = site_of(request).setup
    health = await setup.hub.health()
    return Json(
        Status(not health.problems, health.problems, health.lag, time.time(), setup.model, setup.shape)
    )


@router.get("/metrics", **described(["text/plain"]))
async def prometheus(request: Request) -> Response:
    """Prometheus metrics, for a token with no team."""
    if (await admit(request, "view")).team:
        raise Refused(403, "The metrics count every team's conversations. Use a token with no team.")
    site = site_of(request)
    await site.hub.health()  # sets the gauges of lag and readiness
    telemetry.VIEWERS.set(len(site.broadcast))
    metrics.OPEN.set(len(site.directory))
    body, media_type = telemetry.metrics()
    return Response(body, media_type=media_type)
