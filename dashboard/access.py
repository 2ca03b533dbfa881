"""Who a request is from, and what that token may reach."""

from base64 import b64decode
from contextlib import suppress

from starlette.requests import HTTPConnection

from hearout.dashboard import tokens
from hearout.dashboard.errors import Refused
from hearout.dashboard.keyring import Credential
from hearout.dashboard.site import site_of
from hearout.dashboard.tokens import Grant, Role
from hearout.stream.conversation.state import Summary

__all__ = ["Grant", "admit", "cookie_name", "identify", "reach", "require", "team_filter"]

_HOLDERS: dict[Role, tuple[Role, ...]] = {
    "send": ("send", "edit", "admin"),
    "view": ("view", "edit", "admin"),
    "edit": ("edit", "admin"),
    "admin": ("admin",),
}


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between ports, so two servers on one machine need two names."""
    port = connection.headers.get("host", "").rpartition(":")[2]
    return f"hearout_{port}" if port.isdecimal() else "hearout"


async def identify(connection: HTTPConnection) -> Grant:
    """The grant of the bearer token, the token in the address or the cookie, whatever its role."""
    site, (credential, addressed) = site_of(connection), _credential(connection)
    token = await site.keyring.find(credential)
    if not token:
        raise Refused(401, "This token or sign-in is unknown or was revoked. Use another token.")
    grant = token.grant
    # The guard's log names the token, and its sockets are closed by credential.
    connection.scope.update(token=grant.name, credential=credential)
    if addressed and grant.role != "send":
        raise Refused(403, "Addresses end up in logs, so only a token with the role send may go in one.")
    allowance = site.allowances[grant.name]
    if debt := allowance.debt():
        cause = f"This token is over {site.setup.limits.max_rate:,} messages a second."
        raise Refused(429, f"{cause} Slow down, or ask the operator to raise --max-rate.", debt)
    allowance.spend(1)
    return grant


async def admit(connection: HTTPConnection, role: Role) -> Grant:
    grant = await identify(connection)
    require(grant, role)
    return grant


def require(grant: Grant, role: Role) -> None:
    if grant.role not in _HOLDERS[role]:
        raise Refused(403, f"This token's role is {grant.role}. Use one with {' or '.join(_HOLDERS[role])}.")


async def reach(connection: HTTPConnection, grant: Grant, conversation: str) -> Summary:
    """Another team's conversation answers just as one that does not exist."""
    summary = (await site_of(connection).directory.summaries([conversation])).get(conversation)
    if not summary or summary.deleted or not grant.reaches(summary.team):
        raise Refused(404, f"There is no conversation {conversation!r}.")
    return summary


def team_filter(grant: Grant, asked: str | None) -> str | None:
    if asked is not None and not grant.reaches(asked):
        raise Refused(403, f"This token is for team {grant.team!r}. Leave `team` out, or use another token.")
    return grant.team or asked


def _credential(connection: HTTPConnection) -> tuple[Credential, bool]:
    """Also says whether it came from an address. Some webhook senders can give nothing else."""
    scheme, _, value = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return ("token", tokens.digest(value.strip())), False
    if secret := connection.cookies.get(cookie_name(connection)):
        return ("session", tokens.digest(secret)), False
    secret = connection.query_params.get("token")
    if not secret and scheme.lower() == "basic":  # https://any:TOKEN@host/
        with suppress(ValueError):
            secret = b64decode(value).decode().partition(":")[2]
    if not secret:
        raise Refused(401, "This needs a token. Send `Authorization: Bearer TOKEN`, or sign in.")
    return ("token", tokens.digest(secret)), True
