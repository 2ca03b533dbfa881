"""Feeds through a real server."""

import base64
import hashlib
import hmac
import json
import sqlite3
import time

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from hearout.stream.feeds import vendors
from hearout.stream.feeds.backlog import Backlog, Webhook
from hearout.stream.feeds.intake import Source
from hearout.stream.stores.base import table_of
from tests.services import eventually
from tests.serving import DEADLINE, bearer, path_of, receive, serving
from tests.stream.feeds.vendors import CASES, assemblyai, attendee, aws, case, chatwoot, deepgram, resolved

ATTENDEE_KEY = b"\xfb\xff the attendee project's key"
SECRETS = {
    "HEAROUT_CHATWOOT_SECRET": "chatwoots-secret support:supports-secret",
    "HEAROUT_ATTENDEE_SECRET": base64.b64encode(ATTENDEE_KEY).decode(),
}


@pytest.fixture(scope="module")
def server():
    with serving(env=SECRETS) as server:
        yield server


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, timeout=DEADLINE, trust_env=False) as client:
        yield client


def post(server, vendor, *messages, **query):
    for message in messages:
        response = server.client.post(f"/api/feeds/{vendor}", json=message, params=query)
        assert response.is_success, response.text


def shown(server, conversation, wanted, ended=None):
    """Waits for these (speaker, start, text), or fails with those that there are."""
    found = []

    def check():
        document = server.client.get(path_of(conversation)).json()
        found[:] = [(each["speaker"], each["start"], each["text"]) for each in document.get("utterances", [])]
        return found == wanted and ended in (None, document["ended"]) and document

    try:
        return eventually(check)
    except AssertionError:
        assert found == wanted
        raise


def signed_by_chatwoot(client, message, secret="chatwoots-secret", age=0, path="/api/feeds/chatwoot"):
    body, stamp = json.dumps(message).encode(), str(int(time.time()) - age)
    signature = hmac.new(secret.encode(), f"{stamp}.".encode() + body, hashlib.sha256).hexdigest()
    headers = {"X-Chatwoot-Timestamp": stamp, "X-Chatwoot-Signature": f"sha256={signature}"}
    return client.post(path, content=body, headers=headers)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("split", ["each", "pairs", "lines", "socket"])
def test_every_case_gives_its_result_however_it_is_sent(server, path, split):
    vendor, messages, wanted = case(path)
    conversation = f"{vendor}/{split}"
    address = f"/api/feeds/{vendor}?conversation={conversation}"
    if split == "socket":
        with server.socket(address) as socket:  # closing at once must lose nothing
            for message in messages:
                socket.send(json.dumps(message))
    elif split == "lines":
        assert server.client.post(address, content=path.read_bytes()).is_success
    else:
        pairs = [messages[at : at + 2] for at in range(0, len(messages), 2)]
        post(server, vendor, *(messages if split == "each" else pairs), conversation=conversation)
    shown(server, conversation, wanted, ended=vendor == "chatwoot")
    events = server.get(conversation, "/events")
    assert not [[], *(event["interim"] for event in events if event["type"] == "interim")][-1]


@pytest.mark.parametrize(("path", "name"), [(CASES[-2], "chatwoot-1-58"), (CASES[-1], "vexa-7")])
def test_a_vendor_that_names_its_conversation_needs_no_name_in_the_address(server, path, name):
    vendor, messages, wanted = case(path)
    post(server, vendor, *messages)
    shown(server, name, wanted, ended=vendor == "chatwoot")


def test_a_chat_that_arrives_backwards_is_put_in_order(server):
    messages = [
        chatwoot(1, "Help.", 5, 60),
        chatwoot(2, "Done.", 20, 60, "outgoing"),
        chatwoot(3, "Ta.", 30, 60),
    ]
    post(server, "chatwoot", messages[2], resolved(3, 60), messages[1], messages[0], *messages)
    wanted = [("Ada", 0, "Help."), ("Ada", 15, "Done."), ("Ada", 25, "Ta.")]
    document = shown(server, "chatwoot-1-60", wanted, ended=True)
    assert [turn["role"] for turn in document["turns"]] == ["customer", "helpdesk", "customer"]


