"""Tiny corpora in the publishers' formats, whose labels follow from their words."""

import json
import random
from dataclasses import replace

from hearout.models import bundle
from hearout.models.corpora import load
from hearout.models.papers.study import Study
from hearout.stream.evaluation.product import Product

CHATTER = ["Mm.", "My pen is dry.", "Hello again.", "That was last week.", "The slides are here."]
TOPICS = ["battery", "rubber", "screen", "wheel"]
ENDINGS = {2: ("Wonderful, it works now, thanks!", "CNUG*"), -2: ("Useless. Goodbye.", "CNaN")}


def write(folder, meetings=3, chats=24):
    chance = random.Random(0)
    for number in range(meetings):
        rows = []
        for decision, topic in enumerate(TOPICS):
            rows += [(chance.choice(CHATTER), "", "") for _ in range(chance.randint(14, 20))]
            said = {"i": f"What about the {topic}?", "s": f"Let's use a {topic}.", "g": "Yes, agreed."}
            rows += [(text, act, decision) for act, text in said.items()]
        lines = [
            f"-\tS{at % 3}\t{6 * at}\t[{text}]\t{act}\t{id_}" for at, (text, act, id_) in enumerate(rows)
        ]
        (folder / f"M{number}-deepdecision.txt").write_text("\n".join(lines))
    for split, count in {"train": chats, "test": 6}.items():
        records = [_chat(f"{split}{at}", [2, -2][at % 2], at % 3 == 0) for at in range(count)]
        (folder / f"{split}_en.json").write_text(json.dumps(records))
    return folder


def _chat(id_, rating, long):
    said = [("My phone is broken.", "CNUG0"), ("Please restart it.", "HNUG*"), ENDINGS[rating]]
    said += [("Have a nice day.", "HNaN")] * long
    turns = [{"sender": "customer" if n[0] == "C" else "helpdesk", "utterances": [text]} for text, n in said]
    note = {"nugget": [nugget for _, nugget in said], "quality": dict.fromkeys("AES", rating)}
    return {"id": id_, "turns": turns, "annotations": [note]}


def study(folder, encoder, **settings):
    corpora = load([folder])
    return Study(
        corpora, bundle.DEFAULT, Product, folder / "cache", lambda *_: None, encoder=str(encoder), **settings
    )


def narrow(system):
    """The same layers, with a thirty-second of the width."""

    def thin(stack):
        return stack and replace(stack, filters=tuple(each // 32 for each in stack.filters))

    return system and replace(
        system,
        utterance=thin(system.utterance),
        context=thin(system.context),
        lstm=tuple(max(each // 32, 16) for each in system.lstm),
        nuggets_from=narrow(system.nuggets_from),
    )
