"""Writes to a store as the engine does, without a model."""

from msgspec.structs import replace

from hearout.stream import events
from hearout.stream.conversation import state
from hearout.stream.stores.base import Change


def said(text):
    return events.Said(events.Line("u", None, None, None, text, None, (0.0, 0)))


def titled(title):
    return events.Described("meeting", "model", title, None, understood=True)


def carded(id_, text, kind="decision", status="decided"):
    return events.Carded(events.Card(id=id_, kind=kind, status=status, text=text, confidence=1.0, anchor="u"))


def change(ledger, id_, *emitted, marks=(), **fields):
    """The next change to a conversation. `fields` are its summary's."""
    loaded = ledger.load({id_: []})[id_]
    before = (
        state.decode(loaded.state).summary if loaded.state else state.Summary(id=id_, started=0, updated=0)
    )
    numbered = [
        replace(event, conversation=id_, number=number)
        for number, event in enumerate(emitted, before.number + 1)
    ]
    summary = replace(before, number=before.number + len(emitted), **fields)
    return Change(loaded.version, state.encode(state.State(summary, "model")), summary, list(marks), numbered)


def write(ledger, id_, *emitted, **details):
    made = change(ledger, id_, *emitted, **details)
    assert ledger.commit([made]) == set()
    return made


def delete(ledger, id_):
    return write(ledger, id_, events.Deleted(), deleted=True, ended=True)


def numbers(ledger, id_, after=0):
    return [events.decode(line).number for line in ledger.events(id_, after)]
