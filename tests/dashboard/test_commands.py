"""`hearout serve`, `demo` and `token`, and what an operator sees of a server."""

import json
import signal
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest
import trustme
from typer.testing import CliRunner

from hearout.cli.app import app
from hearout.cli.demo import SAMPLES
from hearout.models.errors import InputError
from tests.dashboard.team import Team, close_of, metric
from tests.services import HEAROUT
from tests.serving import DEADLINE, bearer, environment, eventually, path_of, serving


def hearout(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_tokens_are_made_listed_and_revoked_under_a_running_server(server, team):
    name, data = team.id("[bold]wall"), ("--data", server.data)
    token = hearout("token", "create", name, "--team", team.name, *data).strip()
    assert team.call("GET", "/api/session", token=token) == {"name": name, "role": "view", "team": team.name}
    listed = hearout("token", "list", *data)
    assert name in listed
    assert token not in listed
    with server.socket("/api/live", token) as socket:
        hearout("token", "revoke", name, *data)
        assert close_of(socket).code == 4401
    assert name not in hearout("token", "list", *data)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["create", "wall"], "already a token"),
        (["create", "link"], "kept for the server"),
        (["create", " "], "name must be"),
        (["create", "other", "--team", ""], "team must be"),
        (["revoke", "absent"], "no token named"),
    ],
)
def test_mistaken_token_command_names_its_cause(tmp_path, arguments, named):
    hearout("token", "create", "wall", "--data", tmp_path)
    with pytest.raises(InputError, match=named):
        hearout("token", *arguments, "--data", tmp_path)


def test_server_that_cannot_start_says_why_in_one_line_and_harms_no_other(server, tmp_path):
    (tmp_path / "empty.pem").touch()
    for arguments, named in [
        (["--port", server.port], "the port is in use"),
        (["--data", server.data], "Another server is using"),
        (["--retention-days", 0], "--retention-days must be above 0"),
        (["--tls-cert", tmp_path / "empty.pem"], "Can't use the certificate"),
    ]:
        command = [*HEAROUT, "serve", *map(str, arguments)]
        variables = environment(HEAROUT_PORT="0", HEAROUT_DATA=str(tmp_path))
        ran = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=DEADLINE)
        assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1), ran.stderr
        assert named in ran.stderr
    assert server.client.get("/healthz").is_success


def test_probes_need_no_token_and_metrics_follow_the_work(server, team):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=DEADLINE) as prober:
        assert prober.get("/healthz").json() == {"ready": True}
        assert prober.get("/livez").is_success
        assert prober.head("/healthz").is_success
    status = team.call("GET", "/api/status")
    assert (status["ready"], status["problems"], status["shape"]) == (True, [], "embedded")
    eventually(lambda: not metric(server, "hearout_viewers"), "other tests' sockets to close")
    steps = {
        "hearout_messages_accepted_total": 2,
        "hearout_latency_seconds_count": 2,
        "hearout_batch_size_count": 1,
        "hearout_open_conversations": 1,
        "hearout_viewers": 1,
        'hearout_http_request_seconds_count{method="POST",route="/api/utterances",status="200"}': 1,
    }
    before = {name: metric(server, name) for name in steps}
    with team.follow(team.send(team.id("a"), {"text": "Hello."}, {"text": "Hi."})):
        assert {name: metric(server, name) - before[name] for name in steps} == steps
    assert (metric(server, "hearout_ready"), metric(server, "hearout_lag")) == (1, 0)


def test_sigterm_under_load_keeps_what_was_acknowledged_and_a_restart_renews_the_link(tmp_path):
    taken = []

    def speak(team):
        with suppress(httpx.TransportError):
            for number in count():
                assert team.post("load", {"id": number, "text": f"Line {number}."}).is_success
                taken.append(str(number))

    with serving(data=tmp_path, token=None) as first, ThreadPoolExecutor(1) as thread:
        assert first.url.startswith("http://127.0.0.1:")
        cookie = first.client.post("/api/session", json={"token": first.token}).cookies
        with first.socket(path_of("load", "/live")) as socket:
            speaking = thread.submit(speak, Team(first))
            eventually(lambda: len(taken) > 5, "some speech")
            first.process.terminate()
            assert close_of(socket).code == 1012
        speaking.result()
        assert first.process.wait(DEADLINE) == 0
        logged = [json.loads(line) for line in first.output().splitlines() if not line.startswith("Open ")]
        assert [line["message"] for line in logged] == ["Serving.", "Stopped."]
    with serving(data=tmp_path, port=first.port, token=None) as second:
        assert [line["id"] for line in second.get("load")["utterances"]] == taken
        assert second.client.get("/api/session", headers=bearer(first.token)).status_code == 401
        assert (
            httpx.get(f"{second.url}/api/session", cookies=cookie, trust_env=False).json()["role"] == "admin"
        )


def test_demo_plays_its_samples_over_tls_and_keeps_nothing(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "own.pem")
    (tmp_path / "home").mkdir()
    places = ("HOME", "TMPDIR", "XDG_CACHE_HOME")  # ONNX Runtime's telemetry would leave its files here
    options = {"command": "demo", "token": None, "env": dict.fromkeys(places, str(tmp_path / "home"))}
    with (
        serving("--speed", 0, "--tls-cert", tmp_path / "own.pem", **options) as demo,
        httpx.Client(base_url=demo.url, verify=context, trust_env=False, timeout=DEADLINE) as browser,
    ):
        assert "Secure" in browser.post("/api/session", json={"token": demo.token}).headers["set-cookie"]
        eventually(lambda: browser.get("/api/conversations?ended=true").json()["total"], "the meeting's end")
        listed = {each["id"]: each for each in browser.get("/api/conversations").json()["conversations"]}
        kinds = {event["type"] for event in browser.get(path_of("launch-planning", "/events")).json()}
        browser.close()
        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait(DEADLINE) == 0
        assert not demo.data.exists()
    for path in SAMPLES.glob("*.jsonl"):
        assert listed[path.stem]["utterances"] == path.read_text().count('"text"')
        assert listed[path.stem]["title"]
    assert listed["launch-planning"]["decisions"] > 0
    assert "interim" in kinds
    assert list((tmp_path / "home").iterdir()) == []
