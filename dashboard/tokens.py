"""Named tokens and browsers' sessions. The store holds a digest of each secret, never the secret."""

import secrets
import time
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Struct

from hearout.models.errors import InputError
from hearout.stream.messages import MAX_NAME
from hearout.stream.stores.base import Store

Role = Literal["send", "view", "edit", "admin"]

LINK = "link"
"""The administrator's token in the link that a server prints when it has no HEAROUT_TOKEN."""
ENVIRONMENT = "HEAROUT_TOKEN"
SESSION_SECONDS = 30 * 86_400
POLL_SECONDS = 0.5
"""How often a running server reads these tables."""
_TOKENS, _SESSIONS = "tokens", "sessions"
_SESSIONS_PER_TOKEN = 1000


class Grant(Struct, frozen=True):
    """What a token allows. With no team, it reaches every team's conversations."""

    name: str
    role: Role
    team: str | None

    def reaches(self, team: str | None) -> bool:
        return self.team in (None, team)


class Token(Struct, frozen=True):
    id: str
    """Sessions point here, so none passes to a later token of the same name."""
    digest: str
    grant: Grant
    created: float


class Session(Struct, frozen=True):
    token: str
    expires: float


def digest(secret: str) -> str:
    """Made secrets hold 256 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode(errors="surrogateescape")).hexdigest()


def named(store: Store) -> dict[str, Token]:
    return {name: msgspec.json.decode(data, type=Token) for name, data in store.records(_TOKENS).items()}


def sessions(store: Store) -> dict[str, Session]:
    return {key: msgspec.json.decode(data, type=Session) for key, data in store.records(_SESSIONS).items()}


def create(store: Store, grant: Grant) -> str:
    """Returns the secret, which can't be had again."""
    for what, text in (("name", grant.name), ("team", grant.team)):
        if text is not None and not (text.strip() and text.isprintable() and len(text) <= MAX_NAME):
            raise InputError(f"A token's {what} must be 1 to {MAX_NAME} printable characters.")
    if grant.name in (LINK, ENVIRONMENT):
        raise InputError(f"The name {grant.name!r} is kept for the server's own token. Choose another.")
    if grant.name in named(store):
        raise InputError(f"There is already a token named {grant.name!r}. Revoke it, or choose another name.")
    return _issue(store, grant, secrets.token_hex(8))


def renew_link(store: Store) -> str:
    """The earlier link stops working, and browsers that used it stay signed in."""
    earlier = named(store).get(LINK)
    return _issue(store, Grant(LINK, "admin", None), earlier.id if earlier else secrets.token_hex(8))


def revoke(store: Store, name: str) -> None:
    token = named(store).get(name)
    if not token:
        raise InputError(f"There is no token named {name!r}. `hearout token list` shows them.")
    store.put(_TOKENS, name, None)
    for key, session in sessions(store).items():
        if session.token == token.id:
            store.put(_SESSIONS, key, None)


def open_session(store: Store, token: Token) -> str:
    """Returns the cookie's value. Expired sessions go, as do the oldest of a token that has too many."""
    now, held = time.time(), sessions(store)
    own = sorted((key for key in held if held[key].token == token.id), key=lambda key: held[key].expires)
    for key in {*own[: 1 - _SESSIONS_PER_TOKEN], *(key for key in held if held[key].expires < now)}:
        store.put(_SESSIONS, key, None)
    secret = secrets.token_urlsafe(32)
    store.put(_SESSIONS, digest(secret), msgspec.json.encode(Session(token.id, now + SESSION_SECONDS)))
    return secret


def close_session(store: Store, secret: str) -> None:
    store.put(_SESSIONS, digest(secret), None)


def _issue(store: Store, grant: Grant, id_: str) -> str:
    secret = f"hearout_{secrets.token_urlsafe(32)}"
    store.put(_TOKENS, grant.name, msgspec.json.encode(Token(id_, digest(secret), grant, time.time())))
    return secret
