"""Model-written dialogues, and a way to play messages through the engine."""

from itertools import count

from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.messages import Delivery, Utterance
from hearout.stream.stores.memory import MemoryLedger

DECISION = [
    ("Ines", "The export button still crashes on big files. Should we ship it on Friday or hold it back?"),
    ("Raj", "Um, okay, let's pull the export button from this release."),
    ("Ines", "Agreed."),
    ("Tove", "Yes, sounds good to me."),
]
TASK = [("Ines", "Raj, can you update the release notes by Thursday?"), ("Raj", "Sure, I'll do that.")]
CHATTER = [
    ("Tove", "The train was late again this morning."),
    ("Raj", "Mine was packed as well."),
    ("Ines", "It rained the whole weekend at ours."),
    ("Tove", "We had about four hundred visitors last week."),
    ("Raj", "That is a bit more than in March."),
]
SOURING = [
    ("customer", "My parcel has not arrived and it has been three weeks."),
    ("helpdesk", "Sorry for the inconvenience. Please wait."),
    ("customer", "I have waited. Where is it?"),
    ("helpdesk", "Sorry, there is nothing we can do. Please wait."),
    ("customer", "This is useless. You have not helped at all. I am cancelling my account."),
]
RECOVERY = [
    (
        "helpdesk",
        "I have found it. A replacement is on its way for tomorrow, and I have refunded the postage.",
    ),
    ("customer", "Oh, that's great. I can see the tracking number now."),
    ("helpdesk", "Glad to hear it. Is there anything else?"),
    ("customer", "No, that's everything sorted. Thank you so much, brilliant help!"),
]


def meeting(lines, conversation="c", first=0):
    return [
        Utterance(conversation=conversation, id=f"u{at}", speaker=speaker, text=text, start=3.0 * at)
        for at, (speaker, text) in enumerate(lines, first)
    ]


def chat(lines, conversation="c", first=0):
    return [
        Utterance(conversation=conversation, id=f"m{at}", role=role, text=text, start=3.0 * at)
        for at, (role, text) in enumerate(lines, first)
    ]


class Room:
    def __init__(self, predictor, settings=None):
        self.engine = Engine(predictor, MemoryLedger(), settings)
        self._keys = count()

    def send(self, *messages, at=0.0):
        outcome = self.engine.process([Delivery(message, str(next(self._keys)), at) for message in messages])
        assert not outcome.refusals
        return self

    def events(self, conversation="c"):
        return [events.decode(data) for data in self.engine.ledger.events(conversation)]

    def document(self, conversation="c"):
        return Document(self.events(conversation))

    def json(self, conversation="c"):
        return self.document(conversation).as_json()
