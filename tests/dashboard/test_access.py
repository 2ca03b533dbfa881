import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from hearout.dashboard import tokens
from tests.dashboard.team import CARD, close_of, error, sample, until
from tests.serving import DEADLINE, bearer, path_of, receive

ANYONE, SENDERS, VIEWERS = "send view edit admin", "send edit admin", "view edit admin"
ONE = "/api/conversations/{conversation}"
ALLOWED = {
    ("GET", "/api/session"): ANYONE,
    ("GET", "/api/status"): ANYONE,
    ("POST", "/api/utterances"): SENDERS,
    ("POST", "/api/uploads"): SENDERS,
    ("POST", "/api/feeds/{vendor}"): SENDERS,
    ("POST", ONE + "/end"): SENDERS,
    ("GET", "/api/conversations"): VIEWERS,
    ("GET", "/api/corrections"): VIEWERS,
    ("GET", "/api/report"): VIEWERS,
    ("GET", "/metrics"): VIEWERS,
    ("GET", ONE): VIEWERS,
    ("GET", ONE + "/summary"): VIEWERS,
    ("GET", ONE + "/events"): VIEWERS,
    ("GET", ONE + "/export/{format}"): VIEWERS,
    ("GET", ONE + "/cards/{card}/why"): VIEWERS,
    ("PUT", ONE + "/title"): "edit admin",
    ("PUT", ONE + "/speakers"): "edit admin",
    ("PUT", ONE + "/cards/{card}"): "edit admin",
    ("DELETE", ONE + "/cards/{card}"): "edit admin",
    ("POST", ONE + "/alerts/{alert}/acknowledge"): "edit admin",
    ("DELETE", ONE): "admin",
}
PUBLIC = {("GET", "/healthz"), ("GET", "/livez"), ("GET", "/api/schemas")}
PUBLIC |= {("POST", "/api/session"), ("DELETE", "/api/session")}


def address(route, conversation):
    names = {"vendor": "vexa", "format": "json", "card": "mine", "alert": "alert1"}
    return route.format(conversation=conversation, **names) + "?name=a.txt"


@pytest.fixture
def browser(server):
    with httpx.Client(base_url=server.url, timeout=DEADLINE, trust_env=False) as client:
        yield client


def sign_in(browser, token):
    """Returns the header with which a socket shows the same cookie."""
    response = browser.post("/api/session", json={"token": token})
    assert response.is_success, response.text
    return {"Cookie": response.headers["set-cookie"].partition(";")[0]}


def test_every_route_has_its_roles_listed_here(browser):
    paths = browser.get("/openapi.json").json()["paths"]
    assert {(method.upper(), path) for path in paths for method in paths[path]} == ALLOWED.keys() | PUBLIC


@pytest.mark.parametrize("role", ANYONE.split())
def test_role_reaches_its_routes_and_no_others(server, team, role):
    token = server.make_token(team.id(role), role)
    for (method, route), roles in ALLOWED.items():
        status = team.request(method, address(route, "absent"), token).status_code
        assert status in ((200, 400, 404) if role in roles else (403,)), (method, route)
    with server.socket(path_of(team.send(team.id("a"), {"text": "Hi."}), "/live"), token) as socket:
        assert close_of(socket).code == 4403 if role == "send" else receive(socket)["number"] == 1


@pytest.mark.parametrize(
    "headers", [{}, bearer("wrong"), {"Authorization": "Basic !"}, {"Cookie": "hearout=a"}]
)
def test_without_a_valid_token_nothing_answers(server, browser, headers):
    for method, route in ALLOWED:
        response = browser.request(method, address(route, "absent"), headers=headers)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer"), route
    for path in ("/api/live", path_of("absent", "/live")):
        with server.socket(path, headers=headers) as socket:
            assert close_of(socket).code == 4401


def test_sender_cannot_rename_through_the_inbox(team, meeting):
    sender = team.make_token("send")
    for message in ({"type": "retitle", "title": "Mine"}, {"type": "rename", "speaker": "Mina", "name": "M"}):
        assert "edit" in error(team.post(meeting, message, token=sender), 403)


def test_only_a_senders_token_may_go_in_an_address(team, browser):
    sender, said = team.make_token("send"), {"conversation": team.id("a"), "text": "Hi."}
    assert browser.post("/api/utterances", params={"token": sender}, json=said).is_success
    assert browser.post("/api/utterances", auth=("any", sender), json=said).is_success
    assert "logs" in error(browser.get("/api/conversations", params={"token": team.token}), 403)


