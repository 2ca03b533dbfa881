"""The verifier notices each kind of damage, wherever it is."""

import json
from copy import deepcopy
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from tests.faults.traffic import SAMPLES, script
from tests.faults.verifier import uninterrupted, verify

DAMAGE = {
    "lost": lambda events: events[:5] + events[6:],
    "cut short": lambda events: events[:-1],
    "doubled": lambda events: [*events, events[5] | {"number": len(events) + 1}],
    "reordered": lambda events: [events[1], events[0], *events[2:]],
    "altered": lambda events: [*events[:-1], events[-1] | {"type": "other"}],
}


@pytest.fixture(scope="module")
def expected(predictor):
    return uninterrupted((predictor, list(islice(script("c", SAMPLES[0], Random(0)), 20))))


def check(expected, store, viewer, topic):
    ledger = SimpleNamespace(events=lambda _: map(json.dumps, store))
    verify(SimpleNamespace(views={"c": viewer}), expected, ledger, [("c", event) for event in topic])


@pytest.mark.parametrize("place", ["store", "viewer", "topic"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_noticed(expected, place, damage):
    places = dict.fromkeys(["store", "viewer", "topic"], expected["c"])
    with pytest.raises(AssertionError, match=place):
        check(expected, **places | {place: DAMAGE[damage](expected["c"])})


def test_topic_may_repeat_an_event_but_not_change_it(expected):
    events = expected["c"]
    check(expected, events, events, events[:9] + events[3:])
    changed = deepcopy(next(event for event in events if event["type"] == "turn"))
    changed["quality"]["A"][0] += 0.002
    with pytest.raises(AssertionError, match="a repeat"):
        check(expected, events, events, [*events, changed])
