"""Checks the signatures of the vendors that sign, and so finds a webhook's team."""

import hmac
import json
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hearout.models.errors import HearoutError, InputError

HEADERS = {"attendee": "x-webhook-signature", "chatwoot": "x-chatwoot-signature"}
TOLERANCE = 300
"""Seconds by which a signed timestamp may differ from the clock."""


class SignatureError(HearoutError):
    """A webhook does not prove who sent it."""


@dataclass(frozen=True)
class Secret:
    vendor: str
    team: str | None
    key: bytes = field(repr=False)


def secret(vendor: str, setting: str) -> Secret:
    """Reads `SECRET` or `TEAM:SECRET`."""
    team, _, text = setting.rpartition(":")
    try:
        key = b64decode(text, validate=True) if vendor == "attendee" else text.encode()
    except ValueError:
        key = b""
    if not key:
        raise InputError(
            f"--{vendor}-secret takes SECRET or TEAM:SECRET, with the secret as {vendor} shows it."
        )
    return Secret(vendor, team or None, key)


def signer(
    vendor: str, headers: Mapping[str, str], body: bytes, secrets: Sequence[Secret], now: float
) -> Secret:
    """The secret that signed a webhook. Header names are in lower case."""
    given = headers[HEADERS[vendor]].encode()
    signed = _attendee(body) if vendor == "attendee" else _chatwoot(headers, body, now)
    for each in secrets:
        digest = hmac.digest(each.key, signed, "sha256")
        wanted = b64encode(digest) if vendor == "attendee" else b"sha256=" + digest.hex().encode()
        if each.vendor == vendor and hmac.compare_digest(wanted, given):
            return each
    raise SignatureError(
        f"The signature matches no secret. Give `hearout serve` the right --{vendor}-secret."
    )


def _attendee(body: bytes) -> bytes:
    """Attendee signs what Python's json module writes, not the bytes that it sends."""
    try:
        return json.dumps(
            json.loads(body), sort_keys=True, ensure_ascii=False, separators=(",", ":")
        ).encode()
    except (ValueError, RecursionError) as error:
        raise SignatureError("The body is not JSON, so Attendee did not sign it.") from error


def _chatwoot(headers: Mapping[str, str], body: bytes, now: float) -> bytes:
    stamp = headers.get("x-chatwoot-timestamp", "")
    if not (stamp.isdecimal() and abs(float(stamp) - now) <= TOLERANCE):
        raise SignatureError(
            f"X-Chatwoot-Timestamp is missing or over {TOLERANCE} s from now. Check both machines' clocks."
        )
    return f"{stamp}.".encode() + body
