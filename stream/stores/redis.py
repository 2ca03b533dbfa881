"""The cluster shape's store. It needs one Redis primary, version 6.2 or later."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from itertools import product
from math import ceil, inf
from typing import Any

import redis
import redis.asyncio
from redis.backoff import NoBackoff
from redis.retry import Retry

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.conversation.state import Summary
from hearout.stream.hub import Listener, Notice
from hearout.stream.stores import redis_scripts, search
from hearout.stream.stores.base import Change, Kept, Loaded, Page, Query
from hearout.stream.stores.format import FORMAT, decode_summary, encode_summary, require_readable

_TIMEOUT = 5.0
_CONNECTION: dict[str, Any] = {"socket_timeout": _TIMEOUT, "socket_connect_timeout": 2, "protocol": 2}


class RedisStore:
    def __init__(self, url: str, allow_clear_text: bool = False) -> None:
        self._url = url
        try:
            # One retry replaces a connection that died while idle. Every step here is safe to repeat.
            self.client: Any = redis.Redis.from_url(url, retry=Retry(NoBackoff(), 1), **_CONNECTION)
            self.client.connection_pool.make_connection()  # rejects unknown settings, without connecting
        except (ValueError, TypeError, redis.RedisError):  # their words may quote the password
            raise InputError("--redis is not a Redis URL. Write it like redis://HOST:6379/0.") from None
        settings = self.client.connection_pool.connection_kwargs
        host = settings.get("host", "localhost")
        self.place = f"Redis at {settings.get('path') or host + ':' + str(settings.get('port', 6379))}"
        if settings.get("password") and not (
            url.startswith("rediss:") or _loopback(host) or allow_clear_text
        ):
            raise InputError(
                f"The password for {self.place} would travel in clear text. "
                "Use a rediss:// URL, or on a network that you trust, --allow-clear-text."
            )
        self._channel = f"hearout:notices:{settings.get('db', 0)}"  # databases share their channels
        self._commit = self.client.register_script(redis_scripts.COMMIT)
        self._events = self.client.register_script(redis_scripts.EVENTS)
        self._advance = self.client.register_script(redis_scripts.ADVANCE)
        self._bookmark = self.client.register_script(redis_scripts.BOOKMARK)
        self._claim = self.client.register_script(redis_scripts.CLAIM)
        self._search = self.client.register_script(redis_scripts.SEARCH)
        self._followers: frozenset[str] = frozenset()
        with self._explained():
            if found := self.client.get("hearout:format"):
                require_readable(int(found), self.place)
            else:
                self.check()

    def check(self) -> None:
        """Raises `UnavailableError` unless Redis would take a write. Sets up one that has been emptied."""
        with self._explained():
            self.client.set("hearout:format", FORMAT, nx=True)
            if self._followers:
                self.client.sadd("hearout:followers", *self._followers)

    def risks(self) -> list[str]:
        """Settings of this Redis under which it can lose conversations, each with its remedy."""
        with self._explained():
            info = self.client.info()
        risks = []
        if not info.get("aof_enabled"):
            risks.append("Redis loses recent writes when it restarts. Set `appendonly yes`.")
        if info.get("maxmemory_policy", "").startswith("allkeys"):
            risks.append("Redis drops conversations when it is full. Set `maxmemory-policy noeviction`.")
        return risks

    def load(self, marks: Mapping[str, Sequence[bytes]]) -> dict[str, Loaded]:
        # A commit between the two reads makes the version stale, so they need no transaction.
        pipeline = self.client.pipeline(transaction=False)
        for id_, asked in marks.items():
            pipeline.hmget(f"hearout:head:{id_}", "version", "state")
            pipeline.smismember(f"hearout:marks:{id_}", [mark.hex() for mark in asked] or [""])
        with self._explained():
            replies = pipeline.execute()
        return {
            id_: Loaded(
                int(version or 0), state, {mark for mark, has in zip(asked, found, strict=False) if has}
            )
            for (id_, asked), (version, state), found in zip(
                marks.items(), replies[::2], replies[1::2], strict=True
            )
        }

    def commit(self, changes: Sequence[Change]) -> set[str]:
        if not changes:
            return set()
        values = [value for change in changes for value in _packed(change)]
        with self._explained():
            return {id_.decode() for id_ in self._commit(args=[self._channel, *values])}

    def events(self, conversation: str, after: int = 0) -> list[bytes]:
        with self._explained():
            return list(self._events(args=[conversation, after]))

    def summaries(self, conversations: Sequence[str]) -> dict[str, Summary]:
        pipeline = self.client.pipeline(transaction=False)
        for id_ in conversations:
            pipeline.hget(f"hearout:head:{id_}", "summary")
        with self._explained():
            found = map(decode_summary, filter(None, pipeline.execute()))
        return {summary.id: summary for summary in found if summary.number}

    def find(self, query: Query) -> Page:
        listing = _listing(query.team, query.kind, query.ended)
        since, until = (
            -inf if query.since is None else query.since,
            inf if query.until is None else query.until,
        )
        with self._explained():
            if terms := search.terms(query.search):
                ids = self._search(args=list(terms))
                times = zip(self.client.zmscore(listing, ids) if ids else [], ids, strict=True)
                found = sorted(
                    ((at, id_) for at, id_ in times if at is not None and since <= at <= until), reverse=True
                )
                total, page = len(found), [id_ for _, id_ in found[query.offset :][: query.limit]]
            else:
                total = self.client.zcount(listing, since, until)
                page = self.client.zrevrangebyscore(
                    listing, until, since, min(query.offset, total), min(query.limit, total)
                )
        summaries = self.summaries([id_.decode() for id_ in page]).values()
        return Page([summary for summary in summaries if not summary.deleted], total)

    def everything(self) -> Iterator[Kept]:
        followers = self.followers()
        for id_ in self._named("hearout:head:"):
            transaction = self.client.pipeline().hget(f"hearout:head:{id_}", "state")
            transaction.smembers(f"hearout:marks:{id_}").lrange(f"hearout:events:{id_}", 0, -1)
            for name in followers:
                transaction.hget(f"hearout:behind:{name}", id_)
            with self._explained():
                state, marks, lines, *handled = transaction.execute()
            behind = {name: int(number) for name, number in zip(followers, handled, strict=True) if number}
            yield Kept(state, [bytes.fromhex(mark.decode()) for mark in marks], lines, behind)

    def followers(self) -> list[str]:
        with self._explained():
            return sorted(name.decode() for name in self.client.smembers("hearout:followers"))

    def follow(self, follower: str) -> None:
        self._followers |= {follower}
        with self._explained():
            if not self.client.sismember("hearout:followers", follower):  # a full Redis can still answer this
                self.client.sadd("hearout:followers", follower)

    def behind(self, follower: str, limit: int) -> dict[str, int]:
        with self._explained():
            pairs = self.client.hrandfield(f"hearout:behind:{follower}", limit, withvalues=True) or []
        return {id_.decode(): int(number) for id_, number in zip(pairs[::2], pairs[1::2], strict=True)}

    def behind_in(self, follower: str, conversations: Sequence[str]) -> dict[str, int]:
        """As `behind`, for the named conversations only."""
        with self._explained():
            numbers = self.client.hmget(f"hearout:behind:{follower}", conversations) if conversations else []
        return {id_: int(number) for id_, number in zip(conversations, numbers, strict=True) if number}

    def advance(self, follower: str, handled: Mapping[str, int]) -> None:
        if handled:
            with self._explained():
                self._advance(
                    [f"hearout:behind:{follower}"], [each for pair in handled.items() for each in pair]
                )

    def bookmarks(self, topic: str) -> dict[int, int]:
        """For each partition, the offset before which every record has been handled."""
        with self._explained():
            found = self.client.hgetall(f"hearout:offsets:{topic}")
        return {int(partition): int(offset) for partition, offset in found.items()}

    def move_bookmarks(
        self, topic: str, since: Mapping[int, int], until: Mapping[int, int], versions: Mapping[str, int]
    ) -> bool:
        """Moves none, and returns False, if Redis is short of `since` or of a conversation's version."""
        with self._explained():
            return bool(
                self._bookmark([f"hearout:offsets:{topic}"], [events.encode((since, until, versions))])
            )

    def tables(self) -> list[str]:
        return self._named("hearout:records:")

    def records(self, table: str) -> dict[str, bytes]:
        with self._explained():
            return {
                key.decode(): value for key, value in self.client.hgetall(f"hearout:records:{table}").items()
            }

    def put(self, table: str, key: str, value: bytes | None) -> None:
        with self._explained():
            if value is None:
                self.client.hdel(f"hearout:records:{table}", key)
            else:
                self.client.hset(f"hearout:records:{table}", key, value)

    def claim(self, name: str, holder: str, seconds: float) -> bool:
        with self._explained():
            return bool(self._claim([f"hearout:lease:{name}"], [holder, ceil(seconds * 1000)]))

    def close(self) -> None:
        self.client.close()

    async def listen(self, listener: Listener) -> None:
        """Tells of every commit, by any process, until cancelled."""
        while True:
            with suppress(redis.RedisError, OSError):
                async with (
                    redis.asyncio.Redis.from_url(self._url, **_CONNECTION) as client,
                    client.pubsub() as feed,
                ):
                    await feed.subscribe(self._channel)
                    await _relay(feed, listener)
            await asyncio.sleep(0.5)

    def _named(self, prefix: str) -> list[str]:
        with self._explained():
            keys = set(self.client.scan_iter(f"{prefix}*", 1000))  # a scan may repeat a key
        return sorted(key.decode().removeprefix(prefix) for key in keys)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except redis.AuthenticationError:
            raise UnavailableError(
                f"{self.place} refused the login. Check the password in --redis."
            ) from None
        except redis.OutOfMemoryError as error:
            raise UnavailableError(f"{self.place} is full. Raise its `maxmemory`, then try again.") from error
        except redis.RedisError as error:
            # A pipeline's error quotes its command, and so a conversation's id.
            cause = str(error).rpartition("caused error: ")[2].rstrip(".")
            raise UnavailableError(
                f"{self.place} can't be used: {cause}. Try again when it is back."
            ) from error


