"""What the passing of time does: waiting alerts, the end after silence, and retention."""

import asyncio
import time
from contextlib import closing

import pytest

from hearout.stream.conversation.settings import Settings
from hearout.stream.embedded import EmbeddedHub
from hearout.stream.engine import Engine
from hearout.stream.housekeeping import Housekeeper
from hearout.stream.messages import Delete, Delivery, Utterance
from hearout.stream.stores.base import Query
from hearout.stream.stores.sqlite import SqliteStore
from tests.dashboard.team import Team, error, until
from tests.serving import eventually, path_of, serving

DAY = 86_400
COMPLAINT = {"role": "customer", "text": "Hello, my parcel has not arrived. Where is it?"}


def alerted(status):
    return lambda event: event["type"] == "alert" and event["alert"]["status"] == status


def test_waiting_alert_fires_once_is_acknowledged_and_clears():
    with serving("--alert-wait", 1) as server:
        team = Team(server)
        chat = team.send(team.id("chat"), COMPLAINT)
        with team.follow(chat) as socket:
            alert = until(socket, alerted("raised"))[-1]["alert"]
            assert (alert["kind"], team.get(chat, "/summary")["alerts"]) == ("waiting", [alert])
            acknowledge = f"/alerts/{alert['id']}/acknowledge"
            for _ in range(2):
                team.change("POST", chat, acknowledge)
            until(socket, alerted("acknowledged"))
            team.send(chat, {"role": "helpdesk", "text": "Sorry for the wait. Let me look."})
        statuses = [event["alert"]["status"] for event in team.get(chat, "/events") if "alert" in event]
        assert statuses == ["raised", "acknowledged", "cleared"]
        assert "cleared" in error(team.request("POST", path_of(chat, acknowledge)), 404)


def test_silence_ends_a_conversation_even_across_a_restart_and_speech_reopens_it(tmp_path):
    with serving(data=tmp_path) as first:
        team = Team(first)
        meeting = team.send(team.id("meeting"), {"text": "Hello."})
    with (
        serving(data=tmp_path, env={"HEAROUT_END_AFTER": "1"}) as team.server,
        team.follow(meeting) as socket,
    ):
        until(socket, lambda event: event["type"] == "ended")
        team.send(meeting, {"text": "One more thing."})
        assert until(socket, lambda event: event["type"] == "ended")[0]["type"] == "reopened"


def test_retention_setting_deletes_what_has_been_silent_that_long():
    with serving("--retention-days", 0.5 / DAY) as server:
        team = Team(server)
        meeting = team.send(team.id("meeting"), {"text": "Hello."})
        eventually(lambda: team.listed() == [], "the deletion")
        assert team.post(meeting, {"text": "Hello."}).status_code == 409


@pytest.fixture
def hub(tmp_path, predictor):
    """It holds conversations that fell silent 40, 20 and 0 days ago."""
    with closing(SqliteStore(tmp_path)) as store:
        engine = Engine(predictor, store)
        for days in (40, 20, 0):
            said = Utterance(conversation=f"{days} days", text="Hello.")
            engine.process([Delivery(said, str(days), time.time() - days * DAY)])
        yield EmbeddedHub(store, engine)


def kept_after_a_sweep(hub, days):
    def listed(**filters):
        return hub.store.find(Query(**filters)).conversations

    async def sweep():
        async with hub.running(lambda _: None):
            await Housekeeper(hub, lambda: listed(ended=False), Settings(), days).sweep(time.time())

    asyncio.run(sweep())
    return [(each.id, each.ended) for each in listed()]


def test_by_default_nothing_is_deleted(hub):
    assert kept_after_a_sweep(hub, None) == [("0 days", False), ("20 days", True), ("40 days", True)]


def test_retention_spares_what_is_newer(hub):
    assert kept_after_a_sweep(hub, 30) == [("0 days", False), ("20 days", True)]


def test_speech_that_enters_the_inbox_just_before_retentions_deletion_keeps_the_conversation(hub):
    send, speech = hub.send, [Utterance(conversation="40 days", text="We're back.")]
    hub.send = lambda messages: send(speech + messages if isinstance(messages[0], Delete) else messages)
    assert ("40 days", False) in kept_after_a_sweep(hub, 30)
