"""A return to an earlier wording, and the redeliveries that look like one, through the engine."""

import asyncio
from contextlib import closing
from itertools import count

import pytest

from hearout.stream import events, feeds
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.feeds import memory, vendors
from hearout.stream.feeds.intake import Intake, Source
from hearout.stream.messages import Delivery
from hearout.stream.stores.base import table_of
from hearout.stream.stores.sqlite import SqliteStore
from tests.stream.feeds.vendors import assemblyai, attendee, aws, chatwoot, deepgram, vexa

FRIDAY, MONDAY = "We ship Friday.", "We ship Monday."
STAMPED = {
    "vexa": lambda text, at: vexa([("s", {"text": text, "start": 1})]) | {"ts": f"2026-03-02T09:00:0{at}Z"},
    "attendee": lambda text, at: attendee(text, 1) | {"idempotency_key": f"key{at}"},
    "chatwoot": lambda text, at: chatwoot(
        1, text, 1, event="message_updated", conversation={"id": 58, "updated_at": at}
    ),
}
UNSTAMPED = {
    "vexa": lambda text, _: vexa([("s", {"text": text, "start": 1})]),
    "aws": lambda text, _: aws("s", text, 1),
    "deepgram": lambda text, _: deepgram(text, 1, "stream"),
}
OTHERS = {
    "vexa": lambda at: vexa([(f"other{at}", {"text": "Yes.", "start": 9})]),
    "attendee": lambda at: attendee("Yes.", 9 + at),
    "chatwoot": lambda at: chatwoot(9 + at, "Yes.", 9),
}
RETRACTION = {"type": "transcript_retract", "meeting": {"id": 7}, "segment_ids": ["s"]}


class Feed:
    def __init__(self, predictor, store):
        self.engine, self.store, self.keys = Engine(predictor, store), store, count()

    async def submit(self, messages):
        self.engine.process([Delivery(each, str(next(self.keys)), 0) for each in messages])

    def take(self, vendor, *messages, submit=None):
        source = Source(None, vendors.VENDORS[vendor].RELAYED, "c")
        readings = [vendors.read(vendor, each) for each in messages]
        return Intake(self.store).take(source, readings, submit or self.submit)

    def play(self, vendor, *messages):
        """The lines that stand afterwards."""
        for message in messages:
            asyncio.run(self.take(vendor, message))
        return Document(map(events.decode, self.events())).transcript()

    def events(self):
        return self.store.events("c")


@pytest.fixture
def feed(predictor, tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        yield Feed(predictor, store)


def worded(make, *texts):
    return [make(text, at) for at, text in enumerate(texts)]


def relabelled(speaker):
    return {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": speaker}]}


@pytest.mark.parametrize(("vendor", "make"), [*STAMPED.items(), *UNSTAMPED.items()])
def test_a_segment_follows_its_vendor_back_and_forth_live_and_recorded(feed, vendor, make):
    texts, recording = [FRIDAY, MONDAY] * 3, feeds.Recording(vendor, "c")
    for text, message in zip(texts, worded(make, *texts), strict=True):
        assert [line.text for line in feed.play(vendor, message)] == [text]
        recording.convert(message)
        assert [(line.text, line.revision) for line in recording.transcripts()[0]] == [(text, None)]


@pytest.mark.parametrize("between", [0, memory.FINALS])
@pytest.mark.parametrize("vendor", STAMPED)
def test_a_late_redelivery_changes_nothing_and_a_late_return_counts(feed, vendor, between):
    first, second, back = worded(STAMPED[vendor], FRIDAY, MONDAY, FRIDAY)
    others = [OTHERS[vendor](at) for at in range(between)]
    assert feed.play(vendor, first, second, *others, first)[0].text == MONDAY
    assert feed.play(vendor, back)[0].text == FRIDAY
    before = feed.events()
    feed.play(vendor, second, back, first, second)
    assert feed.events() == before


@pytest.mark.parametrize("vendor", STAMPED)
def test_a_message_that_changed_nothing_undoes_nothing_when_it_comes_again(feed, vendor):
    first, same, second = worded(STAMPED[vendor], FRIDAY, FRIDAY, MONDAY)
    feed.play(vendor, first)
    before = feed.events()
    feed.play(vendor, same)
    assert feed.events() == before
    assert feed.play(vendor, second, same)[0].text == MONDAY


@pytest.mark.parametrize("start", range(3))
@pytest.mark.parametrize("vendor", UNSTAMPED)
def test_a_relay_that_sends_the_rest_again_ends_where_it_did(feed, vendor, start):
    messages = worded(UNSTAMPED[vendor], FRIDAY, MONDAY, FRIDAY)
    assert [line.text for line in feed.play(vendor, *messages, *messages[start:])] == [FRIDAY]


@pytest.mark.parametrize("make", [STAMPED["vexa"], UNSTAMPED["vexa"]])
def test_a_retracted_segment_can_come_back_and_stays_when_all_is_sent_again(feed, make):
    first, back = worded(make, FRIDAY, FRIDAY)
    for _ in range(2):
        assert [line.text for line in feed.play("vexa", first, RETRACTION, back)] == [FRIDAY]


def test_a_turn_follows_its_speaker_back_and_forth_and_a_repeat_changes_nothing(feed):
    feed.play("assemblyai", assemblyai(0, FRIDAY, 1))
    for speaker in "BABA":
        assert feed.play("assemblyai", relabelled(speaker))[0].speaker == speaker
        before = feed.events()
        feed.play("assemblyai", relabelled(speaker), assemblyai(0, FRIDAY, 1))
        assert feed.events() == before


def test_a_change_of_speaker_waits_for_a_return_that_is_still_in_the_inbox(feed):
    feed.play("assemblyai", assemblyai(0, FRIDAY, 1), relabelled("B"))
    inbox, read = [], feed.store.events

    async def queue(messages):
        inbox.extend(messages)

    def read_then_work(*asked):
        feed.store.events, found = read, read(*asked)
        asyncio.run(feed.submit(inbox))
        return found

    asyncio.run(feed.take("assemblyai", relabelled("A"), submit=queue))
    feed.store.events = read_then_work
    assert feed.play("assemblyai", relabelled("B"))[0].speaker == "B"


def test_a_stored_memory_without_stamps_still_knows_its_segments(feed):
    first, second = worded(STAMPED["vexa"], FRIDAY, MONDAY)
    feed.play("vexa", first)
    kept = memory.decode(feed.store.records(table_of("c"))["feed:"])
    finals = [(f.stream, f.id, f.lane, f.start, f.end, f.edition, f.fingerprint) for f in kept.finals]
    feed.store.put(table_of("c"), "feed:", memory.encode({"finals": finals, "last": kept.last}))
    assert asyncio.run(feed.take("vexa", first)) == 0
    assert feed.play("vexa", second)[0].text == MONDAY