async def _relay(feed: Any, listener: Listener) -> None:
    """Returns when Redis has gone quiet and does not answer a ping either."""
    answered = True
    while (message := await feed.get_message(timeout=_TIMEOUT)) or answered:
        answered = bool(message)
        if not message:
            await feed.ping()
        elif message["type"] == "subscribe":  # which follows every reconnection
            listener(None)
        elif message["type"] == "message":
            summary, *lines = message["data"].split(b"\n")
            listener(Notice(decode_summary(summary), lines))
            await asyncio.sleep(0)  # a burst is already buffered, and would hold the loop


def _loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _listing(team: str | None, kind: str | None, ended: bool | None) -> str:
    return "hearout:listing:" + events.encode((team, kind, ended)).decode()


def _packed(change: Change) -> tuple[bytes, bytes, bytes, bytes]:
    summary = change.summary
    filters = product(dict.fromkeys((None, summary.team)), (None, summary.kind), (None, summary.ended))
    header = {
        "id": summary.id,
        "version": change.version,
        "number": summary.number,
        "deleted": summary.deleted,
        "updated": repr(summary.updated),
        "listings": [_listing(*each) for each in filters if summary.number and not summary.deleted],
        "marks": [mark.hex() for mark in change.marks],
        "words": {part.encode().hex(): " ".join(words) for part, words in search.reworded(change).items()},
    }
    lines = b"\n".join(map(events.encode, change.events))
    return events.encode(header), change.state, encode_summary(summary), lines
