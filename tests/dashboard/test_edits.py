import json
import signal

import pytest

from hearout.models import corpora
from tests.dashboard.team import CARD, MEETING, Team, error, until
from tests.serving import path_of, serving


def cards(team, conversation):
    """Each card as its last event left it."""
    held = {}
    for event in team.get(conversation, "/events"):
        if event["type"] == "card":
            held[event["card"]["id"]] = event["card"]
        elif event["type"] == "withdrawn":
            del held[event["id"]]
    return held


def first_decision(team, conversation):
    """Without `locked`, as a client that sends it back to confirm it would leave that out."""
    card = cards(team, conversation)[team.get(conversation)["decisions"][0]["id"]]
    return {name: value for name, value in card.items() if name != "locked"}


def texts(document, kind="decisions"):
    return [card["text"] for card in document[kind]]


def test_edit_reaches_every_viewer(team, meeting):
    last = team.get(meeting, "/summary")["number"]
    with team.follow(meeting, last) as one, team.follow(meeting, last) as other:
        team.change("PUT", meeting, "/cards/mine", CARD)
        team.change("PUT", meeting, "/speakers", {"speaker": "Mina", "name": "Mina K"})
        team.change("PUT", meeting, "/title", {"title": "Launch"})
        seen = [until(socket, lambda event: event.get("title") == "Launch") for socket in (one, other)]
    assert seen[0] == seen[1]
    assert [event["type"] for event in seen[0]] == ["card", "renamed", "described"]
    assert seen[0][0]["card"].items() >= {**CARD, "locked": True, "confidence": 1}.items()


def test_no_revision_replay_or_crash_overwrites_what_a_person_did(tmp_path):
    with serving(data=tmp_path) as first:
        team = Team(first)
        meeting = team.meeting()
        edited = {**first_decision(team, meeting), "text": "Launch on 16 March"}
        team.change("PUT", meeting, f"/cards/{edited['id']}", edited)
        team.change("PUT", meeting, "/cards/mine", CARD)
        team.change("PUT", meeting, "/speakers", {"speaker": "Mina", "name": "Mina K"})
        acknowledged = team.get(meeting)
        first.process.send_signal(signal.SIGKILL)
    with serving(data=tmp_path) as team.server:
        assert team.get(meeting) == acknowledged
        team.send(meeting, *MEETING)
        assert team.get(meeting) == acknowledged
        team.send(meeting, *({**line, "text": "The weather is mild."} for line in MEETING))
        team.send(meeting, {"type": "retract", "id": "u5"}, {"type": "retract", "id": edited["anchor"]})
        document = team.get(meeting)
    assert {"Launch on 16 March", CARD["text"]} <= set(texts(document))
    assert "Mina" not in {line["speaker"] for line in document["utterances"]}


def test_dismissed_card_stays_away_when_its_lines_are_rescored_until_that_is_undone(team, meeting):
    card = first_decision(team, meeting)
    team.change("PUT", meeting, f"/cards/{card['id']}", {**card, "status": "dismissed"})
    team.send(meeting, *({**line, "text": f"{line['text']} Yes."} for line in MEETING[:4]))
    assert card["anchor"] not in [each["anchor"] for each in team.get(meeting)["decisions"]]
    team.change("PUT", meeting, f"/cards/{card['id']}", {**card, "locked": False})
    assert cards(team, meeting)[card["id"]] == {**card, "locked": False}


def test_only_a_persons_own_card_can_be_removed(team, meeting):
    before = team.get(meeting)
    team.change("PUT", meeting, "/cards/a%2Fb", CARD)
    assert "a/b" in cards(team, meeting)
    team.change("DELETE", meeting, "/cards/a%2Fb")
    assert team.get(meeting) == before
    models = path_of(meeting, f"/cards/{before['decisions'][0]['id']}")
    assert "dismissed" in error(team.request("DELETE", models), 400)


def test_two_labels_with_one_name_are_merged(team, meeting):
    team.change("PUT", meeting, "/speakers", {"speaker": "Tomas", "name": "Mina"})
    assert {line["speaker"] for line in team.get(meeting)["utterances"]} == {"Mina", "Priya", "Owen"}


