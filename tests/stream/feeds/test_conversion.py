import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearout.models.errors import InputError
from hearout.stream import feeds
from hearout.stream.feeds import memory, vendors
from hearout.stream.feeds.timeline import Timeline
from hearout.stream.messages import End, Retract, Utterance
from tests.stream.feeds.vendors import (
    CASES,
    assemblyai,
    attendee,
    aws,
    case,
    chatwoot,
    deepgram,
    resolved,
    vexa,
)


def play(vendor, *messages):
    recording = feeds.Recording(vendor, "meeting")
    sent = [each for message in messages for each in recording.convert(message)]
    return sent, [line for lines in recording.transcripts() for line in lines]


def heard(vendor, *messages):
    return [(line.start, line.text) for line in play(vendor, *messages)[1]]


def drafts(vendor, *messages):
    shown = {}
    for message in play(vendor, *messages)[0]:
        if isinstance(message, Retract):
            shown.pop(message.id, None)
        elif isinstance(message, Utterance) and not message.final:
            shown[message.id] = message.text
    return list(shown.values())


def ended(vendor, *messages):
    return isinstance(play(vendor, *messages)[0][-1], End)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("times", [1, 2])
def test_a_recorded_feed_is_recognised_and_read_however_often_it_is_played(path, times):
    vendor, messages, wanted = case(path)
    assert set(map(feeds.vendor_of, messages)) - {None} == {vendor}
    _, lines = play(vendor, *messages * times)
    assert [(line.speaker, line.start, line.text) for line in lines] == wanted
    assert drafts(vendor, *messages) == []


@pytest.mark.parametrize("fields", [{"conversation": "a", "text": "Hi", "type": "utterance"}, [1], None])
def test_other_json_is_not_taken_for_a_feed(fields):
    assert feeds.vendor_of(fields) is None


def test_a_bad_field_is_named():
    with pytest.raises(InputError, match=r"deepgram.*`start`"):
        play("deepgram", {"type": "Results", "start": "x"})


def test_another_vendors_message_is_refused_and_its_feed_named():
    with pytest.raises(InputError, match="Send it to the assemblyai feed"):
        play("deepgram", assemblyai(0, "Go.", 0))


def test_a_result_with_two_speakers_is_cut_where_they_change():
    _, lines = play("deepgram", deepgram("Ship it? Yes.", 2, speakers=[0, 0, 1]))
    assert [(line.speaker, line.start, line.text) for line in lines] == [
        ("0", 2, "Ship it?"),
        ("1", 4, "Yes."),
    ]


def test_speakers_of_different_channels_are_different_people():
    both = [deepgram("Hello.", 0, "r", speakers=[0], channel=(at, 2)) for at in (0, 1)]
    assert [line.speaker for line in play("deepgram", *both)[1]] == ["0", "ch_1/0"]


def test_a_flux_turn_counts_only_once_it_has_ended():
    turn = {"type": "TurnInfo", "request_id": "r", "turn_index": 0, "audio_window_start": 1}
    early = turn | {"event": "EagerEndOfTurn", "transcript": "We ship"}
    assert (heard("deepgram", early), drafts("deepgram", early)) == ([], ["We ship"])
    assert heard("deepgram", early, turn | {"event": "EndOfTurn", "transcript": "We ship."}) == [
        (1, "We ship.")
    ]


def test_aws_items_keep_their_punctuation_under_the_sdks_field_names():
    def item(content, start, speaker):
        kind = "pronunciation" if speaker else "punctuation"
        return {
            "item_type": kind,
            "content": content,
            "start_time": start,
            "end_time": start,
            "speaker": speaker,
        }

    items = [item("Ready", 1, "0"), item("?", 1, None), item("Yes", 2, "1"), item(".", 2, None)]
    result = {"result_id": "a", "is_partial": False, "start_time": 1, "end_time": 3, "channel_id": None}
    result["alternatives"] = [{"transcript": "Ready? Yes.", "items": items}]
    _, lines = play("aws", {"transcript": {"results": [result]}})
    assert [(line.speaker, line.text) for line in lines] == [("0", "Ready?"), ("1", "Yes.")]


def test_an_empty_final_clears_the_interim_text():
    interim = deepgram("Um", 0, final=False)
    assert drafts("deepgram", interim) == ["Um"]
    assert drafts("deepgram", interim, deepgram("", 0)) == []


def test_an_interim_that_arrives_after_its_final_is_not_shown():
    assert drafts("aws", aws("a", "We ship.", 0), aws("a", "We", 0, partial=True)) == []


