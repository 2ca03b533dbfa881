"""How webhooks reach their receivers: signatures, filters, retries and restarts."""

import logging
import socket
from contextlib import ExitStack, closing

import pytest
from msgspec.structs import replace
from standardwebhooks import Webhook, WebhookVerificationError

from hearout.cli.webhooks import WebhookOptions
from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.events import Carded, Ended
from hearout.stream.stores.base import table_of
from hearout.stream.stores.redis import RedisStore
from hearout.stream.webhooks.dispatcher import Pace
from hearout.stream.webhooks.receivers import receiver
from tests.services import Redis, eventually
from tests.serving import path_of, serving
from tests.stream.webhooks.receiving import FRIDAY, QUICK, SECRET, commit, dispatching


def test_the_official_library_verifies_a_webhook_under_either_secret_and_no_other(store, listener):
    newer = "whsec_" + "WFla" * 8
    with dispatching(store, receiver(listener.url, [SECRET, newer])) as happen:
        happen(events.Renamed("0", "Zoë"), Carded(replace(FRIDAY, proposed_by="0")))
    [(_, headers, content)] = listener.attempts
    assert Webhook(newer).verify(content, headers)["data"]["decision"]["proposed_by"] == "Zoë"
    assert Webhook(SECRET).verify(content, headers)["type"] == "decision.made"
    with pytest.raises(WebhookVerificationError):
        Webhook("whsec_" + "MTIz" * 8).verify(content, headers)


def test_what_happened_before_a_receiver_was_configured_is_not_sent(store, listener):
    commit(store, Carded(FRIDAY), Ended())
    with dispatching(store, receiver(listener.url, [SECRET])) as happen:
        happen(Carded(replace(FRIDAY, id="mine", locked=True)))
    assert [body["data"]["decision"]["id"] for body in listener.taken] == ["mine"]


def test_a_receiver_hears_only_its_team_and_topics(store, listener):
    with dispatching(store, receiver(f"red={listener.url}?a=b", [SECRET]), topics=["decision"]) as happen:
        for team in ("blue", None, "red"):
            happen(Carded(FRIDAY), Ended(), id_=str(team), team=team)
    assert [(body["type"], body["data"]["conversation"]["id"]) for body in listener.taken] == [
        ("decision.made", "red")
    ]


@pytest.mark.parametrize("status", [500, 404, 307])
def test_a_failed_webhook_is_sent_again_under_its_id_and_no_redirect_is_followed(
    happen, listener, status, caplog
):
    caplog.set_level(logging.INFO)
    listener.answer = lambda body: status if len(listener.attempts) < 5 else 200
    happen(Carded(FRIDAY), Ended())
    assert listener.types() == ["decision.made", "conversation.ended"]
    assert len({headers["webhook-id"] for _, headers, _ in listener.attempts[:6]}) == 1
    assert {path for path, _, _ in listener.attempts} == {"/secret-path"}
    assert f"status {status}" in caplog.text
    assert "secret-path" not in caplog.text


def test_a_restart_goes_on_from_the_message_that_failed(store, listener):
    listener.answer = lambda body: 200 if body["type"] == "decision.made" else 503
    with dispatching(store, receiver(listener.url, [SECRET])):
        commit(store, Carded(FRIDAY), Ended())
        eventually(lambda: len(listener.attempts) > 1)
    listener.answer = lambda body: 200
    with dispatching(store, receiver(listener.url, [SECRET])) as happen:
        happen()
    assert listener.types() == ["decision.made", "conversation.ended"]


def test_a_receiver_that_is_down_gets_one_attempt_for_each_wait_even_across_a_restart(store, listener):
    listener.answer = lambda body: 503 if "type" in body else 200
    down, up = receiver(listener.url, [SECRET]), receiver(listener.url, [], slack=True)
    for run in range(2):
        with dispatching(store, up, down, pace=Pace(poll=0.01, first_wait=300)) as happen:
            for at in range(5):
                happen(Ended(), id_=f"{run}-{at}")
            eventually(lambda: store.records("webhook outages"))
    assert (len(listener.taken), len(listener.attempts)) == (10, 11)


def test_waits_double_up_to_a_ceiling_and_honour_retry_after():
    pace = Pace()
    assert all(2**at <= pace.wait(at + 1, 0) <= 1.25 * 2**at for at in range(8))
    assert (pace.wait(10**6, 0), pace.wait(1, 60), pace.wait(1, float("inf"))) == (300, 60, 300)


