import numpy as np
import pytest
from msgspec.structs import replace

from hearout.models.labels import RATINGS
from hearout.stream import events
from hearout.stream.conversation.settings import Settings
from hearout.stream.messages import Acknowledge, End, Retract, Tick, Utterance
from tests.stream.conversation.talk import RECOVERY, SOURING, Room, chat


@pytest.fixture
def room(predictor):
    return Room(predictor)


def satisfaction(room):
    return np.dot(room.json()["quality"]["S"], RATINGS)


def alerts(room, kind):
    return [alert["status"] for alert in room.json()["alerts"] if alert["kind"] == kind]


def test_a_run_of_messages_is_one_turn_and_notes_are_none(room):
    note = Utterance(conversation="c", role="helpdesk", private=True, text="Checking with the depot.")
    system = Utterance(conversation="c", text="Sam joined the chat.")
    first, second, reply = chat([("customer", "Hello."), *SOURING[:2]])
    turns = room.send(first, note, system, second, reply).json()["turns"]
    assert [(turn["role"], turn["utterances"]) for turn in turns] == [
        ("customer", ["m0", "m1"]),
        ("helpdesk", ["m2"]),
    ]
    assert list(turns[0]["nuggets"]) == ["CNUG0", "CNUG", "CNUG*", "CNaN"]
    assert sum(turns[1]["nuggets"].values()) == pytest.approx(1, abs=0.001)


def test_later_turns_rescore_nuggets_and_leave_forecasts(room):
    said = chat(SOURING)
    before = room.send(*said[:2]).json()["turns"][1]
    after = room.send(*said[2:]).json()["turns"][1]
    assert after["quality"] == before["quality"]
    assert after["nuggets"] != before["nuggets"]


def test_a_chat_that_has_just_begun_does_not_look_failed(room):
    room.send(*chat(SOURING[:1]))
    assert satisfaction(room) > -1 and room.json()["alerts"] == []


def test_an_alert_fires_once_is_acknowledged_and_clears(room):
    room.send(*chat(SOURING + SOURING[3:]))
    assert satisfaction(room) < 0 and alerts(room, "low") == ["raised"]
    (low,) = (alert for alert in room.json()["alerts"] if alert["kind"] == "low")
    assert alerts(room.send(Acknowledge(conversation="c", alert=low["id"])), "low") == ["acknowledged"]
    room.send(*chat(RECOVERY, first=7))
    assert satisfaction(room) > 0 and alerts(room, "low") == ["cleared"]


def test_a_waiting_customer_raises_an_alert_until_answered(room):
    question, answer = chat(SOURING[:2])
    room.send(question).send(Tick(conversation="c"), at=Settings.alert_wait - 1)
    assert alerts(room, "waiting") == []
    assert alerts(room.send(Tick(conversation="c"), at=Settings.alert_wait), "waiting") == ["raised"]
    assert alerts(room.send(answer), "waiting") == ["cleared"]


@pytest.mark.parametrize(("ending", "sign"), [(RECOVERY, 1), (SOURING[1:], -1)])
def test_a_chat_of_200_messages_is_judged_by_how_it_ends(room, ending, sign):
    steps = [("helpdesk", "Could you check the next line of the label?"), ("customer", "It says depot 4.")]
    room.send(*chat(SOURING[:1] + steps * 98 + ending))
    assert np.sign(satisfaction(room)) == sign


def test_a_pasted_log_does_not_hide_the_scores(room):
    log = "WARN kworker nvme timeout errno retry backoff\n" * 60
    assert room.send(*chat([*SOURING, ("customer", log)])).json()["quality"]


def test_retracting_every_message_clears_the_alerts(room):
    room.send(*chat(SOURING), *(Retract(conversation="c", id=f"m{at}") for at in range(len(SOURING))))
    room.send(Tick(conversation="c"), at=Settings.alert_wait)
    assert {alert["status"] for alert in room.json()["alerts"]} == {"cleared"}


def run_of(count, first=0):
    return chat([("customer", "Still nothing.")] * count, first=first)


def listed(room):
    """Each turn's utterances, to a reader that takes every `turn` event for a whole turn."""
    turns = []
    for event in room.events():
        if isinstance(event, events.Turned):
            turns[event.index :] = [event.utterances]
    return turns


def test_a_message_late_in_a_long_run_costs_no_more_to_keep_than_an_early_one(room):
    ledger, logs, states = room.engine.ledger, [0], []
    for first in (1000, 1200, 1400):
        room.send(*run_of(200, first))
        logs.append(sum(map(len, ledger.events("c"))))
        states.append(len(ledger.load({"c": []})["c"].state))
    assert max(np.diff(logs)) < 1.1 * logs[1] and max(states) < 1.05 * states[0]
    assert [turn["utterances"] for turn in room.json()["turns"]] == [[f"m{at}" for at in range(1000, 1600)]]


@pytest.mark.parametrize("finish", [*chat(SOURING[1:2], first=100), End(conversation="c")])
def test_a_long_turn_comes_whole_once_it_is_finished(room, finish):
    room.send(*run_of(50)).send(End(conversation="c")).send(*run_of(50, first=50), finish)
    assert listed(room)[0] == [f"m{at}" for at in range(100)]
    assert listed(room.send(Retract(conversation="c", id="m90")))[0] == [
        f"m{at}" for at in range(100) if at != 90
    ]


@pytest.mark.parametrize("at", [0, 20, 75, 99, 100, 101, 170, 200])
@pytest.mark.parametrize("change", ["retracted", "recast"])
def test_correcting_long_turns_gives_the_turns_of_a_clean_chat(predictor, at, change):
    said = [*run_of(100), *chat(SOURING[1:2], first=100), *run_of(100, first=101)]
    recast = replace(said[at], role="helpdesk", text="One moment.")
    sent, left = (recast, [recast]) if change == "recast" else (Retract(conversation="c", id=f"m{at}"), [])
    room, clean = Room(predictor).send(*said, sent), Room(predictor).send(*said[:at], *left, *said[at + 1 :])
    assert room.json()["turns"] == clean.json()["turns"]
    room.send(End(conversation="c"))
    assert listed(room) == [turn["utterances"] for turn in clean.json()["turns"]]


def test_correcting_the_start_of_a_long_run_sends_no_event_for_each_message(room):
    before = len(room.send(*run_of(400)).events())
    assert len(room.send(Retract(conversation="c", id="m0")).events()) < before + 40
