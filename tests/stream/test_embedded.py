"""The embedded hub, with a real engine and store."""

import asyncio
import gc
import sys
from contextlib import closing

import pytest

from hearout.models.errors import InputError, UnavailableError
from hearout.stream import events
from hearout.stream.conversation import rules
from hearout.stream.document import Document
from hearout.stream.embedded import BATCH, EmbeddedHub
from hearout.stream.engine import Engine
from hearout.stream.messages import Retitle, Utterance
from hearout.stream.stores.sqlite import SqliteStore


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path)) as opened:
        yield opened


@pytest.fixture
def run(store, predictor):
    """Runs `scenario(hub)`, and returns the notices."""

    def running(scenario, listener=None, **options):
        async def main():
            hub = EmbeddedHub(store, Engine(predictor, store), **options)
            async with hub.running(listener or notices.append):
                await scenario(hub)

        notices = []
        asyncio.run(asyncio.wait_for(main(), 300))
        return notices

    return running


def speech(conversation, *texts):
    return [Utterance(conversation=conversation, text=text) for text in texts]


def texts(store, conversation):
    return [line.text for line in Document(map(events.decode, store.events(conversation))).transcript()]


def test_send_returns_once_the_store_has_it_and_the_listener_hears_the_same(run, store):
    async def scenario(hub):
        await hub.send(speech("c", "Yes.", "Yes."))
        assert texts(store, "c") == ["Yes.", "Yes."]

    assert [line for notice in run(scenario) for line in notice.events] == store.events("c")


def test_live_speech_passes_an_upload_but_not_in_the_same_conversation(run, store):
    async def scenario(hub):
        upload = speech("upload", *["Yes."] * 3 * BATCH)
        await asyncio.gather(*map(hub.send, [upload, speech("upload", "Last."), speech("live", "Now.")]))

    order = [notice.summary.id for notice in run(scenario)]
    assert order.index("live") <= 1 < len(order) - 2
    assert texts(store, "upload") == [*["Yes."] * 3 * BATCH, "Last."]


def test_full_inbox_turns_senders_away_and_keeps_what_it_took(run, store):
    async def scenario(hub):
        sends = [hub.send(speech("c", f"Line {number}.")) for number in range(50)]
        errors = await asyncio.gather(*sends, return_exceptions=True)
        assert errors[:10] == [None] * 10
        assert all(isinstance(error, UnavailableError) and "full" in str(error) for error in errors[10:])
        await hub.send(speech("c", "Room again."))

    run(scenario, capacity=5000)
    assert texts(store, "c") == [*(f"Line {number}." for number in range(10)), "Room again."]


def test_refusal_reaches_only_its_sender(run, store):
    async def scenario(hub):
        sends = map(hub.send, [[Retitle(conversation="absent", title="Hi")], speech("c", "Fine.")])
        refused, taken = await asyncio.gather(*sends, return_exceptions=True)
        assert (type(refused), taken) == (InputError, None)

    run(scenario)


def test_message_that_breaks_the_engine_fails_alone(run, store, monkeypatch):
    def apply(context, message, *rest, real=rules.apply, **named):
        real(context, message, *rest, **named)
        assert message.text != "Boom."

    async def scenario(hub):
        with pytest.raises(InputError, match=r"failed on this message \(AssertionError\)"):
            await hub.send(speech("c", "One.", "Two.", "Boom.", "Three."))

    monkeypatch.setattr(rules, "apply", apply)
    run(scenario)
    assert texts(store, "c") == ["One.", "Two.", "Three."]


def test_stopping_tells_waiting_senders_to_try_again(store, predictor):
    async def main():
        hub = EmbeddedHub(store, Engine(predictor, store))
        async with hub.running(lambda _: None):
            sending = asyncio.create_task(hub.send(speech("c", *["Yes."] * 10 * BATCH)))
            await asyncio.sleep(0)
        for attempt in (sending, hub.send(speech("c", "Late."))):
            with pytest.raises(UnavailableError):
                await attempt
        assert (await hub.health()).problems

    asyncio.run(main())


def test_nothing_is_held_for_what_has_been_handled(run):
    held = []

    async def scenario(hub):
        for numbers in (range(100), range(100, 600)):  # the first fills the window and the caches
            sends = (speech(f"c{number}", "Yes.") + speech("endless", "Okay.") for number in numbers)
            await asyncio.gather(*map(hub.send, sends))
            await hub.send(speech("endless", "Okay."))  # the last batch may be held, so it is a small one
            sys._clear_type_cache()
            gc.collect()
            held.append(sys.getallocatedblocks())

    run(scenario, listener=lambda _: None)
    assert held[1] - held[0] < 1000  # under one for each utterance