def test_a_receiver_that_never_answers_holds_up_no_other(store, listener):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        dead = receiver(f"http://127.0.0.1:{mute.getsockname()[1]}/", [SECRET])
        with dispatching(store, receiver(listener.url, [SECRET]), dead) as happen:
            happen(Carded(FRIDAY))
            happen(Ended())
    assert listener.types() == ["decision.made", "conversation.ended"]
    assert store.behind(dead.name, 10) == {"c": 0}


def test_a_message_that_is_always_refused_is_given_up_aloud_and_the_rest_go_on(happen, listener, caplog):
    listener.answer = lambda body: 422 if body["type"] == "decision.made" else 200
    happen(Carded(FRIDAY), Ended())
    assert (listener.types(), len(listener.attempts)) == (["conversation.ended"], QUICK.refusals + 1)
    assert "will not be sent again" in caplog.text


def test_nothing_is_sent_or_kept_of_a_conversation_deleted_during_an_outage(store, listener):
    hook = receiver(listener.url, [SECRET])
    with dispatching(store, hook) as happen:
        happen(Carded(FRIDAY))
        assert store.records(table_of("c"))
    commit(store, Ended())
    commit(store, events.Deleted())
    with dispatching(store, hook) as happen:
        happen()
    assert (listener.types(), store.records(table_of("c"))) == (["decision.made"], {})


def test_of_two_servers_one_posts_and_the_other_takes_over_when_it_stops(tmp_path, listener):
    hook, polls = receiver(listener.url, [], slack=True), []

    class Watched(RedisStore):
        def claim(self, *lease):
            polls.append(super().claim(*lease))
            return polls[-1]

    def slowly(body):
        """Holds each message until the second server has had time to send it too."""
        before = len(polls)
        return eventually(lambda: len(polls) > before + 3) and 200

    with Redis(tmp_path) as redis, closing(RedisStore(redis.url)) as store, ExitStack() as first:
        first.enter_context(dispatching(store, hook))(Carded(FRIDAY))
        with closing(Watched(redis.url)) as other, dispatching(other, hook) as happen:
            listener.answer = slowly
            happen(Ended())
            listener.answer = lambda body: 200
            first.close()
            happen(Ended(), id_="later")
    assert [body["text"].split("\n")[0] for body in listener.taken] == [
        "Decision: c",
        "Ended: c",
        "Ended: later",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"webhook": ["http://127.0.0.1/"]}, "needs --webhook-secret"),
        ({"webhook": ["http://127.0.0.1/"], "webhook_secret": ["whsec_QUJD"]}, "openssl rand"),
        ({"webhook": ["http://127.0.0.1/"], "webhook_secret": ["not base64"]}, "openssl rand"),
        ({"slack_webhook": ["ftp://127.0.0.1/"]}, "--slack-webhook takes URL"),
        ({"slack_webhook": ["http://127.0.0.1:port/"]}, "--slack-webhook takes URL"),
        ({"slack_webhook": ["http://127.0.0.1:99999/"]}, "--slack-webhook takes URL"),
    ],
)
def test_a_bad_setting_is_refused_at_the_start(store, options, words):
    with pytest.raises(InputError, match=words):
        WebhookOptions(**options).dispatcher(store)


def test_a_killed_server_delivers_when_it_is_back(tmp_path, listener):
    settings = {"data": tmp_path, "env": {"HEAROUT_WEBHOOK": listener.url, "HEAROUT_WEBHOOK_SECRET": SECRET}}
    listener.answer = lambda body: 503
    with serving(**settings) as server:
        server.say("weekly", "Good morning.", id="u1")
        eventually(lambda: server.client.get(path_of("weekly")).is_success)
        card = {
            "kind": "decision",
            "status": "decided",
            "text": "Meet daily.",
            "anchor": "u1",
            "confidence": 1,
        }
        card |= {"id": "mine", "locked": True}
        server.client.put(path_of("weekly", "/cards/mine"), json=card).raise_for_status()
        server.client.post(path_of("weekly", "/end")).raise_for_status()
        eventually(lambda: listener.attempts)
        server.process.kill()
    listener.answer = lambda body: 200
    with serving(**settings) as server:
        eventually(lambda: "conversation.ended" in listener.types())
        assert not any(secret in server.output() for secret in ("secret-path", SECRET, "Meet daily"))
    assert listener.types() == ["decision.made", "conversation.ended"]
    _, headers, content = listener.attempts[-1]
    assert [card["text"] for card in Webhook(SECRET).verify(content, headers)["data"]["decisions"]] == [
        "Meet daily."
    ]
