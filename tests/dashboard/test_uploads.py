import json

import pytest

from tests.dashboard.team import MEETING, error

NAMED_LINES = "\n".join(f"{line['speaker']}: {line['text']}" for line in MEETING).encode()


def upload(team, content=NAMED_LINES, token=None, **params):
    params = {"name": "launch.txt", **params}
    answer = team.call("POST", "/api/uploads", token=token, content=content, params=params)
    team.settle()
    return answer["conversations"]


def json_lines(*messages):
    return "\n".join(map(json.dumps, messages)).encode()


def test_file_becomes_an_ended_conversation_titled_with_its_name(team):
    (made,) = upload(team, name="C:\\Users\\me\\launch.txt", token=team.make_token("send"))
    document = team.get(made["id"])
    assert made["utterances"] == len(MEETING)
    assert [line["text"] for line in document["utterances"]] == [line["text"] for line in MEETING]
    assert (document["title"], document["ended"]) == ("launch.txt", True)
    assert document["decisions"]


def test_same_file_again_adds_nothing_and_keeps_peoples_names(team):
    content = json_lines(
        {"conversation": "c", "speaker": "0", "text": "Hello."},
        {"conversation": "c", "type": "retitle", "title": "The file's title"},
        {"conversation": "c", "type": "rename", "speaker": "0", "name": "The file's name"},
    )
    (made,) = upload(team, content, team.make_token("send"), name="c.jsonl")
    document = team.get(made["id"])
    assert (document["title"], document["utterances"][0]["speaker"]) == (
        "The file's title",
        "The file's name",
    )
    team.change("PUT", made["id"], "/title", {"title": "Mine"})
    team.change("PUT", made["id"], "/speakers", {"speaker": "0", "name": "Mina"})
    before = team.get(made["id"], "/events")
    assert upload(team, content, name="c.jsonl") == [made]
    assert team.get(made["id"], "/events") == before


def test_other_content_another_team_or_a_deletion_gives_the_same_name_a_new_conversation(team, rivals):
    made = [upload(team), upload(team, NAMED_LINES + b"\nMina: Bye."), upload(rivals)]
    team.change("DELETE", made[0][0]["id"])
    made.append(upload(team))
    assert len({each["id"] for (each,) in made}) == 4
    assert len(team.listed()) == 2


def test_file_of_several_conversations_lands_in_the_uploaders_team(team, rivals):
    content = json_lines(*({"conversation": id_, "team": rivals.name, "text": "Hello."} for id_ in "ab"))
    made = upload(team, content, name="two.jsonl")
    assert [team.get(each["id"])["title"] for each in made] == ["two.jsonl: a", "two.jsonl: b"]
    assert rivals.listed() == []


def test_token_with_no_team_can_upload_for_one(team, server):
    params = {"name": "launch.txt", "team": team.name}
    (made,) = server.client.post("/api/uploads", content=NAMED_LINES, params=params).json()["conversations"]
    team.settle()
    assert team.listed() == [made["id"]]


def test_naming_the_customer_makes_a_chat(team):
    (made,) = upload(team, b"Ann: My parcel is late.\nBo: I'll look.\nAnn: Thanks.", customer="Ann")
    assert [turn["role"] for turn in team.get(made["id"])["turns"]] == ["customer", "helpdesk", "customer"]


@pytest.mark.parametrize(
    ("content", "params", "named"),
    [
        (b"speaker,alpha,beta\nMina,Hello.,x\nRavi,Hi.,y\n", {}, "text_column"),
        (b"speaker,text\nMina,1\nRavi,2\nMina,3\n", {}, "text_column"),
        (b"start,speaker,text\n1000,Mina,Hello.\n3000,Ravi,Hi.\n", {}, "time_unit"),
        (b"time,speaker,text\n03/05/2026 10:00,Mina,Hi.\n04/05/2026 10:00,Ravi,Hi.\n", {}, "date_order"),
        (b"speaker,text\nMina,Hello.\nRavi,Hi.\n", {"kind": "helpdesk"}, "customer"),
        (b"speaker,text\nMina,Hello.\nRavi,Hi.\n", {"customer": "Jo"}, "customer"),
        (b"speaker,text\nMina,Hello.\nRavi,Hi.\n", {"customer": "Mina", "kind": "meeting"}, "kind"),
    ],
)
def test_unclear_file_is_told_the_parameter_that_settles_it_and_no_flag(team, content, params, named):
    refused = team.request("POST", "/api/uploads", content=content, params={"name": "a.csv", **params})
    assert f"the parameter `{named}`" in error(refused, 400)
    assert "--" not in refused.text


def test_file_that_cannot_be_read_is_refused_whole_by_its_name(team):
    deleting = json_lines({"conversation": "c", "text": "Hello."}, {"conversation": "c", "type": "delete"})
    for content, named in [
        (b"", "bad.dat"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "bad.dat"),
        (deleting, "`type`"),
    ]:
        assert named in error(team.request("POST", "/api/uploads?name=bad.dat", content=content), 400)
    assert "`name`" in error(team.request("POST", "/api/uploads", content=NAMED_LINES), 400)
    assert team.listed() == []
