import json

import pytest

from hearout.stream import messages, offline
from tests.dashboard.team import MEETING, error, sample
from tests.serving import path_of


@pytest.mark.parametrize("lines", [MEETING, sample("no-internet")], ids=["meeting", "chat"])
def test_speech_posted_a_line_at_a_time_gives_the_document_that_analyze_gives(team, predictor, lines):
    spoken = [{"conversation": team.id("live"), **line} for line in lines]
    for line in spoken:
        assert team.call("POST", "/api/utterances", json=line) == {"accepted": 1}
    team.change("POST", team.id("live"), "/end")
    (expected,) = offline.analyze([list(map(messages.parse, spoken))], predictor)
    assert team.get(team.id("live")) == expected.as_json()


def test_two_people_saying_yes_are_two_utterances_and_a_repeat_with_an_id_is_one(team):
    yes = {"text": "Yes."}
    conversation = team.send(team.id("yes"), yes, yes, {**yes, "id": 7}, {**yes, "id": "7"})
    assert len(team.get(conversation)["utterances"]) == 3


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"text": None}, "`text`"),
        ({"text": " \n"}, "`text`"),
        ({"text": "x" * 100_001}, "100000 - at `text`"),
        ({"conversation": ""}, "`conversation`"),
        ({"conversation": "x" * 257}, "256 - at `conversation`"),
        ({"speaker": ["Mina"]}, "`speaker`"),
        ({"start": "00:05"}, "`start`"),
        ({"end": -1}, "`end`"),
        ({"final": "yes"}, "`final`"),
        ({"role": "agent"}, "`role`"),
        ({"type": "shout"}, "`type`"),
        ({"type": "delete"}, "`type`"),
        ({"type": "tick"}, "`type`"),
    ],
)
def test_invalid_message_is_refused_by_its_field_and_its_list_is_not_taken(team, fields, named):
    reason = error(team.post(team.id("bad"), {"text": "Fine."}, {"text": "Hello.", **fields}), 400)
    assert named in reason
    assert "Item 1" in reason
    assert team.listed() == []


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"", "Not valid JSON"),
        (b'{"conversation": "a", "text": "caf\xe9"}', "Not valid JSON"),
        (b'{"conversation": "a", "text": "\\ud800"}', "Not valid JSON"),
        (b'{"conversation": "a", "text": "Hi.", "start": NaN}', "Not valid JSON"),
        (b'{"conversation": "a", "text": "Hi.", "start": 1e999}', "Not valid JSON"),
        (b"[" * 100_000, "nested"),
        (b'"Hello."', "JSON object"),
        (b'{"text": "Hello."}', "`conversation`"),
        (b'{"conversation": "a"}', "`text`"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_malformed_body_is_refused_with_its_cause(team, body, named):
    assert named in error(team.request("POST", "/api/utterances", content=body), 400)


def test_batch_over_the_limit_is_refused_whole(team):
    assert "10,000" in error(team.post(team.id("many"), *[{"text": "Hi."}] * 10_001), 413)
    assert team.listed() == []


def test_empty_list_and_the_end_of_nothing_change_nothing(team):
    team.send(team.id("nothing"))
    team.send(team.id("nothing"), {"type": "end"}, {"type": "retract", "id": "u1"})
    assert "no conversation" in error(team.post(team.id("nothing"), {"type": "retitle", "title": "A"}), 404)
    assert team.listed() == []


@pytest.mark.parametrize("name", ["a/events", "50% & more?#", "%2F", "会議 🙂", "<b>'\"\\\n", "nul\0"])
def test_id_may_hold_any_character(team, name):
    conversation = team.send(f"{team.name} {name}", {"text": "Hello."})
    assert team.get(conversation)["id"] == conversation
    assert team.listed() == [conversation]
    assert json.loads(team.request("GET", path_of(conversation, "/export/json")).text)["id"] == conversation


def test_unknown_route_and_bad_parameter_answer_in_the_same_shape(team):
    assert "/openapi.json" in error(team.request("GET", "/api/nothing"), 404)
    assert "/openapi.json" in error(team.request("GET", "/api/utterances"), 405)
    assert "`limit`" in error(team.request("GET", "/api/conversations?limit=1001"), 400)
    assert "`kind`" in error(team.request("GET", "/api/conversations?kind=party"), 400)
