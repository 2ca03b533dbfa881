"""Signs a browser in. Its cookie holds a secret of its own, never the token."""

import asyncio

from fastapi import APIRouter, Request, Response

from hearout.dashboard import bodies, tokens
from hearout.dashboard.access import Grant, cookie_name, identify
from hearout.dashboard.errors import Json, Refused
from hearout.dashboard.limits import MAX_SIGN_IN
from hearout.dashboard.schemas import described
from hearout.dashboard.site import site_of

router = APIRouter()


@router.post("/api/session", **described(Grant, takes=bodies.SignIn, public=True))
async def sign_in(request: Request) -> Response:
    """Exchanges a token for a cookie."""
    site, body = site_of(request), await bodies.read(request, bodies.SignIn, MAX_SIGN_IN)
    token = await site.keyring.find(("token", tokens.digest(body.token.strip())))
    if not token:
        raise Refused(401, "This token is unknown or was revoked. Use the newest link, or another token.")
    response = Json(token.grant)
    response.set_cookie(
        cookie_name(request),
        await asyncio.to_thread(tokens.open_session, site.store, token),
        max_age=tokens.SESSION_SECONDS,
        httponly=True,
        samesite="strict",
        # Behind a proxy that ends TLS, only the Origin shows it.
        secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
    )
    return response


@router.get("/api/session", **described(Grant))
async def session(request: Request) -> Response:
    """The name, role and team of the token in use."""
    return Json(await identify(request))


@router.delete("/api/session", **described(dict[str, str], public=True))
async def sign_out(request: Request) -> Response:
    """Ends the cookie's session, and closes its sockets."""
    site, name = site_of(request), cookie_name(request)
    if (secret := request.cookies.get(name)) and await site.keyring.find(("session", tokens.digest(secret))):
        await asyncio.to_thread(tokens.close_session, site.store, secret)
        await site.keyring.refresh()
    response = Json({})
    response.delete_cookie(name, httponly=True, samesite="strict")
    return response
