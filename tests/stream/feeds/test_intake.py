"""Intake as a cluster has it: several servers on one Redis, and an engine that is behind."""

import asyncio
from contextlib import closing

import pytest

from hearout.models.errors import UnavailableError
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.feeds import backlog, vendors
from hearout.stream.feeds.intake import Intake, Source
from hearout.stream.feeds.timeline import standing
from hearout.stream.messages import Delivery
from hearout.stream.stores.redis import RedisStore
from tests.services import Redis
from tests.stream.feeds.vendors import assemblyai, chatwoot


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("feeds")) as redis, closing(RedisStore(redis.url)) as store:
        yield store


class Inbox(list):
    async def submit(self, messages):
        await asyncio.sleep(0.05)  # long enough for a rival to read the same memory
        self.extend(messages)

    async def take(self, intake, message):
        return await intake.take(
            Source(None, relayed=False), [vendors.read("chatwoot", message)], self.submit
        )

    def starts(self):
        return {line.text: line.start for line in standing(self).values()}


def test_two_servers_take_turns_at_one_conversation(store):
    inbox, first, second = Inbox(), Intake(store), Intake(store)

    async def both():
        submitting = asyncio.Event()

        async def submit(messages):
            submitting.set()
            await Inbox.submit(inbox, messages)

        inbox.submit = submit
        opening = asyncio.create_task(inbox.take(first, chatwoot(1, "Help.", 10, chat=1)))
        await submitting.wait()
        await inbox.take(second, chatwoot(2, "Anyone?", 25, chat=1))
        await opening

    asyncio.run(both())
    assert inbox.starts() == {"Help.": 0, "Anyone?": 15}


FEEDS = {
    "chatwoot": (
        [chatwoot(2, "Anyone?", 25), chatwoot(1, "Help.", 10)],
        [("Ada", 0, "Help."), ("Ada", 15, "Anyone?")],
    ),
    "assemblyai": (
        [
            assemblyai(0, "go on", 1, formatted=False),
            assemblyai(0, "Go on.", 1),
            {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": "B"}]},
        ],
        [("B", 1, "Go on.")],
    ),
}


@pytest.mark.parametrize("vendor", FEEDS)
def test_a_change_to_earlier_speech_waits_for_the_engine_whichever_server_took_it(store, predictor, vendor):
    (*earlier, change), wanted = FEEDS[vendor]
    inbox, source = Inbox(), Source(None, vendors.VENDORS[vendor].RELAYED, conversation=vendor)

    def work():
        Engine(predictor, store).process([Delivery(each, str(at), 0) for at, each in enumerate(inbox)])

    def take(message):
        return Intake(store).take(source, [vendors.read(vendor, message)], inbox.submit)

    async def play():
        for message in earlier:
            await take(message)
        changing = asyncio.create_task(take(change))
        assert not (await asyncio.wait([changing], timeout=0.2))[0]
        work()
        await changing

    asyncio.run(play())
    work()
    lines = Document(map(events.decode, store.events(vendor))).transcript()
    assert [(line.speaker, line.start, line.text) for line in lines] == wanted


def test_a_full_backlog_refuses_webhooks_until_some_have_left_it(store, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_BYTES", 1500)
    readings, waiting = [vendors.read("chatwoot", chatwoot(1, "x" * 500, 0))], backlog.Backlog(store)
    first, second = (backlog.Webhook("feed", Source(None, relayed=False), readings) for _ in range(2))
    waiting.add(first)
    with pytest.raises(UnavailableError, match="Too many webhooks"):
        waiting.add(second)
    waiting.remove(first)
    assert waiting.waiting() == []
    waiting.add(second)
    assert waiting.waiting() == [second]


def test_a_message_that_the_inbox_refused_is_not_taken_for_a_repeat(store):
    class Full(Inbox):
        async def submit(self, messages):
            raise UnavailableError("The inbox is full.")

    inbox, message = Inbox(), chatwoot(1, "Help.", 10, chat=3)
    with pytest.raises(UnavailableError):
        asyncio.run(Full().take(Intake(store), message))
    asyncio.run(inbox.take(Intake(store), message))
    assert inbox.starts() == {"Help.": 0}
