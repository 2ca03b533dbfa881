import json
from contextlib import closing

import pytest

from hearout.stream.kafka.dead_letters import dead_letter
from hearout.stream.kafka.producer import Producer, Record
from hearout.stream.stores.redis import RedisStore
from tests.services import Worker, eventually


def speech(number):
    return json.dumps({"conversation": "standup", "text": f"Item {number}."}, separators=(",", ":")).encode()


@pytest.fixture
def set_aside(brokers):
    with Producer(brokers) as producer:
        yield lambda *values, source="inbox/0/{}": producer.write(
            dead_letter(brokers, source.format(at), None, value, "It broke.")
            for at, value in enumerate(values)
        )


@pytest.fixture
def listed(hearout, at_kafka):
    return lambda: list(
        map(json.loads, hearout("dead-letters", "list", "--json", *at_kafka).said.splitlines())
    )


@pytest.fixture
def inbox(kafka, brokers):
    return lambda: [json.loads(record.value)["text"] for record in kafka.records(brokers.utterances)]


def test_refused_message_is_listed_and_takes_effect_when_resent(
    hearout, at_kafka, brokers, redis, listed, tmp_path
):
    retitle = b'{"type": "retitle", "conversation": "standup", "title": "Monday"}'
    with (
        Producer(brokers) as producer,
        Worker(tmp_path, brokers.hosts, redis.url, "--kafka-prefix", brokers.prefix),
        closing(RedisStore(redis.url)) as store,
    ):
        producer.write(Record(brokers.utterances, b"standup", value) for value in (retitle, speech(1)))
        [letter] = eventually(listed, "the dead letter")
        assert letter["value"] == retitle.decode() and "no conversation 'standup'" in letter["reason"]
        assert hearout("dead-letters", "resend", letter["id"], *at_kafka) == (
            False,
            "Resent 1 dead letter.\n",
        )
        eventually(lambda: [each.title for each in store.summaries(["standup"]).values()] == ["Monday"])
    assert listed() == []


def test_each_letter_is_resent_once_and_in_order(hearout, at_kafka, set_aside, inbox):
    for _ in range(2):  # as a batch that a worker repeats
        set_aside(*map(speech, range(450)))
    assert hearout("dead-letters", "resend", "--all", *at_kafka).said == "Resent 450 dead letters.\n"
    assert hearout("dead-letters", "resend", "--all", *at_kafka).said == "Resent 0 dead letters.\n"
    assert inbox() == [f"Item {number}." for number in range(450)]


def test_letters_that_would_only_come_back_stay_listed(hearout, at_kafka, set_aside, listed, inbox):
    set_aside(b"\xff not JSON", speech(1))
    set_aside(speech(2), source="events")
    failed, said = hearout("dead-letters", "resend", "--all", *at_kafka)
    assert failed and "Resent 1 dead letter." in said and "2 dead letters can't be resent" in said
    assert inbox() == ["Item 1."]
    assert [each["value"] for each in listed()] == ["\\xff not JSON", speech(2).decode()]


def test_unknown_id_sends_nothing(hearout, at_kafka, set_aside, listed, inbox):
    set_aside(speech(1))
    failed, said = hearout("dead-letters", "resend", listed()[0]["id"], "0123456789ab", *at_kafka)
    assert failed and "0123456789ab is not waiting" in said
    assert hearout("dead-letters", "resend", *at_kafka).failed
    assert inbox() == []


def test_listing_is_short_and_a_terminal_obeys_none_of_it(hearout, at_kafka, set_aside):
    set_aside(b"\x1b[2J" + b"x" * 100_000)
    said = hearout("dead-letters", "list", *at_kafka).said
    assert (
        "\x1b" not in said and len(said) < 400 and "It broke." in said and said.endswith("1 dead letter.\n")
    )


def test_wrong_prefix_is_not_mistaken_for_an_empty_list(hearout, at_kafka):
    failed, said = hearout("dead-letters", "list", *at_kafka)
    assert failed and "--kafka-prefix" in said