def test_pending_text_replaces_only_its_own_speakers_drafts():
    first = vexa(pending=[("a1", {"text": "one"}), ("a2", {"text": "two"})])
    other = vexa(pending=[("b1", {"text": "other"})], speaker="Bo")
    assert drafts("vexa", first, other, vexa(pending=[("a3", {"text": "three"})])) == ["other", "three"]


def test_a_late_draft_never_takes_its_confirmed_segment_with_it():
    segment = [("s", {"text": "We ship.", "start": 1})]
    assert heard("vexa", vexa(segment), vexa(pending=segment), vexa()) == [(1, "We ship.")]


def test_a_confirmed_segment_can_be_retracted():
    retraction = {"type": "transcript_retract", "meeting": {"id": 7}, "segment_ids": ["s"]}
    assert heard("vexa", vexa([("s", {"text": "Thanks for watching."})]), retraction) == []


def test_vexas_three_kinds_of_time_share_one_clock():
    offset = {"text": "One.", "start": 4, "absolute_start_time": "2026-03-02T14:00:04Z"}
    dated = {"text": "Two.", "absolute_start_time": "2026-03-02T14:00:09+00:00"}
    unix = {"text": "Three.", "start": 1772460011.5}
    segments = vexa([("a", offset), ("b", dated), ("c", unix)])
    assert heard("vexa", segments) == [(4, "One."), (9, "Two."), (11.5, "Three.")]


def test_a_raw_turn_never_replaces_the_formatted_one():
    assert heard("assemblyai", assemblyai(0, "Go.", 1), assemblyai(0, "go", 1, formatted=False)) == [
        (1, "Go.")
    ]