def test_another_teams_conversation_answers_as_one_that_does_not_exist(team, rivals, meeting):
    team.change("PUT", meeting, "/cards/mine", CARD)
    before = team.get(meeting, "/events")
    for method, route in (each for each in ALLOWED if each[1].startswith(ONE)):
        theirs, absent = (
            rivals.request(method, address(route, id_), json=CARD) for id_ in (meeting, "absent")
        )
        assert error(theirs, 404).replace(meeting, "absent") == error(absent, 404)
    assert team.get(meeting, "/events") == before


def test_another_teams_conversations_are_in_no_list_search_report_or_export(server, team, rivals, meeting):
    team.change("PUT", meeting, "/cards/mine", CARD)
    team.send(team.id("chat"), *sample("locked-out"))
    server.say(team.id("of-no-team"), "Hello.")
    assert rivals.call("GET", "/api/conversations") == {"conversations": [], "total": 0}
    assert rivals.listed(search="cat") == []
    assert rivals.call("GET", "/api/report")["rows"] == []
    assert rivals.request("GET", "/api/corrections").content == b""
    for path in ("/api/conversations", "/api/report", "/api/corrections", "/api/uploads", "/metrics"):
        method = "POST" if path == "/api/uploads" else "GET"
        assert "team" in error(rivals.request(method, path, params={"team": team.name, "name": "a"}), 403)
    assert server.client.get("/api/conversations", params={"team": team.name}).json()["total"] == 2


def test_another_teams_events_reach_no_socket(server, team, rivals, meeting):
    later = team.id("later")
    with (
        rivals.follow(meeting) as stored,
        rivals.follow(later) as live,
        server.socket("/api/live", rivals.token) as listed,
    ):
        for conversation in (meeting, later):
            team.send(conversation, {"text": "A secret."})
        own = rivals.send(rivals.id("own"), {"text": "Hello."})
        assert [each["id"] for each in receive(listed)] == [own]
        for socket in (stored, live):
            assert socket.ping().wait(DEADLINE)
            with pytest.raises(TimeoutError):
                socket.recv(0)
    for conversation in (meeting, "absent"):
        with rivals.follow(conversation, after=1) as socket:
            assert close_of(socket).code == 4409


def test_posting_to_another_teams_id_or_in_its_name_changes_nothing(team, rivals, meeting):
    before = team.get(meeting, "/events")
    for message in ({"text": "Hi."}, {"type": "retract", "id": "u1"}, {"type": "retitle", "title": "Ours"}):
        assert "Choose another" in error(rivals.post(meeting, message), 409)
    assert "team" in error(rivals.post(rivals.id("new"), {"text": "Hi.", "team": team.name}), 403)
    assert team.get(meeting, "/events") == before
    assert team.listed() == [meeting]


def test_of_two_teams_that_begin_one_id_at_once_only_one_is_acknowledged(team, rivals):
    with ThreadPoolExecutor(2) as threads:
        for id_ in map(team.id, range(10)):
            racing = {each: threads.submit(each.post, id_, {"text": each.name}) for each in (team, rivals)}
            statuses = {sent.result().status_code: each for each, sent in racing.items()}
            assert statuses.keys() == {200, 409}
            winner = statuses[200]
            winner.settle()
            assert [line["text"] for line in winner.get(id_)["utterances"]] == [winner.name]


def test_revoking_a_token_closes_its_sockets_and_sign_ins_and_no_others(server, team, meeting, browser):
    token = server.make_token(team.id("leaver"), "view")
    cookie = sign_in(browser, token)
    with (
        server.socket(path_of(meeting, "/live"), token) as direct,
        server.socket("/api/live", headers=cookie) as signed_in,
        team.follow(meeting) as other,
    ):
        server.revoke(team.id("leaver"))
        assert close_of(direct).code == close_of(signed_in).code == 4401
        team.send(meeting, {"text": "One more thing."})
        until(other, lambda event: event["type"] == "reopened")
    server.make_token(team.id("leaver"), "admin")
    assert browser.get("/api/session").status_code == 401
    assert team.request("GET", "/api/session", token).status_code == 401


