"""The shapes of each vendor's JSON that writers.py doesn't write."""

import json

import pytest

from hearout.models.errors import InputError
from hearout.stream.transcripts import read


def heard(record):
    (said,) = read(json.dumps(record).encode(), "call.json")
    return [(each.speaker, each.role, each.start, each.text) for each in said]


def item(content, start=None):
    if start is None:
        return {"type": "punctuation", "alternatives": [{"content": content}]}
    times = {"start_time": str(start), "end_time": str(start + 0.25)}
    return {"type": "pronunciation", "alternatives": [{"content": content}], **times}


def test_aws_job_without_speakers_is_cut_into_sentences():
    items = [item("Go", 0.5), item("."), item("Now", 1), item("?")]
    assert heard({"results": {"items": items}}) == [(None, None, 0.5, "Go."), (None, None, 1, "Now?")]


def test_aws_channels_are_speakers_in_time_order():
    channels = [
        {"channel_label": "ch_0", "items": [item("Hello", 0), item("Fine", 6)]},
        {"channel_label": "ch_1", "items": [item("Late", 3), item("!")]},
    ]
    said = heard({"results": {"items": [], "channel_labels": {"channels": channels}}})
    assert said == [("ch_0", None, 0, "Hello"), ("ch_1", None, 3, "Late!"), ("ch_0", None, 6, "Fine")]


def test_aws_empty_segment_gives_nothing_and_an_unlisted_word_is_not_lost():
    segments = [{"start_time": "0", "speaker_label": "spk_0"}, {"start_time": "1", "speaker_label": ""}]
    results = {"items": [item("Go", 0), item("on", 2)], "speaker_labels": {"segments": segments}}
    assert heard({"results": results}) == [("spk_0", None, 0, "Go on")]


def test_call_analytics_is_a_helpdesk_chat():
    turns = [
        {"Content": "Hello.", "ParticipantRole": "AGENT", "BeginOffsetMillis": 500},
        {"Content": "Late.", "ParticipantRole": "CUSTOMER", "BeginOffsetMillis": 2000},
    ]
    assert heard({"Transcript": turns}) == [
        ("AGENT", "helpdesk", 0.5, "Hello."),
        ("CUSTOMER", "customer", 2, "Late."),
    ]


def test_deepgram_words_are_joined_by_speaker_and_0_is_a_speaker():
    words = [
        {"punctuated_word": word, "start": at, "end": at + 1, "speaker": speaker}
        for at, (word, speaker) in enumerate([("Go", 0), ("on.", 0), ("No.", 1)])
    ]
    record = {"results": {"channels": [{"alternatives": [{"words": words}]}]}}
    assert heard(record) == [("0", None, 0, "Go on."), ("1", None, 2, "No.")]


def test_assemblyai_without_speakers_is_read_from_its_words_in_milliseconds():
    words = [{"text": "Go.", "start": 170, "end": 400}, {"text": "Now.", "start": 900, "end": 1200}]
    record = {"status": "completed", "utterances": None, "words": words, "audio_duration": 2}
    assert heard(record) == [(None, None, 0.17, "Go."), (None, None, 0.9, "Now.")]


def test_unfinished_assemblyai_job_is_refused():
    with pytest.raises(InputError, match="not complete"):
        heard({"status": "processing", "audio_url": "call.mp3", "text": None})


def test_whisper_cpp_counts_milliseconds():
    record = {"transcription": [{"offsets": {"from": 1500, "to": 2000}, "text": " Go."}]}
    assert heard(record) == [(None, None, 1.5, "Go.")]


def test_zendesk_private_note_is_left_out_and_side_loaded_users_give_names_and_sides():
    comments = [
        {
            "id": at,
            "author_id": author,
            "public": public,
            "body": body,
            "created_at": f"2026-03-02T14:0{at}:00Z",
        }
        for at, (author, public, body) in enumerate(
            [(7, True, "Hello."), (7, False, "Hard one."), (9, True, "Late.")]
        )
    ]
    users = [{"id": 7, "name": "Sam", "role": "agent"}, {"id": 9, "name": "Jo", "role": "end-user"}]
    said = heard({"comments": comments, "users": users})
    assert said == [("Sam", "helpdesk", 0, "Hello."), ("Jo", "customer", 120, "Late.")]


def test_intercom_notes_and_events_are_left_out():
    sam = {"type": "admin", "name": "Sam"}
    parts = [
        {"part_type": "assignment", "body": None, "author": sam, "created_at": 1772460005},
        {"part_type": "note", "body": "<p>Hard one.</p>", "author": sam, "created_at": 1772460006},
        {
            "part_type": "comment",
            "body": "<p>Sorry.</p><p>1 &lt; 2</p>",
            "author": sam,
            "created_at": 1772460009,
        },
    ]
    opening = {"body": "<p>Late.</p>", "author": {"type": "lead", "name": None}}
    record = {
        "created_at": 1772460000,
        "source": opening,
        "conversation_parts": {"conversation_parts": parts},
    }
    assert heard(record) == [("lead", "customer", 0, "Late."), ("Sam", "helpdesk", 9, "Sorry. 1 < 2")]


def test_chatwoot_notes_and_activities_are_left_out():
    payload = [
        {"id": at, "content": text, "message_type": type_, "private": private, "created_at": 1772460000 + at}
        for at, (text, type_, private) in enumerate(
            [("Late.", 0, False), ("Assigned to Sam", 2, False), ("Hard one.", 1, True), ("Sorry.", 1, False)]
        )
    ]
    assert heard({"payload": payload}) == [(None, "customer", 0, "Late."), (None, "helpdesk", 3, "Sorry.")]


def test_stc3_file_gives_a_conversation_for_each_dialogue():
    dialogues = [
        {"id": id_, "turns": [{"sender": "customer", "utterances": ["Late.", "Again."]}]} for id_ in "ab"
    ]
    found = read(json.dumps(dialogues).encode(), "chats.json")
    assert [[(each.conversation, each.role) for each in said] for said in found] == [
        [("a", "customer")] * 2,
        [("b", "customer")] * 2,
    ]
