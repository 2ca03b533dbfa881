import pytest
from msgspec.structs import replace

from hearout.stream import events
from hearout.stream.conversation import action_items
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Piece
from hearout.stream.messages import Edit, End, Rename, Retract, Tick, Utterance
from tests.stream.conversation.talk import CHATTER, DECISION, TASK, Room, meeting

END = End(conversation="c")


@pytest.fixture
def room(predictor):
    return Room(predictor)


def test_a_decision_gets_one_card_in_the_speakers_words(room):
    (card,) = room.send(*meeting(CHATTER + DECISION + CHATTER), END).json()["decisions"]
    assert card["text"] == "Let's pull the export button from this release."
    assert (card["anchor"], card["proposed_by"], card["issue"]) == ("u6", "Raj", ["u5"])
    assert "Ines" in card["agreed_by"]


def test_the_card_shows_before_the_meeting_goes_on(room):
    assert len(room.send(*meeting(DECISION)).json()["decisions"]) == 1


def test_small_talk_gets_no_card(room):
    document = room.send(*meeting(CHATTER), END).json()
    assert document["decisions"] == document["action_items"] == []


def test_an_action_item_has_its_owner_and_due_date(room):
    (item,) = room.send(*meeting(CHATTER + TASK), END).json()["action_items"]
    assert (item["owner"], item["due"]) == ("Raj", "by Thursday")


def test_a_recap_joins_its_card(room):
    recap = [("Ines", "So to recap, we agreed to pull the export button from this release."), ("Raj", "Yes.")]
    assert len(room.send(*meeting(DECISION + CHATTER * 4 + recap), END).json()["decisions"]) == 1


@pytest.mark.parametrize("since", [0, 30])
def test_retracting_a_decision_withdraws_its_card(room, since):
    room.send(*meeting(DECISION + CHATTER * since))
    room.send(*(Retract(conversation="c", id=f"u{at}") for at in (1, 2, 3)), END)
    assert room.json()["decisions"] == []


@pytest.mark.parametrize("status", ["decided", "dismissed"])
def test_the_model_leaves_a_persons_card_alone(room, status):
    said = meeting(DECISION)
    (card,) = (card for card in room.send(*said).document().cards.values() if card.kind == "decision")
    edited = replace(card, text="No export button in 2.0", status=status, locked=True)
    room.send(Edit(conversation="c", card=edited), replace(said[1], text="Let's drop the button."))
    room.send(*meeting(CHATTER, first=4), END)
    assert [card for card in room.document().cards.values() if card.kind == "decision"] == [edited]


def test_two_people_saying_yes_are_two_utterances(room):
    yes = Utterance(conversation="c", text="Yes.")
    assert len(room.send(yes, yes).json()["utterances"]) == 2


def test_interim_text_is_shown_and_not_scored(room):
    (said,) = meeting(DECISION[1:2])
    document = room.send(replace(said, final=False)).document()
    assert ([each.text for each in document.interim], document.acts) == ([said.text], {})
    assert room.send(said).document().interim == []


def test_the_end_of_a_monologue_is_scored(room):
    monologue = " ".join(text for _, text in CHATTER * 20 + DECISION[1:2])
    (card,) = room.send(*meeting([("Raj", monologue), *DECISION[2:]]), END).json()["decisions"]
    assert "pull the export button" in card["text"]


def test_renaming_a_speaker_renames_their_cards(room):
    room.send(*meeting(DECISION), Rename(conversation="c", speaker="Raj", name="Rajesh"))
    assert room.json()["decisions"][0]["proposed_by"] == "Rajesh"


def test_silence_ends_a_meeting_and_speech_reopens_it(room):
    room.send(*meeting(CHATTER)).send(Tick(conversation="c"), at=Settings.end_after)
    assert room.json()["ended"]
    room.send(*meeting(TASK, first=5), at=Settings.end_after + 1)
    assert events.Reopened in map(type, room.events()) and not room.json()["ended"]


def test_sensitivity_moves_the_threshold():
    assert Settings(sensitivity=0.9).threshold(0.4) < Settings().threshold(0.4) == pytest.approx(0.4)


