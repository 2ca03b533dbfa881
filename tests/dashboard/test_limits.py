import asyncio
import threading
import tracemalloc
from contextlib import ExitStack, asynccontextmanager, closing
from http.client import HTTPConnection

import httpx
import pytest

from hearout.dashboard import limits
from hearout.dashboard.app import create_app
from hearout.dashboard.site import Setup, Site
from hearout.models.errors import UnavailableError
from hearout.stream.conversation.settings import Settings
from hearout.stream.embedded import EmbeddedHub
from hearout.stream.engine import Engine
from hearout.stream.stores.sqlite import SqliteStore
from tests.dashboard.team import CARD, Team, close_of, error, metric
from tests.serving import DEADLINE, TOKEN, bearer, eventually, receive, serving

HELLO = {"conversation": "a", "id": "u5", "text": "Hello."}


@pytest.fixture(scope="module")
def small():
    with serving("--max-open", 2, "--max-sockets", 2, "--max-rate", 10) as running:
        yield running


def test_open_conversations_are_limited_until_one_ends(small):
    team = Team(small)
    one, other = (team.send(team.id(name), {"text": "Hello."}) for name in "ab")
    assert "--max-open" in error(team.post(team.id("c"), {"text": "Hello."}), 429)
    team.send(one, {"text": "Still here."}, {"type": "end"})
    third = team.send(team.id("c"), {"text": "Hello."})
    assert "--max-open" in error(team.post(one, {"text": "Back again."}), 429)
    for conversation in (other, third):
        team.change("DELETE", conversation)


def test_sockets_are_limited_until_one_closes(small):
    with small.socket("/api/live"), small.socket("/api/live"), small.socket("/api/live") as third:
        closed = close_of(third)
        assert (closed.code, "--max-sockets" in closed.reason) == (1013, True)
    eventually(lambda: not metric(small, "hearout_viewers"), "the sockets to close")
    team = Team(small)
    with team.follow(team.send(team.id("a"), {"text": "Hello."}, {"type": "end"})) as socket:
        assert receive(socket)["number"] == 1


def test_token_over_its_rate_is_told_how_long_to_wait_and_slows_no_other(small):
    team = Team(small)
    assert team.post(team.id("a"), *[{"type": "end"}] * 5000).is_success
    refused = team.post(team.id("a"), {"text": "Hello."})
    assert "--max-rate" in error(refused, 429)
    assert 490 - DEADLINE < int(refused.headers["retry-after"]) <= 491
    assert Team(small).listed() == []


@pytest.mark.parametrize(
    ("path", "limit", "named"),
    [
        ("/api/utterances", 2**24, "16 MB"),
        ("/api/uploads?name=a", 2**28, "256 MB"),
        ("/api/session", 2**13, "8 KB"),
    ],
)
def test_body_over_the_limit_is_refused_before_it_is_sent(server, path, limit, named):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=DEADLINE)) as connection:
        connection.request("POST", path, headers={**bearer(server.token), "Content-Length": limit + 1})
        response = connection.getresponse()
        assert (response.status, named in response.read().decode()) == (413, True)


def test_body_of_no_stated_length_is_refused_once_it_passes_the_limit(team):
    chunks = (b" " * 2**20 for _ in range(17))
    assert "16 MB" in error(team.request("POST", "/api/utterances", content=chunks), 413)


@pytest.fixture
def in_process(tmp_path, predictor):
    """Runs a scenario against the app in this process, where "Why?" waits until `gate` is set."""
    gate = threading.Event()

    @asynccontextmanager
    async def client(store):
        hub = EmbeddedHub(store, Engine(predictor, store))
        gated, room = lambda: gate.wait(DEADLINE) and predictor, limits.Limits(10, 10, 10_000)
        site = Site(Setup(hub, "embedded", "", gated, Settings(), room, [], TOKEN, None, []))
        options = {"transport": httpx.ASGITransport(create_app(site)), "headers": bearer(TOKEN)}
        async with hub.running(site.hear), httpx.AsyncClient(base_url="http://localhost", **options) as made:
            yield made

    async def play(scenario, store):
        async with asyncio.timeout(DEADLINE), client(store) as made:
            await scenario(made, gate)

    with ExitStack() as stack:
        store = stack.enter_context(closing(SqliteStore(tmp_path)))
        stack.callback(gate.set)
        yield lambda scenario: asyncio.run(play(scenario, store))