def test_invalid_edit_is_refused_by_its_field(team, meeting):
    before = team.get(meeting, "/events")
    for rest, body, named in [
        ("/cards/mine", {**CARD, "text": " "}, "`text`"),
        ("/cards/mine", {**CARD, "text": "x" * 10_001}, "`text`"),
        ("/cards/mine", {**CARD, "status": "maybe"}, "`status`"),
        ("/cards/mine", {**CARD, "confidence": 2}, "`confidence`"),
        ("/cards/mine", {**CARD, "start": -1}, "`start`"),
        ("/cards/mine", {**CARD, "anchor": "u99"}, "`anchor`"),
        ("/cards/mine", {**CARD, "agreement": ["u1", "u99"]}, "`agreement`"),
        ("/cards/mine", {**CARD, "id": "other"}, "`id`"),
        ("/cards/mine", [CARD], "`object`"),
        ("/cards/d999", CARD, "the model's"),
        ("/cards/" + "x" * 257, CARD, "`id`"),
        ("/title", {"title": ""}, "`title`"),
        ("/speakers", {"speaker": "Mina"}, "`name`"),
    ]:
        assert named in error(team.request("PUT", path_of(meeting, rest), json=body), 400)
    assert team.get(meeting, "/events") == before


def test_chat_takes_no_card(team):
    chat = team.send(team.id("chat"), {"id": "u5", "role": "customer", "text": "Hello."})
    assert "no cards" in error(team.request("PUT", path_of(chat, "/cards/mine"), json=CARD), 400)


def test_why_weighs_each_word_of_a_cards_evidence_and_changes_nothing(team, meeting):
    before, card = team.get(meeting, "/events"), first_decision(team, meeting)
    weighed = {
        each["id"]: each["words"] for each in team.get(meeting, f"/cards/{card['id']}/why")["utterances"]
    }
    said = {line["id"]: line["text"] for line in MEETING}
    assert card["anchor"] in weighed
    assert all([word["text"] for word in words] == said[id_].split() for id_, words in weighed.items())
    weights = [word["weight"] for words in weighed.values() for word in words]
    assert max(map(abs, weights)) == 1
    assert max(weights) > 0
    assert team.get(meeting, "/events") == before
    assert "no card" in error(team.request("GET", path_of(meeting, "/cards/d999/why")), 404)


@pytest.mark.parametrize("text", ["Agreed.", "…", "We will paint the shed green, then rest. " * 300], ids=len)
def test_why_keeps_every_word_of_a_short_or_long_line(team, text):
    meeting = team.send(team.id("odd"), {"id": "u5", "text": text})
    team.change("PUT", meeting, "/cards/mine", CARD)
    (weighed,) = team.get(meeting, "/cards/mine/why")["utterances"]
    assert [word["text"] for word in weighed["words"]] == text.split()
    team.send(meeting, {"type": "retract", "id": "u5"})
    assert team.get(meeting, "/cards/mine/why") == {"utterances": []}


def test_corrected_meetings_export_as_data_that_the_trainer_reads(team, meeting, tmp_path):
    team.meeting("untouched")
    wrong = first_decision(team, meeting)
    team.change("PUT", meeting, f"/cards/{wrong['id']}", {**wrong, "status": "dismissed"})
    team.change("PUT", meeting, "/cards/mine", {**CARD, "resolution": ["u5"], "agreement": ["u6"]})
    exported = team.request("GET", "/api/corrections")
    assert exported.content == team.request("GET", path_of(meeting, "/export/training.jsonl")).content
    assert json.loads(exported.text)["id"] == meeting
    (tmp_path / "corrections.jsonl").write_bytes(exported.content)
    (read,) = corpora.load([tmp_path]).meetings
    assert [line.text for line in read.utterances] == [line["text"] for line in MEETING]
    assert ([4], [5]) in [(decision.resolution, decision.agreement) for decision in read.decisions]
    dismissed = [line["id"] for line in MEETING].index(wrong["anchor"])
    assert all(dismissed not in decision.resolution for decision in read.decisions)


def test_export_is_a_download_named_after_the_title(team, meeting):
    team.change("PUT", meeting, "/title", {"title": 'Café "plans"\r\na/../b'})
    response = team.request("GET", path_of(meeting, "/export/md"))
    assert response.headers["content-disposition"] == (
        "attachment; filename=\"Caf_-plans-a-b.md\"; filename*=UTF-8''Caf%C3%A9-plans-a-b.md"
    )
    assert "docx" in error(team.request("GET", path_of(meeting, "/export/pdf")), 400)