@pytest.mark.parametrize(
    "text",
    [
        "Wir verschieben den Start auf Montag, wenn alle damit einverstanden sind.",
        "Vamos a dejar el lanzamiento para el lunes, si todos están de acuerdo.",
        "On reporte le lancement à lundi, si tout le monde est d'accord.",
        "如果大家都同意，我们就把发布推迟到星期一。",
    ],
)
def test_another_language_is_named_and_not_scored(room, text):
    document = room.send(*meeting([("A", text)] * 4), END).json()
    assert "not in English" in document["notice"]
    assert document["decisions"] == [] and document["utterances"][0]["acts"] is None


def test_jargon_is_still_english(room):
    text = "Kubelet OOM-killed the etcd sidecar on staging, so Grafana paged Thandiwe about p99 latency."
    assert "notice" not in room.send(*meeting([("A", text)] * 8)).json()


def test_the_stored_state_does_not_grow(room):
    sizes = []
    for first in range(0, 1200, 300):
        room.send(*meeting((DECISION + TASK + CHATTER[:4]) * 30, first=first))
        sizes.append(len(room.engine.ledger.load({"c": []})["c"].state))
    assert max(sizes) < 1.2 * sizes[0]


@pytest.mark.parametrize(
    ("lines", "owner"),
    [
        ([("Ines", "I'll book the room.")], "Ines"),
        ([("Ines", "Can someone book the room?"), ("Raj", "Leave it with me.")], "Raj"),
        ([("Ines", "Marek will book the room.")], "Marek"),
        ([("Ines", "The room needs booking.")], None),
    ],
)
def test_owner(lines, owner):
    pieces = [Piece(str(at), speaker, None, (0, at), text, b"") for at, (speaker, text) in enumerate(lines)]
    assert action_items.owner(pieces, list(range(len(pieces)))) == owner


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send it by the end of the week.", "by the end of the week"),
        ("Send Monday's figures before lunch.", "before lunch"),
        ("i'll ring them tomorrow morning", "tomorrow morning"),
        ("I'll ring them.", None),
    ],
)
def test_due(text, due):
    assert action_items.due(text) == due


@pytest.mark.parametrize(
    "later",
    [
        "Let's not renew the Acme cleaning contract on Friday.",
        "Let's renew the Acme cleaning contract on Monday.",
    ],
)
def test_a_changed_decision_is_not_taken_for_a_repeat(room, later):
    first = "Let's renew the Acme cleaning contract on Friday."
    lines = [line for text in (first, later) for line in [("Raj", text), *DECISION[2:], *CHATTER * 3]]
    assert [card["text"] for card in room.send(*meeting(lines), END).json()["decisions"]] == [first, later]


def test_confirming_one_card_of_a_monologue_keeps_the_others(room):
    filler = " ".join(text for _, text in CHATTER * 3)
    text = f"I'll send the budget to finance by Friday. {filler} I'll book the venue tomorrow morning."
    before = room.send(*meeting([("Raj", text)])).document().cards
    room.send(Edit(conversation="c", card=replace(next(iter(before.values())), locked=True)))
    assert len(before) >= 2 and room.send(*meeting(CHATTER, first=1)).document().cards.keys() == before.keys()


def test_a_decision_soon_after_another_language_gets_its_card(room):
    german = [("A", "Wir verschieben den Start auf Montag, wenn alle damit einverstanden sind.")] * 12
    assert len(room.send(*meeting(german + DECISION + CHATTER * 3), END).json()["decisions"]) == 1


def test_a_private_note_does_not_turn_a_meeting_into_a_chat(room):
    note = Utterance(conversation="c", role="helpdesk", private=True, text="Listening in.")
    assert room.send(*meeting(DECISION), note).json()["kind"] == "meeting"


def test_an_earlier_wording_comes_back_only_as_a_new_revision(room):
    (friday,) = meeting([("Raj", "Friday.")])
    room.send(friday, replace(friday, text="Monday."), friday)
    assert room.json()["utterances"][0]["text"] == "Monday."
    assert room.send(replace(friday, revision=2)).json()["utterances"][0]["text"] == "Friday."


def test_two_votes_in_the_same_words_are_two_decisions(room):
    vote = [
        ("Ines", "I move that the council approve this appointment."),
        ("Raj", "Second."),
        ("Tove", "All in favour? Motion carries."),
    ]
    assert len(room.send(*meeting((vote + CHATTER * 3) * 2), END).json()["decisions"]) == 2