def test_a_new_speaker_leaves_the_formatted_text_alone():
    revision = {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": "B"}]}
    [line] = play("assemblyai", assemblyai(0, "Go on.", 1), revision)[1]
    assert (line.speaker, line.start, line.text) == ("B", 1, "Go on.")


RECONNECTS = {
    "deepgram, named": [deepgram("One two.", 0, "a"), deepgram("Three.", 5, "a"), deepgram("Four.", 0, "b")],
    "deepgram, unnamed": [deepgram("One two.", 0), deepgram("Three.", 5), deepgram("Four.", 0)],
    "aws": [aws("a", "One two.", 0), aws("b", "Three.", 5), aws("c", "Four.", 0)],
    "assemblyai, unnamed": [
        assemblyai(0, "One two.", 0),
        assemblyai(1, "Three.", 5),
        assemblyai(0, "Four.", 0),
    ],
    "assemblyai, named": [
        {"type": "Begin", "id": "a"},
        assemblyai(0, "One two.", 0),
        assemblyai(1, "Three.", 5),
        {"type": "Begin", "id": "b"},
        assemblyai(0, "Four.", 0),
    ],
}


@pytest.mark.parametrize("name", RECONNECTS)
@pytest.mark.parametrize("times", [1, 2])
def test_speech_after_a_reconnect_follows_the_speech_before_it(name, times):
    messages = RECONNECTS[name] * times
    assert heard(name.partition(",")[0], *messages) == [(0, "One two."), (5, "Three."), (6, "Four.")]


def test_the_same_words_on_a_new_connection_are_new_speech():
    assert heard("deepgram", deepgram("Yes.", 0, "a"), deepgram("Yes.", 0, "b")) == [(0, "Yes."), (1, "Yes.")]


def test_a_result_that_is_only_late_is_not_taken_for_a_reconnect():
    messages = (
        aws("a", "One.", 0),
        aws("c", "Three.", 9),
        aws("b", "Two.", 4),
        aws("d", "Both.", 9, channel="ch_1"),
    )
    assert heard("aws", *messages) == [(0, "One."), (4, "Two."), (9, "Three."), (9, "Both.")]


def test_a_long_unnamed_stream_can_reconnect_and_be_played_again():
    first = [aws(f"a{at}", f"Line {at}.", 5 * at) for at in range(300)]
    lines = heard("aws", *first, *first, aws("b", "Back.", 3))
    assert len(lines) == 301
    assert lines[-2:] == [(1495, "Line 299."), (1500, "Back.")]


def test_memory_stays_small_and_holds_no_words_however_long_the_feed():
    timeline = Timeline("m", memory.Memory(), dict, relayed=True)
    for at in range(500):
        timeline.follow(vendors.read("deepgram", deepgram("Confidential.", at, f"r{at}")))
        timeline.follow(
            vendors.read("vexa", vexa(pending=[(str(at), {"text": "Hush"})], speaker=f"Name {at}"))
        )
    kept = memory.encode(timeline.memory)
    assert len(kept) < 10_000
    assert not any(word in kept for word in (b"Confidential", b"Hush", b"Name"))


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_a_chat_comes_out_the_same_and_ended_in_any_order(order):
    messages = (
        chatwoot(1, "Help.", 10),
        chatwoot(2, "Done.", 20),
        chatwoot(3, "Ta.", 45),
        resolved(3, account_id=1),
    )
    shuffled = [messages[at] for at in order]
    assert heard("chatwoot", *shuffled) == [(0, "Help."), (10, "Done."), (35, "Ta.")]
    assert ended("chatwoot", *shuffled)


def test_a_new_message_reopens_a_chat_and_a_stale_resolution_does_not_end_it():
    assert not ended("chatwoot", chatwoot(1, "Help.", 0), resolved(1), chatwoot(2, "Again.", 9), resolved(1))


def test_the_survey_after_a_resolution_leaves_the_chat_ended():
    assert ended(
        "chatwoot", chatwoot(1, "Help.", 0), resolved(1), chatwoot(2, "Rate us.", 9, kind="template")
    )


@pytest.mark.parametrize("fields", [{"private": True}, {"kind": "activity"}, {"kind": 2}, {"content": None}])
def test_notes_activity_and_bare_attachments_give_no_utterance(fields):
    assert heard("chatwoot", chatwoot(1, "Assigned to Ada.", 0, **fields)) == []


def test_the_role_comes_from_the_type_even_with_no_sender_and_the_guides_date():
    reply = chatwoot(2, "Hello.", 0, kind="outgoing", sender=None, created_at="2026-03-02 14:00:07 UTC")
    _, lines = play("chatwoot", chatwoot(1, "Hi.", 0), reply)
    assert [(line.role, line.speaker, line.start) for line in lines] == [
        ("customer", "Ada", 0),
        ("helpdesk", None, 7),
    ]


def test_a_deleted_message_stays_deleted_when_its_creation_comes_late():
    created = chatwoot(1, "My card number is 1234.", 0)
    deleted = created | {"event": "message_updated", "content_attributes": {"deleted": True}}
    assert heard("chatwoot", created, deleted) == heard("chatwoot", deleted, created) == []


def test_an_updated_caption_replaces_the_earlier_one_in_either_order():
    short, whole = attendee("We ship", 3), attendee("We ship on Friday.", 3, seconds=2)
    assert heard("attendee", short, whole) == heard("attendee", whole, short) == [(0, "We ship on Friday.")]


def test_a_bot_that_has_left_ends_its_meeting():
    left = {"bot_id": "bot_1", "trigger": "bot.state_change", "data": {"new_state": "ended"}}
    assert ended("attendee", attendee("Bye.", 0), left)
    status = {"type": "meeting.status", "meeting": {"id": 7}}
    assert ended("vexa", status | {"payload": {"status": "completed"}})
    assert play("vexa", status | {"payload": {"status": "active"}})[0] == []


def test_speech_after_a_bot_has_left_is_not_ended_line_by_line():
    crashed = {"bot_id": "bot_1", "trigger": "bot.state_change", "data": {"new_state": "fatal_error"}}
    assert not ended("attendee", attendee("Bye.", 0), crashed, attendee("Back again.", 5))


def test_a_status_that_gives_no_meeting_id_ends_the_conversation_in_the_address():
    status = {"type": "meeting.status", "meeting": {"native_id": "abc"}, "payload": {"status": "completed"}}
    assert play("vexa", status)[0] == [End(conversation="meeting")]


@pytest.mark.parametrize("customer", ["ch_1", "CH_1/0"])
def test_the_customer_is_a_channel_or_a_speaker_in_any_case(customer):
    timeline = Timeline("call", memory.Memory(), dict, relayed=True, customer=customer)
    both = [deepgram("Hello.", 0, "r", speakers=[0], channel=(at, 2)) for at in (0, 1)]
    sent = [each for message in both for each in timeline.follow(vendors.read("deepgram", message))]
    assert [each.role for each in sent] == ["helpdesk", "customer"]


def spoiled(value, draw):
    """The value with one part of it, at any depth, replaced."""
    if isinstance(value, dict | list) and value and draw(st.integers(0, 5)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[key] = spoiled(value[key], draw)
        return copy
    return draw(
        st.sampled_from([None, True, -1, 0, 10**30, 1e308, -1e308, "", " ", "x" * 300, [], {}, [None]])
    )


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_no_message_raises_anything_but_an_input_error(data):
    samples = [case(path)[:2] for path in CASES] + [("attendee", [attendee("One.", 1), attendee("Two.", 0)])]
    vendor, messages = data.draw(st.sampled_from(samples))
    at = data.draw(st.integers(0, len(messages) - 1))
    try:
        _, lines = play(vendor, *messages[:at], spoiled(messages[at], data.draw), *messages[at:])
    except InputError:
        return
    assert all(line.text and 0 <= (line.start or 0) <= 1e11 for line in lines)
