"""What must hold however messages are batched, repeated and revised."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins
from msgspec.structs import replace

from hearout.stream.messages import Delete, Delivery, End, Retract, Utterance
from tests.faults.verifier import same
from tests.stream.conversation.talk import CHATTER, DECISION, RECOVERY, SOURING, TASK, Room, chat, meeting

seeded = settings(derandomize=True, deadline=None, max_examples=30, database=None)
MONOLOGUE = ("Tove", " ".join(text for _, text in CHATTER * 3 + DECISION))
KINDS = {
    "meeting": (meeting, [*DECISION, *TASK, *CHATTER, MONOLOGUE]),
    "chat": (chat, SOURING + RECOVERY),
}


@st.composite
def conversations(draw, id_="c"):
    """Messages as a recogniser sends them, and the transcript that they leave."""
    make, lines = KINDS[draw(st.sampled_from(sorted(KINDS)))]
    chance = Random(draw(st.integers()))
    said = make(chance.choices(lines, k=chance.choice([2, 9, 30, 130])), id_)
    sent, left = list(said), {each.id: each for each in said}
    for at in chance.sample(range(1, len(said)), min(len(said) - 1, chance.randint(0, 4))):
        final, later = said[at], chance.randint(sent.index(said[at]) + 1, len(sent))
        match chance.choice(["revised", "retracted", "late", "interim"]):
            case "revised":
                sent.insert(later, final)
                sent[sent.index(final)] = replace(final, text=chance.choice(lines)[1] + " Hm.")
            case "retracted":
                sent.insert(later, Retract(conversation=id_, id=final.id))
                del left[final.id]
            case "late":
                sent.insert(later, final)
                sent.remove(final)
            case "interim":
                sent.insert(sent.index(final), replace(final, text=final.text[:5], final=False))
    return [*sent, End(conversation=id_)], [*left.values(), End(conversation=id_)]


@seeded
@given(conversations("a"), conversations("b"), st.integers().map(Random))
def test_events_do_not_depend_on_batching_or_redelivery(predictor, one, other, chance):
    queues = [list(one[0]), list(other[0])]
    merged = [chance.choice([each for each in queues if each]).pop(0) for _ in one[0] + other[0]]
    inbox = [Delivery(message, str(at), 0.0) for at, message in enumerate(merged)]
    room, done = Room(predictor), 0
    while done < len(inbox):
        again, size = chance.choice([0, 0, 1, 7]), chance.choice([1, 1, 2, 5, 40])
        room.engine.process(inbox[max(done - again, 0) : done + size])
        done += size
    room.engine.process(inbox)
    for id_, (messages, _) in {"a": one, "b": other}.items():
        same(to_builtins(room.events(id_)), to_builtins(Room(predictor).send(*messages).events(id_)), id_)


@seeded
@given(conversations())
def test_revisions_leave_the_scores_of_a_clean_transcript(predictor, conversation):
    revised, clean = (Room(predictor).send(*messages).json() for messages in conversation)
    assert revised["utterances"] == clean["utterances"]
    for part in ("quality", "turns"):
        same(revised.get(part), clean.get(part), part)


@seeded
@given(conversations())
def test_events_are_numbered_and_cards_rest_on_what_is_there(predictor, conversation):
    room = Room(predictor).send(*conversation[0])
    numbers, document = [event.number for event in room.events()], room.document()
    assert numbers == list(range(1, len(numbers) + 1))
    for card in document.cards.values():
        assert {card.anchor, *card.utterances, *card.issue, *card.restated} <= set(document.lines)
        assert card.status != "proposed"


def test_a_message_that_came_before_its_conversation_does_nothing_when_redelivered(predictor):
    messages = [Delete(conversation="c"), Utterance(conversation="c", text="Hello.")]
    inbox, room = [Delivery(message, str(at), 0.0) for at, message in enumerate(messages)], Room(predictor)
    for _ in range(2):
        room.engine.process(inbox)
    assert not room.document().deleted