def test_sign_in_gives_a_cookie_that_scripts_and_other_sites_cannot_use(server, team, browser):
    assert "unknown" in error(browser.post("/api/session", json={"token": "wrong"}), 401)
    cookie = browser.post("/api/session", json={"token": team.token}).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))
    assert cookie.startswith(f"hearout_{server.port}=")
    assert team.token not in cookie
    assert browser.get("/api/session").json()["team"] == team.name
    proxied = {"Host": "hearout.test", "Origin": "https://hearout.test"}
    assert (
        "Secure"
        in browser.post("/api/session", json={"token": team.token}, headers=proxied).headers["set-cookie"]
    )


def test_signing_out_ends_the_session_and_its_sockets(server, team, browser):
    cookie = sign_in(browser, team.token)
    with server.socket("/api/live", headers=cookie) as socket:
        browser.delete("/api/session")
        assert close_of(socket).code == 4401
    assert browser.get("/api/session", headers=cookie).status_code == 401
    assert team.listed() == []


def test_expired_session_is_refused(server, team, browser, monkeypatch):
    with server.store() as store:
        token = next(each for each in tokens.named(store).values() if each.grant.team == team.name)
        fresh = tokens.open_session(store, token)
        monkeypatch.setattr(tokens, "SESSION_SECONDS", -1)
        expired = tokens.open_session(store, token)
    for secret, status in ((fresh, 200), (expired, 401)):
        cookie = {"Cookie": f"hearout_{server.port}={secret}"}
        assert browser.get("/api/session", headers=cookie).status_code == status


@pytest.mark.parametrize(
    "origin", ["https://elsewhere.test", "null", "http://127.0.0.1", "http://hearout.test"]
)
def test_page_from_another_origin_can_neither_call_nor_listen(server, team, browser, origin):
    cookie, said = sign_in(browser, team.token), {"conversation": team.id("a"), "text": "Hi."}
    assert "origin" in error(browser.post("/api/utterances", json=said, headers={"Origin": origin}), 403)
    with pytest.raises(InvalidStatus, match="403"), server.socket("/api/live", headers=cookie, origin=origin):
        pass
    assert browser.post("/api/utterances", json=said, headers={"Origin": server.url}).is_success


def test_server_answers_only_to_its_own_names_but_for_probes(server):
    def get(path, host):
        return server.client.get(path, headers={"Host": host})

    for host in ("localhost:1", "[::1]:1", "HEAROUT.test", "a.inside.test"):
        assert get("/api/session", host).is_success
    for host in ("elsewhere.test", "localhost.elsewhere.test", "hearout.test.elsewhere.test"):
        assert "--allowed-host" in error(get("/", host), 400)
        assert get("/healthz", host).is_success
    assert "malformed" in error(get("/", "[nonsense"), 400)


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/conversations", "/nothing"])
def test_every_answer_has_a_strict_policy(browser, path):
    headers = browser.get(path).headers
    policy = headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["cache-control"] == ("no-cache" if "static" in path else "no-store")


def test_no_secret_is_kept_and_neither_secrets_nor_speech_are_logged_or_measured(server, team, browser):
    word, sender = f"quokka{team.name[::-1]}", team.make_token("send")
    session = sign_in(browser, team.token)["Cookie"].partition("=")[2]
    team.send(word, {"speaker": word, "text": word})
    team.post(word, {"text": word, "role": word})
    team.request("GET", path_of(word, f"/export/{word}"), params={"search": word})
    team.request("GET", f"/{word}")
    team.request("POST", f"/api/uploads?name={word}", content=b"\0" + word.encode())
    team.request("GET", "/api/session", token=word)
    browser.cookies.clear()
    browser.post(f"/api/utterances?token={sender}", content=word)
    with server.socket(f"/api/live?token={sender}", headers={}) as socket:
        close_of(socket)
    told = server.output() + server.client.get("/metrics").text
    kept = b"".join(file.read_bytes() for file in server.data.iterdir())
    assert word not in told
    for secret in (sender, team.token, server.token, session):
        assert secret not in told
        assert secret.encode() not in kept
    logged = [json.loads(line) for line in server.output().splitlines() if not line.startswith("Open ")]
    refusals = [(line["route"], line["status"]) for line in logged if team.name in (line.get("token") or "")]
    assert (ONE + "/export/{format}", 400) in refusals
