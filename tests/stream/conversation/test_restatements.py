"""What a correction does to the later lines that say a card again."""

import numpy as np
import pytest
from msgspec.structs import replace

from hearout.models import labels
from hearout.models.bundle import Calibration
from hearout.stream.messages import Discard, Edit, End, Retract
from tests.stream.conversation.talk import CHATTER, Room, meeting

DECIDING = ("Raj", "Let's pull the export button on Friday.")
CHANGED = ("Raj", "Let's pull the export button on Monday.")
RECAP = ("Ines", "To recap, we are pulling the export button on Friday.")
OTHER = ("Tove", "Let's paint every button green.")
TASK = ("Raj", "I'll update the release notes by Thursday.")
SIGNALS = {
    DECIDING[1]: {labels.RESOLUTION: 0.9},
    CHANGED[1]: {labels.RESOLUTION: 0.9},
    OTHER[1]: {labels.RESOLUTION: 0.9},
    RECAP[1]: {labels.RESOLUTION: 0.6, labels.RECAP: 0.9},
    TASK[1]: {labels.ACTION: 0.9},
}


class Scripted:
    """Scores each line from `SIGNALS`, so that no test depends on what a model takes for a recap."""

    def __init__(self, manifest):
        weights = {"decision": [1, 0, 0, 0], "action_item": [1, 0], "question": [1]}
        self.manifest = replace(manifest, cards={kind: Calibration(each) for kind, each in weights.items()})

    def encode(self, texts):
        return [text.encode() for text in texts]

    def score_meetings(self, windows):
        scores = np.zeros((len(windows), labels.PROVISIONAL, len(labels.SIGNALS)))
        for table, window in zip(scores, windows, strict=True):
            for signals, row in zip(table[::-1], window[::-1], strict=False):
                for signal, value in SIGNALS.get(row[:-4].decode(), {}).items():
                    signals[signal] = value
        return scores


class Meeting(Room):
    """Says each line under a name of its own, with small talk after it."""

    def __init__(self, predictor, gap):
        super().__init__(Scripted(predictor.manifest))
        self.gap, self.said = gap, {}

    def say(self, **lines):
        for id_, line in lines.items():
            first, *rest = meeting([line, *CHATTER * self.gap], first=1000 * len(self.said))
            self.said[id_] = replace(first, id=id_)
            self.send(self.said[id_], *rest)
        return self

    def retract(self, id_):
        return self.send(Retract(conversation="c", id=id_))

    def card(self, anchor):
        (card,) = (card for card in self.document().cards.values() if card.anchor == anchor)
        return card

    def edit(self, card, **changes):
        return self.send(Edit(conversation="c", card=replace(card, **changes)))

    def cards(self):
        return {card.anchor: (card.status, card.restated) for card in self.document().cards.values()}


@pytest.fixture(params=[2, 30], ids=["near", "far"])
def room(predictor, request):
    return Meeting(predictor, request.param)


@pytest.mark.parametrize(("first", "again"), [(DECIDING, RECAP), (TASK, TASK)])
def test_the_first_restatement_takes_over_from_retracted_lines_and_the_rest_join_it(room, first, again):
    assert room.say(first=first, second=again, third=again).cards() == {
        "first": ("decided", ["second", "third"])
    }
    assert room.retract("first").cards() == {"second": ("decided", ["third"])}
    assert room.retract("second").cards() == {"third": ("decided", [])}


def test_a_restatement_takes_over_after_the_meeting_has_ended(room):
    room.say(first=DECIDING, recap=RECAP).send(End(conversation="c")).retract("first")
    assert room.cards() == {"recap": ("decided", [])} and room.json()["ended"]


def test_a_released_restatement_does_not_join_a_decision_that_came_after_it(room):
    room.say(first=DECIDING, recap=RECAP, other=OTHER).retract("first")
    assert room.cards() == {"recap": ("decided", []), "other": ("decided", [])}


def test_a_restatement_leaves_a_card_whose_words_are_corrected_to_contradict_it(room):
    first = room.say(first=DECIDING, recap=RECAP).said["first"]
    room.send(replace(first, text=CHANGED[1]))
    assert room.cards() == {"first": ("decided", []), "recap": ("decided", [])}
    assert room.send(replace(first, revision=1)).cards() == {"first": ("decided", ["recap"])}


def test_restoring_retracted_lines_takes_their_restatements_back(room):
    room.say(first=DECIDING, second=RECAP, third=RECAP).retract("first")
    room.send(replace(room.said["first"], revision=1))
    assert room.cards() == {"first": ("decided", ["second", "third"])}


@pytest.mark.parametrize("text", [DECIDING[1], "Something else entirely."])
def test_dismissing_a_card_puts_its_restatement_up_for_review_and_not_in_the_minutes(room, text):
    card = room.say(first=DECIDING, recap=RECAP).card("first")
    shown = room.edit(card, text=text, status="dismissed", locked=True).json()
    assert shown["decisions"] == [] and [each["anchor"] for each in shown["for_review"]] == ["recap"]
    assert room.card("first") == replace(card, text=text, status="dismissed", locked=True)


@pytest.mark.parametrize("locked", [False, True], ids=["undone", "restored"])
@pytest.mark.parametrize("late", [False, True], ids=["recap first", "dismissal first"])
def test_taking_back_a_dismissal_leaves_one_card(room, locked, late):
    card = room.say(first=DECIDING, **({} if late else {"recap": RECAP})).card("first")
    room.edit(card, status="dismissed", locked=True).say(**({"recap": RECAP} if late else {}))
    assert room.card("recap").status == "doubtful"
    assert list(room.edit(card, locked=locked).cards()) == ["first"]


def test_confirming_a_reviewed_restatement_gathers_those_that_follow(room):
    room.edit(room.say(first=DECIDING, second=RECAP).card("first"), status="dismissed", locked=True)
    room.edit(room.card("second"), status="decided", locked=True)
    assert list(room.say(third=RECAP).cards()) == ["first", "second"]


def test_a_persons_card_keeps_its_restatements_when_it_is_reworded_or_its_lines_go(room):
    card = room.say(first=DECIDING, second=RECAP).card("first")
    room.edit(card, locked=True).say(third=RECAP).retract("first")
    assert room.edit(card, text="No downloads.", locked=True).cards() == {"first": ("decided", ["second"])}


def test_a_restatement_said_after_a_confirmation_is_not_lost_to_a_dismissal(room):
    card = room.say(first=DECIDING).card("first")
    room.edit(card, locked=True).say(recap=RECAP).edit(card, status="dismissed", locked=True)
    assert room.card("recap").status == "doubtful"


def test_removing_a_persons_card_frees_its_restatement(room):
    card = room.say(first=DECIDING).card("first")
    room.retract("first").edit(card, id="mine", anchor="u1", utterances=["u1"], locked=True).say(recap=RECAP)
    assert list(room.cards()) == ["u1"]
    assert room.send(Discard(conversation="c", card="mine")).cards() == {"recap": ("decided", [])}
