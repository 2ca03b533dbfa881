"""A batch that fails at each of its steps, which a kill at a random moment seldom hits."""

import json

import pytest

from hearout.models.errors import UnavailableError
from hearout.stream.conversation.settings import Settings
from hearout.stream.kafka import batches
from hearout.stream.kafka.batches import Handler
from hearout.stream.kafka.bookmarks import Span
from hearout.stream.messages import parse
from tests.faults.verifier import first_copies, same, stored, uninterrupted

SENT = [{"conversation": id_, "text": text} for text in ("Shall we ship?", "Yes.", "Yes.") for id_ in "ab"]
ALL = len(SENT)


@pytest.fixture
def handle(kafka, brokers, predictor, store, producer):
    """Handles the records between two offsets."""
    producer.send(map(parse, SENT))
    records, handler = kafka.records(brokers.utterances), Handler(predictor, Settings(), store, producer)
    return lambda start, stop=ALL: handler.handle(records[start:stop], Span({0: start}, {0: stop}))


@pytest.fixture
def check(kafka, brokers, store, predictor):
    def compare():
        expected = uninterrupted((predictor, SENT))
        published = [(each.key.decode(), json.loads(each.value)) for each in kafka.records(brokers.events)]
        same(stored(store, "ab"), expected, "the store")
        same(first_copies(published, expected), expected, "the events topic")
        assert store.behind(batches.FOLLOWER, 10) == {}

    return compare


@pytest.fixture
def once(monkeypatch, store, producer):
    """Has something happen before or after the next call of one method of the store or producer."""

    def arrange(when, step, happen):
        owner = producer if step == "write" else store

        def call(*given):
            monkeypatch.undo()
            if when == "before":
                happen()
            result = getattr(owner, step)(*given)
            if when == "after":
                happen()
            return result

        monkeypatch.setattr(owner, step, call)

    return arrange


MOMENTS = [("before", "commit"), ("after", "commit"), ("after", "write"), ("after", "advance")]


@pytest.mark.parametrize("moment", MOMENTS, ids=" ".join)
def test_death_at_any_step_is_made_good_by_the_next_worker(moment, handle, once, check):
    def die():
        raise UnavailableError

    once(*moment, die)
    with pytest.raises(UnavailableError):
        handle(0, 4)
    assert handle(0, 1) is None
    assert handle(1) is None
    check()


@pytest.mark.parametrize("moment", MOMENTS, ids=" ".join)
def test_worker_that_wakes_as_a_second_writer_changes_nothing(moment, handle, once, check):
    once(*moment, lambda: handle(0))
    assert handle(0, 4) is None
    check()


@pytest.mark.parametrize("first", [0, 2])
@pytest.mark.parametrize("moment", [("before", "load"), *MOMENTS], ids=" ".join)
def test_writes_that_redis_loses_at_any_step_are_read_again(first, moment, handle, redis, once, check):
    assert handle(0, first) is None
    once(*moment, redis.client.flushall)
    again = handle(first)
    assert again == {0: 0} or (first == 0 and moment[0] == "before")
    if again:
        assert handle(0) is None
    check()


def test_idle_worker_notices_lost_writes(handle, redis):
    assert handle(0) is None
    assert handle(ALL) is None
    redis.client.flushall()
    assert handle(ALL) == {0: 0}


def test_event_too_big_for_kafka_becomes_a_dead_letter(handle, kafka, brokers, store, monkeypatch):
    monkeypatch.setattr(batches, "MAX_RECORD", 120)
    assert handle(0) is None
    published, letters = (kafka.records(topic) for topic in (brokers.events, brokers.dead_letters))
    assert b"too big for Kafka" in dict(letters[0].headers)["reason"]
    assert sorted(each.value for each in published + letters) == sorted(store.events("a") + store.events("b"))
