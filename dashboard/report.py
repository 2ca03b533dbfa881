"""Chats' scores over a period, by team and agent."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from statistics import fmean
from typing import Literal

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from msgspec.structs import astuple

from hearout.dashboard.access import admit, team_filter
from hearout.dashboard.conversations import attachment
from hearout.dashboard.directory import EVERY
from hearout.dashboard.errors import Json
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of
from hearout.models.errors import InputError
from hearout.stream.conversation.state import Summary
from hearout.stream.exports.tables import to_csv
from hearout.stream.stores.base import Query

NOTICE = "Scores are a model's estimates from -2 to 2, not customers' ratings. Read each with its count."
_UNNAMED = "(unnamed)"

router = APIRouter()


class Row(Struct):
    """With no agent, it totals its team. A, E and S are means over the chats that have scores."""

    team: str | None
    agent: str | None
    chats: int
    A: float
    E: float
    S: float
    at_risk: int


class Report(Struct):
    notice: str
    rows: list[Row]


@router.get("/api/report", **described(Report))
async def report(
    request: Request,
    since: datetime | None = None,
    until: datetime | None = None,
    team: str | None = None,
    format: Literal["json", "csv"] = "json",
) -> Response:
    """Chats whose last message fell in the period, which is given in Unix seconds or ISO 8601."""
    site, team = site_of(request), team_filter(await admit(request, "view"), team)
    query = Query(team, "helpdesk", since=_seconds(since), until=_seconds(until), limit=EVERY)
    if query.since is not None and query.until is not None and query.since > query.until:
        raise InputError("`since` is later than `until`. Swap them.")
    risk = site.setup.settings.alert_risk
    rows = await site.reads.run(lambda: _rows(site.store.find(query).conversations, risk))
    if format == "json":
        return Json(Report(NOTICE, rows))
    header = ["team", "agent", "chats", "A (estimate)", "E (estimate)", "S (estimate)", "at_risk"]
    table = to_csv(header, [(row.team, row.agent or "(all agents)", *astuple(row)[2:]) for row in rows])
    return Response(table, media_type="text/csv", headers=attachment("report", "csv"))


def _seconds(moment: datetime | None) -> float | None:
    return None if moment is None else moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _rows(chats: Iterable[Summary], risk: float) -> list[Row]:
    groups: dict[tuple[str, str], list[Summary]] = defaultdict(list)
    for chat in chats:
        if chat.understood and chat.trend:
            for agent in ("", chat.agent or _UNNAMED):
                groups[chat.team or "", agent].append(chat)
    rows = []
    for (team, agent), group in sorted(groups.items()):
        a, e, s = (
            round(fmean(scores), 2) for scores in zip(*(chat.trend[-1] for chat in group), strict=True)
        )
        at_risk = sum((chat.risk or 0) >= risk for chat in group)
        rows.append(Row(team or None, agent or None, len(group), a, e, s, at_risk))
    return rows
