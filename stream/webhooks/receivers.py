"""One configured address, and one signed attempt to reach it."""

import asyncio
import hmac
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2b

import httpx
import msgspec

from hearout.models.errors import InputError
from hearout.stream.webhooks import slack
from hearout.stream.webhooks.announcements import Announcement

TIMEOUT = 15.0
_KEY_BYTES = 16
_SETTING = re.compile(r"(?:(?P<team>[^=/]+)=)?(?P<url>https?://.+)", re.IGNORECASE)
NEW_SECRET = 'Make one with: echo "whsec_$(openssl rand -base64 32)"'


@dataclass(frozen=True)
class Failure:
    reason: str
    refused: bool = False
    """The receiver is up, and objects to this one message."""
    retry_after: float = 0.0


@dataclass(frozen=True)
class Receiver:
    url: httpx.URL = field(repr=False)
    team: str | None = None
    """It hears only of this team's conversations. With None it hears of all."""
    slack: bool = False
    keys: Sequence[bytes] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        """Its name in the store. An address may itself be a secret, so neither store nor log gets it."""
        digest = blake2b(repr((str(self.url), self.team, self.slack)).encode(), digest_size=8)
        return f"webhook:{digest.hexdigest()}"

    async def post(self, client: httpx.AsyncClient, announcement: Announcement) -> Failure | None:
        now = int(time.time())
        moment = datetime.fromtimestamp(now, UTC)
        plain = {"type": announcement.type, "timestamp": moment, "data": announcement.data}
        content = msgspec.json.encode(slack.body(announcement) if self.slack else plain)
        headers = {"content-type": "application/json", **self._signed(announcement.id, now, content)}
        request = client.stream("POST", self.url, content=content, headers=headers, follow_redirects=False)
        try:
            async with asyncio.timeout(TIMEOUT), request as response:  # its body is never read
                status, wait = response.status_code, response.headers.get("retry-after", "")
        except (httpx.HTTPError, TimeoutError) as error:
            return Failure(type(error).__name__)
        if response.is_success:
            return None
        reason = f"status {status}" + (", a redirect, which is not followed" if response.is_redirect else "")
        return Failure(reason, status in (400, 413, 422), float(wait) if wait.isdecimal() else 0.0)

    def _signed(self, id_: str, now: int, content: bytes) -> dict[str, str]:
        digests = (hmac.digest(key, f"{id_}.{now}.".encode() + content, "sha256") for key in self.keys)
        signatures = " ".join(f"v1,{b64encode(digest).decode()}" for digest in digests)
        headers = {"webhook-id": id_, "webhook-timestamp": str(now)}
        return headers | ({"webhook-signature": signatures} if signatures else {})


def receiver(setting: str, secrets: Sequence[str], slack: bool = False) -> Receiver:
    """Reads `URL` or `TEAM=URL`."""
    if not (secrets or slack):
        raise InputError(f"--webhook needs --webhook-secret, to sign with. {NEW_SECRET}")
    with suppress(httpx.InvalidURL):
        found = _SETTING.fullmatch(setting)
        if found and (url := httpx.URL(found["url"])).host and 0 <= (url.port or 0) < 2**16:
            return Receiver(url, found["team"], slack, [_key(secret) for secret in secrets])
    raise InputError(
        f"--{'slack-' * slack}webhook takes URL or TEAM=URL, where URL starts http:// or https://."
    )


def _key(secret: str) -> bytes:
    try:
        key = b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if len(key) < _KEY_BYTES:
        raise InputError(
            f"--webhook-secret takes whsec_ and {_KEY_BYTES} or more bytes in base64. {NEW_SECRET}"
        )
    return key
