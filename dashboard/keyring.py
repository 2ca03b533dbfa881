"""The tokens and sessions that are in force, held in memory so that a request reads no store."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from hearout.dashboard import tokens
from hearout.dashboard.tokens import Grant, Token
from hearout.models.errors import UnavailableError
from hearout.stream.stores.base import Store

Credential = tuple[Literal["token", "session"], str]
"""The kind of secret that a client showed, and its digest."""


class Keyring:
    def __init__(self, store: Store, administrator: str | None) -> None:
        self._store = store
        self._own: list[Token] = []
        if administrator:
            digest = tokens.digest(administrator)
            self._own.append(Token(digest, digest, Grant(tokens.ENVIRONMENT, "admin", None), time.time()))
        self._valid: dict[Credential, Token] = {("token", token.digest): token for token in self._own}
        self._reading, self._read_at = asyncio.Lock(), 0.0
        self.on_revoked: Callable[[set[Credential]], None] = lambda _: None

    async def find(self, credential: Credential) -> Token | None:
        """A secret that is not known may have been made a moment ago, so the store is asked."""
        if credential not in self._valid:
            await self.refresh()
        return self._valid.get(credential)

    async def refresh(self) -> None:
        """Callers that wait together share one reading."""
        asked = time.monotonic()
        async with self._reading:
            if asked >= self._read_at:
                began = time.monotonic()
                earlier, self._valid = self._valid, await asyncio.to_thread(self._read)
                self._read_at = began
                if gone := earlier.keys() - self._valid.keys():
                    self.on_revoked(gone)

    async def run(self) -> None:
        while True:
            with suppress(UnavailableError):  # nothing can be revoked meanwhile, either
                await self.refresh()
            await asyncio.sleep(tokens.POLL_SECONDS)

    def _read(self) -> dict[Credential, Token]:
        named, now = tokens.named(self._store), time.time()
        if self._own:  # a link that an earlier run printed may lie in a log
            named.pop(tokens.LINK, None)
        by_id = {token.id: token for token in (*named.values(), *self._own)}
        valid: dict[Credential, Token] = {("token", token.digest): token for token in by_id.values()}
        for key, session in tokens.sessions(self._store).items():
            if session.token in by_id and session.expires > now:
                valid["session", key] = by_id[session.token]
        return valid
