"""Compares what a faulty run left behind with an uninterrupted run of the same messages.

The uninterrupted run is the engine alone, in memory, and shares no store, queue or socket with the other.
"""

import json
from collections import defaultdict

from hearout.stream.engine import Engine
from hearout.stream.messages import Delivery, parse
from hearout.stream.stores.memory import MemoryLedger

TOLERANCE = 0.001


def uninterrupted(*parts):
    """The events of each conversation. A part is a predictor, and the messages that it handles."""
    ledger, ids = MemoryLedger(), {}
    for part, (predictor, messages) in enumerate(parts):
        deliveries = [Delivery(parse(each), f"{part}-{at}", 0.0) for at, each in enumerate(messages)]
        assert not Engine(predictor, ledger).process(deliveries).refusals
        ids |= dict.fromkeys(each["conversation"] for each in messages)
    return stored(ledger, ids)


def stored(ledger, conversations):
    return {id_: list(map(json.loads, ledger.events(id_))) for id_ in conversations}


def first_copies(published, conversations):
    """The events topic as a consumer reads it: by conversation, passing over the numbers that it has had."""
    found = defaultdict(dict)
    for key, event in published:
        if key in conversations:
            same(found[key].setdefault(event["number"], event), event, f"a repeat of {key} {event['number']}")
    return {id_: list(events.values()) for id_, events in found.items()}


def same(found, expected, where):
    """Equal, but for the last digits of probabilities."""
    if isinstance(expected, dict) and isinstance(found, dict):
        assert found.keys() == expected.keys(), f"{where}: {found} is not {expected}"
        for name in expected:
            same(found[name], expected[name], f"{where}/{name}")
    elif isinstance(expected, list | tuple) and isinstance(found, list | tuple):
        for at, pair in enumerate(zip(found, expected, strict=False)):
            same(*pair, f"{where}/{at}")
        assert len(found) == len(expected), f"{where}: {len(found)} items, not {len(expected)}"
    elif isinstance(expected, float) and isinstance(found, float):
        assert abs(found - expected) <= TOLERANCE, f"{where}: {found} is not {expected}"
    else:
        assert found == expected, f"{where}: {found!r} is not {expected!r}"


def verify(traffic, expected, store, published=None):
    """Nothing is lost, doubled or reordered in the store, in any viewer, or on the events topic."""
    assert expected.keys() == traffic.views.keys()
    for events in expected.values():
        assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    same(stored(store, expected), expected, "the store")
    same(traffic.views, expected, "the viewers")
    if published is not None:
        same(first_copies(published, expected), expected, "the events topic")


def verify_cluster(cluster, traffic, *parts, poison=()):
    cluster.drain()
    verify(traffic, uninterrupted(*parts), cluster.store, cluster.published())
    set_aside = {letter.key for letter in cluster.dead_letters().values() if letter.value not in poison}
    assert set_aside.isdisjoint(id_.encode() for id_ in traffic.views)