async def unfinished(start, taken=None):
    """A body whose sender goes quiet."""
    yield start
    if taken:
        taken.set()
    await asyncio.Event().wait()


def test_crowd_asking_why_holds_up_no_speech_edit_or_reader_and_is_bounded(in_process):
    async def scenario(client, gate):
        await client.post("/api/utterances", json=HELLO)
        await client.put("/api/conversations/a/cards/mine", json=CARD)
        crowd = range(limits.MAX_EXPLANATIONS + 1)
        asking = [asyncio.create_task(client.get("/api/conversations/a/cards/mine/why")) for _ in crowd]
        (refused,), waiting = await asyncio.wait(asking, return_when=asyncio.FIRST_COMPLETED)
        assert "explanations" in error(refused.result(), 503)
        assert (await client.post("/api/utterances", json={**HELLO, "id": "u6"})).is_success
        assert (await client.put("/api/conversations/a/cards/other", json=CARD)).is_success
        assert len((await client.get("/api/conversations/a")).json()["utterances"]) == 2
        assert not any(each.done() for each in waiting)
        gate.set()
        assert {each.status_code for each in await asyncio.gather(*waiting)} == {200}

    in_process(scenario)


def test_large_bodies_are_turned_away_while_memory_is_held_and_speech_passes(in_process, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD", 2**20)
    large = b" " * 2**17 + b"[]"

    async def scenario(client, _):
        taken = asyncio.Event()
        holding = asyncio.create_task(client.post("/api/utterances", content=unfinished(bytes(2**20), taken)))
        await taken.wait()
        assert "large requests" in error(await client.post("/api/utterances", content=large), 503)
        assert (await client.post("/api/utterances", json=HELLO)).is_success
        holding.cancel()
        await asyncio.wait([holding])
        assert (await client.post("/api/utterances", content=large)).is_success

    in_process(scenario)


@pytest.mark.parametrize(
    ("route", "item", "size"),
    [
        ("POST /api/utterances", b"[],", limits.MAX_BODY),
        ("POST /api/utterances", b'"a,",', limits.MAX_BODY),
        ("POST /api/feeds/vexa", b"{},", limits.MAX_BODY),
        ("POST /api/feeds/vexa", b"1\n", limits.MAX_BODY),
        ("POST /api/feeds/attendee", b"[],", limits.MAX_SMALL_BODY),
        ("PUT /api/conversations/a/title", b"[],", limits.MAX_SMALL_BODY),
    ],
)
def test_body_of_countless_tiny_values_is_refused_without_being_decoded(in_process, route, item, size):
    items = item * (size // len(item) - 2)
    body = b"[%s0]" % items if item.endswith(b",") else items

    async def scenario(client, _):
        await client.post("/api/utterances", json=HELLO)
        if "attendee" in route:
            client.headers = {"X-Webhook-Signature": "unchecked"}
        tracemalloc.start()
        try:
            response = await client.request(*route.split(), content=body)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        assert response.status_code == 413
        assert peak < 3 * size + 2**23

    in_process(scenario)


def test_uploads_are_limited_and_a_sender_who_went_quiet_loses_its_place(in_process, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.5)

    async def scenario(client, _):
        def upload(content):
            return client.post("/api/uploads?name=a.txt", content=content)

        await client.get("/api/session")
        answers = await asyncio.gather(*(upload(unfinished(b"A")) for _ in range(limits.MAX_UPLOADS + 1)))
        assert sorted(each.status_code for each in answers) == [408] * limits.MAX_UPLOADS + [429]
        assert (await upload(b"Ann: Hello.\nBo: Hello.")).is_success

    in_process(scenario)


def test_while_the_store_is_full_senders_are_told_to_retry_and_readiness_fails(in_process, monkeypatch):
    def full(*_):
        raise UnavailableError("The disk is full.")

    async def scenario(client, _):
        for method in ("commit", "put"):
            monkeypatch.setattr(SqliteStore, method, full)
        refused = await client.post("/api/utterances", json=HELLO)
        assert (error(refused, 503), refused.headers["retry-after"]) == ("The disk is full.", "1")
        assert "disk" not in error(await client.get("/healthz"), 503)
        assert (await client.get("/api/status")).json()["problems"] == ["The disk is full."]
        assert (await client.get("/livez")).is_success
        assert (await client.get("/api/conversations/a/summary")).status_code == 404
        monkeypatch.undo()
        assert (await client.get("/healthz")).is_success
        assert (await client.post("/api/utterances", json=HELLO)).is_success

    in_process(scenario)