def test_feeds_keep_their_place_when_the_server_is_killed(tmp_path):
    with serving(data=tmp_path) as server:
        post(server, "deepgram", deepgram("One two.", 0, "a"), deepgram("Three.", 1, "b"), conversation="d")
        post(server, "aws", aws("a", "One two.", 0), conversation="w")
        post(
            server, "assemblyai", {"type": "Begin", "id": "a"}, assemblyai(0, "One two.", 0), conversation="a"
        )
        post(server, "chatwoot", chatwoot(2, "Anyone?", 30))
        shown(server, "chatwoot-1-58", [("Ada", 0, "Anyone?")])
        server.process.kill()
    with serving(data=tmp_path) as server:
        post(server, "deepgram", deepgram("Four.", 4, "b"), deepgram("Five.", 0, "c"), conversation="d")
        post(server, "aws", aws("b", "Three.", 0), conversation="w")
        revision = {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": "B"}]}
        again = {"type": "Begin", "id": "b"}
        post(server, "assemblyai", revision, again, assemblyai(0, "Three.", 1), conversation="a")
        post(server, "chatwoot", chatwoot(1, "Help.", 10), resolved(2))
        wanted = [(None, 0, "One two."), (None, 3, "Three."), (None, 6, "Four."), (None, 7, "Five.")]
        shown(server, "d", wanted)
        shown(server, "w", [("ch_0", 0, "One two."), ("ch_0", 2, "Three.")])
        shown(server, "a", [("B", 0, "One two."), ("A", 3, "Three.")])
        shown(server, "chatwoot-1-58", [("Ada", 0, "Help."), ("Ada", 20, "Anyone?")], ended=True)
        refusal = signed_by_chatwoot(
            httpx.Client(base_url=server.url, trust_env=False), chatwoot(3, "Hi.", 0)
        )
        assert (refusal.status_code, "--chatwoot-secret" in refusal.text) == (401, True)


def test_deleting_a_conversation_deletes_its_feeds_memory(server):
    post(server, "deepgram", deepgram("Confidential.", 0), conversation="gone")
    with server.store() as store:
        assert store.records(table_of("gone"))
        server.client.delete(path_of("gone")).raise_for_status()
        eventually(lambda: not store.records(table_of("gone")))


def test_a_relay_can_name_its_connections_and_its_customer(server):
    query = {"conversation": "call", "customer": "ch_1"}
    post(server, "aws", aws("a", "Hello.", 0), stream="first", **query)
    post(server, "aws", aws("a", "My bill is wrong.", 5, channel="ch_1"), stream="second", **query)
    document = shown(server, "call", [("ch_0", 0, "Hello."), ("ch_1", 6, "My bill is wrong.")])
    assert [turn["role"] for turn in document["turns"]] == ["helpdesk", "customer"]


def test_the_secret_that_signed_a_chat_gives_it_its_team(server, stranger):
    assert signed_by_chatwoot(stranger, chatwoot(1, "Ours.", 0, 61)).is_success
    assert signed_by_chatwoot(stranger, chatwoot(1, "Theirs.", 0, 61), "supports-secret").is_success
    shown(server, "chatwoot-1-61", [("Ada", 0, "Ours.")])
    shown(server, "support-chatwoot-1-61", [("Ada", 0, "Theirs.")])
    listed = server.client.get("/api/conversations", params={"team": "support"}).json()["conversations"]
    assert [each["id"] for each in listed] == ["support-chatwoot-1-61"]


@pytest.mark.parametrize("fault", [{"secret": "wrong"}, {"age": 600}, {"age": -600}])
def test_a_wrong_or_stale_chatwoot_signature_is_refused_even_with_a_token(server, stranger, fault):
    for client in (stranger, server.client):
        assert signed_by_chatwoot(client, chatwoot(1, "Forged.", 0, 62), **fault).status_code == 401
    assert server.client.get(path_of("chatwoot-1-62")).status_code == 404


def test_a_signed_webhook_cannot_be_pointed_at_another_conversation(stranger):
    path = "/api/feeds/chatwoot?conversation=board"
    assert signed_by_chatwoot(stranger, chatwoot(1, "Hi.", 0, 63), path=path).status_code == 400


def test_attendee_signs_the_sorted_json_and_not_the_bytes_sent(server, stranger):
    message = attendee("Café at ten.", 0)
    canonical = json.dumps(message, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    signature = base64.b64encode(hmac.new(ATTENDEE_KEY, canonical.encode(), hashlib.sha256).digest())

    def status(body, signature=signature):
        headers = {"X-Webhook-Signature": signature}
        return stranger.post("/api/feeds/attendee", content=body, headers=headers).status_code

    assert status(json.dumps(attendee("Forged.", 0))) == status("{") == status("{}", b"\xff") == 401
    assert status(json.dumps(message, indent=2)) == 200
    shown(server, "attendee-bot_1", [("Zoë", 0, "Café at ten.")])


@pytest.mark.parametrize("vendor", ["chatwoot", "attendee", "deepgram"])
def test_with_neither_signature_nor_token_nothing_is_taken(stranger, vendor):
    assert stranger.post(f"/api/feeds/{vendor}?conversation=x", json={}).status_code == 401


def test_only_a_send_token_may_go_in_the_address_and_it_is_not_logged(server, stranger):
    sender = server.make_token("callback", "send", "sales")

    def status(token, message):
        return stranger.post(
            f"/api/feeds/deepgram?conversation=pitch&token={token}", json=message
        ).status_code

    message = deepgram("Hello.", 0)
    assert [status(server.token, message), status(sender, {}), status(sender, message)] == [403, 400, 200]
    assert not any(secret in server.output() for secret in (sender, server.token, "chatwoots-secret"))


def test_another_team_can_neither_add_to_a_feed_nor_move_its_clock(server):
    ours, theirs = (bearer(server.make_token(team, "send", team)) for team in ("red", "blue"))
    for headers, status, message in [
        (ours, 200, attendee("One.", 10)),
        (theirs, 409, attendee("Intruder.", 0)),
        (ours, 200, attendee("Two.", 12)),
    ]:
        response = server.client.post("/api/feeds/attendee?conversation=red", json=message, headers=headers)
        assert response.status_code == status
    shown(server, "red", [("Zoë", 0, "One."), ("Zoë", 2, "Two.")])


@pytest.mark.parametrize(
    ("address", "body", "status", "words"),
    [
        ("zoom", "{}", 404, "Choose from deepgram"),
        ("deepgram", json.dumps(deepgram("Go.", 0)), 400, "?conversation=ID"),
        ("deepgram?conversation=bad", "{", 400, "Not valid JSON"),
        ("deepgram?conversation=bad", json.dumps([deepgram("Go.", 0), 3]), 400, "JSON object"),
        ("deepgram?conversation=bad", json.dumps(aws("a", "Go.", 0)), 400, "aws feed"),
        (f"deepgram?conversation={'x' * 300}", json.dumps(deepgram("Go.", 0)), 400, "at most 256"),
        ("vexa", '{"type": "transcript", "confirmed": [{"text": "Go."}]}', 400, "?conversation=ID"),
    ],
)
def test_a_bad_request_is_told_why_and_takes_nothing(server, address, body, status, words):
    response = server.client.post(f"/api/feeds/{address}", content=body)
    assert (response.status_code, words in response.json()["error"]) == (status, True)
    assert server.client.get(path_of("bad")).status_code == 404


def test_a_socket_acknowledges_when_asked_and_outlives_a_bad_frame(server):
    with server.socket("/api/feeds/deepgram?conversation=acked&acknowledge=true") as socket:
        socket.send(json.dumps(deepgram("Go.", 0)).encode())
        assert receive(socket) == {"accepted": 1}
        socket.send("not JSON")
        assert "Not valid JSON" in receive(socket)["error"]
        socket.send(json.dumps(deepgram("On.", 1)))
    shown(server, "acked", [(None, 0, "Go."), (None, 1, "On.")])
    assert "frame was left out" in server.output()


def test_a_bad_first_frame_closes_the_socket_and_says_why(server):
    with server.socket("/api/feeds/aws?conversation=wrong") as socket:
        socket.send(json.dumps(deepgram("Go.", 0)))
        with pytest.raises(ConnectionClosed, match="Send it to the deepgram feed"):
            receive(socket)


def test_a_socket_that_closes_after_a_burst_loses_none_of_it(server):
    with server.socket("/api/feeds/deepgram?conversation=burst", close_timeout=DEADLINE) as socket:
        for at in range(150):
            socket.send(json.dumps(deepgram(f"Line {at}.", 2 * at, "r")))
    shown(server, "burst", [(None, 2 * at, f"Line {at}.") for at in range(150)])


def test_chatwoots_delivery_id_tells_an_edit_made_again_from_one_sent_again(server):
    for text, delivery in [("Friday.", "a"), ("Monday.", "b"), ("Friday.", "c"), ("Monday.", "b")]:
        edit = chatwoot(1, text, 0, 65, event="message_updated")
        server.client.post("/api/feeds/chatwoot", json=edit, headers={"X-Chatwoot-Delivery": delivery})
    post(server, "chatwoot", chatwoot(2, "Ta.", 5, 65))
    shown(server, "chatwoot-1-65", [("Ada", 0, "Friday."), ("Ada", 5, "Ta.")])


def test_the_backlog_is_emptied_in_order_past_a_webhook_that_is_refused(server):
    server.say("chatwoot-1-66", "To be deleted.")
    server.client.delete(path_of("chatwoot-1-66")).raise_for_status()
    edits = [chatwoot(1, text, 0, 67, event="message_updated") for text in ("One.", "Two.", "Three.")]
    with server.store() as store:
        backlog = Backlog(store)
        for message in (chatwoot(1, "Too late.", 0, 66), *edits):
            backlog.add(Webhook("feed", Source(None, relayed=False), [vendors.read("chatwoot", message)]))
        eventually(lambda: not backlog.waiting())
    shown(server, "chatwoot-1-67", [("Ada", 0, "Three.")])
    assert "A waiting webhook was refused." in server.output()


def test_a_socket_needs_a_token(server):
    with (
        server.socket("/api/feeds/vexa", headers={}) as socket,
        pytest.raises(ConnectionClosed, match="4401"),
    ):
        receive(socket)


def test_chatwoot_is_refused_while_the_store_is_stuck_and_its_message_is_still_tried(server, stranger):
    blocker = sqlite3.connect(server.data / "hearout.sqlite", timeout=DEADLINE)
    blocker.execute("BEGIN IMMEDIATE")
    try:
        assert signed_by_chatwoot(stranger, chatwoot(1, "Help.", 0, 64)).status_code == 503
    finally:
        blocker.close()
    shown(server, "chatwoot-1-64", [("Ada", 0, "Help.")])
