import asyncio
from contextlib import closing

import pytest

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.hub import Notice
from hearout.stream.stores.redis import RedisStore
from tests.services import Redis, eventually, free_port
from tests.stream.stores.changes import carded, change, delete, numbers, said, titled, write


@pytest.fixture
def store(redis):
    with closing(RedisStore(redis.url)) as opened:
        yield opened


def test_deleted_text_is_in_no_key(store, redis):
    write(store, "c", titled("Swordfish"), said("swordfish"), carded("d1", "swordfish"), marks=[b"mark"])
    delete(store, "c")
    assert sorted(redis.client.keys()) == [b"hearout:events:c", b"hearout:format", b"hearout:head:c"]
    assert b"swordfish" not in b"".join([*store.events("c"), *redis.client.hvals("hearout:head:c")]).lower()


def test_full_redis_takes_nothing_of_a_batch(tmp_path):
    with Redis(tmp_path) as redis, closing(RedisStore(redis.url)) as store:
        batch = [change(store, id_, said("One.")) for id_ in "ab"]
        redis.client.config_set("maxmemory", 1)
        for attempt in (store.check, lambda: store.commit(batch)):
            with pytest.raises(UnavailableError, match="is full"):
                attempt()
        assert store.summaries(["a", "b"]) == {}
        redis.client.config_set("maxmemory", 0)
        assert store.commit(batch) == set()


def test_listener_hears_each_commit_and_is_told_when_it_may_have_missed_some(store, redis):
    async def hear():
        heard = asyncio.Queue()
        listening = asyncio.create_task(store.listen(heard.put_nowait))
        for _ in range(2):
            assert await heard.get() is None
            write(store, "c", marks=[b"no event"])
            made = write(store, "c", said("One\nline."), said("Two."))
            assert await heard.get() == Notice(made.summary, list(map(events.encode, made.events)))
            redis.client.client_kill_filter(_type="pubsub")
        listening.cancel()

    asyncio.run(asyncio.wait_for(hear(), 60))


def test_databases_share_nothing(store, redis):
    write(store, "c", said("One."))
    with closing(RedisStore(f"{redis.url}/1")) as other:
        assert numbers(other, "c") == []


def test_bookmarks_move_only_while_redis_has_what_came_before(store):
    write(store, "c", said("One."))
    assert store.move_bookmarks("inbox", {0: 0}, {0: 2**52 + 1, 1: 7}, {"c": 1, "new": 0})
    assert not store.move_bookmarks("inbox", {1: 8}, {1: 9}, {})
    assert not store.move_bookmarks("inbox", {1: 7}, {1: 9}, {"c": 2})
    assert (store.bookmarks("inbox"), store.bookmarks("other")) == ({0: 2**52 + 1, 1: 7}, {})


def test_emptied_redis_gets_its_format_and_followers_back(store, redis):
    store.follow("hooks")
    redis.client.flushall()
    store.check()
    assert (redis.client.get("hearout:format"), store.followers()) == (b"1", ["hooks"])


def test_lease_has_one_holder_until_it_is_given_up_or_expires(store):
    assert store.claim("hooks", "a", 600)
    assert store.claim("hooks", "a", 600)
    assert not store.claim("hooks", "b", 600)
    assert not store.claim("hooks", "b", 0)
    assert store.claim("hooks", "a", 0)
    assert store.claim("hooks", "b", 0.01)
    eventually(lambda: store.claim("hooks", "a", 600))


def test_risky_settings_are_named(store, tmp_path):
    assert store.risks() == []
    with Redis(tmp_path, "--appendonly", "no", "--maxmemory-policy", "allkeys-lru") as risky:
        restart, eviction = RedisStore(risky.url).risks()
    assert "appendonly yes" in restart
    assert "noeviction" in eviction


def test_absent_redis_is_named():
    port = free_port()
    with pytest.raises(UnavailableError, match=f"Redis at 127.0.0.1:{port}"):
        RedisStore(f"redis://127.0.0.1:{port}")


@pytest.mark.parametrize(
    "url", ["hunter2@127.0.0.1", "redis://:hunter2@127.0.0.1:port", "http://:hunter2@127.0.0.1"]
)
def test_bad_url_is_refused_without_quoting_it(url):
    with pytest.raises(InputError, match="not a Redis URL") as caught:
        RedisStore(url)
    assert "hunter2" not in str(caught.value)
