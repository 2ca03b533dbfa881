"""Whether Redis takes writes, and keeps them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import redis

from hearout.models.errors import UnavailableError
from hearout.stream.diagnosis import Finding
from hearout.stream.stores.redis import RedisStore

_OLDEST = [6, 2]
_NEARLY_FULL = 0.8


def check(store: RedisStore) -> Iterator[Finding]:
    try:
        info = store.client.info()
    except redis.RedisError as error:
        raise UnavailableError(f"{store.place} won't describe itself. Allow this user INFO.") from error
    version, used = str(info["redis_version"]), info["used_memory"]
    yield Finding("ok", f"{store.place} is version {version}, and uses {used / 1e6:,.0f} MB.")
    if [int(part) for part in version.split(".")[:2]] < _OLDEST:
        yield Finding("problem", "This Redis lacks commands that hearout uses. Upgrade it to 6.2 or later.")
    if info.get("cluster_enabled"):
        yield Finding("problem", "This is a Redis Cluster. Use one primary, with `cluster-enabled no`.")
    if info["role"] != "master":
        yield Finding("problem", "This Redis is a replica. Point --redis at its primary.")
    yield from (Finding("problem", risk) for risk in store.risks())
    if info.get("aof_enabled"):
        yield from _syncing(store.client)
    if not (most := info.get("maxmemory")):
        yield Finding(
            "warning",
            "Redis will grow until the system kills it. Set `maxmemory` to about half of its memory.",
        )
    elif used > _NEARLY_FULL * most:
        yield Finding(
            "warning", f"Redis is {used / most:.0%} full. Raise its `maxmemory`, or set --retention-days."
        )
    store.check()


def _syncing(client: Any) -> Iterator[Finding]:
    setting = None
    with suppress(redis.RedisError):  # hosted services hide CONFIG
        setting = client.config_get("appendfsync").get("appendfsync")
    if setting == "always":
        yield Finding("ok", "Redis puts each write on disk before it answers.")
    elif setting:
        yield Finding(
            "warning",
            "If its machine fails, Redis loses its last writes. Workers replay speech, "
            "but not changes to tokens. Set `appendfsync always`.",
        )
    else:
        yield Finding("warning", "Redis won't show its settings. Check that it has `appendfsync always`.")
