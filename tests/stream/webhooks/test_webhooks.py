import asyncio
import json
import logging
import socket
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from msgspec.structs import replace
from standardwebhooks import Webhook, WebhookVerificationError

from hearout.cli.webhooks import WebhookOptions
from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.conversation.state import Summary
from hearout.stream.events import Alert, Alerted, Card, Carded, Ended, Line, Said, Scored, Withdrawn
from hearout.stream.stores.base import Change, table_of
from hearout.stream.stores.redis import RedisStore
from hearout.stream.stores.sqlite import SqliteStore
from hearout.stream.webhooks.dispatcher import Dispatcher, Pace
from hearout.stream.webhooks.receivers import receiver
from tests.services import Redis, eventually
from tests.serving import DEADLINE, path_of, serving

SECRET = "whsec_" + "QUJD" * 8
QUICK = Pace(poll=0.01, first_wait=0.01, longest_wait=0.05, refusals=3)
FRIDAY = Card(id="d1", kind="decision", status="decided", text="Ship on Friday.", confidence=0.9, anchor="u1")


class Listener(ThreadingHTTPServer):
    """A receiver on loopback. `answer` gives the status for a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/secret-path"
        self.attempts, self.taken, self.answer = [], [], lambda body: 204

    def types(self):
        return [body["type"] for body in self.taken]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.answer(body := json.loads(content))
        self.server.attempts.append((self.path, dict(self.headers), content))
        if status < 300:
            self.server.taken.append(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def listener():
    with Listener() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def store(tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        yield store


def said(text):
    return Said(Line("u1", "0", 0.0, None, text, None, (0.0, 1)))


def commit(store, *happened, id_="c", team=None, kind="meeting", title=None):
    """Stores events as the engine would, so that no test depends on what the model makes of a sentence."""
    before = store.summaries([id_]).get(id_)
    if not before:
        opening = events.Described(kind, "1", title, team, understood=True)
        happened = (opening, said("Let's ship on Friday."), Scored({"u1": [0, 1, 0]}, ["u1"]), *happened)
    first = before.number + 1 if before else 1
    numbered = [replace(event, conversation=id_, number=at) for at, event in enumerate(happened, first)]
    summary = Summary(id=id_, team=team, started=0, updated=0, number=numbered[-1].number)
    summary.deleted = isinstance(happened[-1], events.Deleted)
    assert not store.commit([Change(store.load({id_: []})[id_].version, b"state", summary, [], numbered)])


@contextmanager
def dispatching(store, *receivers, topics=("decision", "alert", "conversation"), pace=QUICK):
    """Gives a function that commits events, and waits until the first receiver is up to date."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(Dispatcher(store, receivers, topics, pace).run())

    def run():
        with closing(loop), suppress(asyncio.CancelledError):
            try:
                loop.run_until_complete(task)
            finally:
                loop.run_until_complete(loop.shutdown_default_executor())

    def happen(*happened, **details):
        if happened:
            commit(store, *happened, **details)
        eventually(lambda: not store.behind(receivers[0].name, 1))

    (thread := threading.Thread(target=run)).start()
    try:
        yield happen
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join(DEADLINE)


@pytest.fixture
def happen(store, listener):
    with dispatching(store, receiver(listener.url, [SECRET])) as happen:
        yield happen


def test_the_official_library_verifies_a_webhook_under_either_secret_and_no_other(store, listener):
    newer = "whsec_" + "WFla" * 8
    with dispatching(store, receiver(listener.url, [SECRET, newer])) as happen:
        happen(events.Renamed("0", "Zoë"), Carded(replace(FRIDAY, proposed_by="0")))
    [(_, headers, content)] = listener.attempts
    assert Webhook(newer).verify(content, headers)["data"]["decision"]["proposed_by"] == "Zoë"
    assert Webhook(SECRET).verify(content, headers)["type"] == "decision.made"
    with pytest.raises(WebhookVerificationError):
        Webhook("whsec_" + "MTIz" * 8).verify(content, headers)


def test_a_decision_is_announced_once_however_it_is_rescored(happen, listener):
    happen(Carded(replace(FRIDAY, status="proposed")))
    assert listener.taken == []
    happen(Carded(FRIDAY))
    for change in ({"confidence": 0.7}, {"status": "proposed"}, {}, {"text": "We ship on Friday."}):
        happen(Carded(replace(FRIDAY, **change)))
    happen(Scored({}, []))
    happen(Carded(replace(FRIDAY, locked=True)))
    assert listener.types() == ["decision.made"]


def test_a_persons_edit_dismissal_and_undo_are_each_announced(happen, listener):
    edited = replace(FRIDAY, text="Ship on Monday.", locked=True)
    for card in (FRIDAY, edited, replace(edited, status="dismissed"), edited):
        happen(Carded(card))
    assert listener.types() == ["decision.made", "decision.updated", "decision.withdrawn", "decision.updated"]
    assert listener.taken[1]["data"]["decision"]["text"] == "Ship on Monday."
    assert len({headers["webhook-id"] for _, headers, _ in listener.attempts}) == 4


def test_a_corrected_transcript_updates_its_decision(happen, listener):
    happen(Carded(FRIDAY))
    happen(said("Let's ship on Monday."), Carded(replace(FRIDAY, text="Ship on Monday.")))
    assert listener.types() == ["decision.made", "decision.updated"]


@pytest.mark.parametrize("settling", [Scored({}, []), Ended(), events.Retracted("u1")])
def test_the_model_withdraws_a_decision_only_once_its_words_are_settled(happen, listener, settling):
    happen(Carded(FRIDAY))
    happen(Withdrawn("d1"))
    assert listener.types() == ["decision.made"]
    happen(settling)
    assert listener.types()[:2] == ["decision.made", "decision.withdrawn"]
    happen(Scored({}, []))
    assert listener.types().count("decision.withdrawn") == 1


def test_an_alert_is_announced_once_and_the_end_after_it(happen, listener):
    alert = Alert("alert1", "low", "At risk.", 3)
    happen(Alerted(alert), kind="helpdesk")
    happen(Alerted(replace(alert, status="acknowledged")))
    happen(Alerted(replace(alert, status="cleared")), Ended())
    happen(events.Renamed("0", "Kim"))
    assert listener.types() == ["alert.raised", "conversation.ended"]


def small_talk(first, count):
    lines = (
        Line(f"t{at}", "0", None, None, "Nice day.", None, (1.0, at)) for at in range(first, first + count)
    )
    return [event for line in lines for event in (Said(line), Scored({line.id: [0, 0, 0]}, [line.id]))]


@pytest.mark.parametrize("kind", ["meeting", "helpdesk"])
def test_a_late_announcement_reads_no_more_than_an_early_one_even_after_a_restart(tmp_path, listener, kind):
    counts = []

    class Counting(SqliteStore):
        def events(self, conversation, after=0):
            found = super().events(conversation, after)
            counts[-1] += len(found)
            return found

    with closing(Counting(tmp_path)) as store:
        for at in range(10):
            counts.append(0)
            card, alert = (
                replace(FRIDAY, id=f"d{at}", anchor=f"t{50 * at + 49}"),
                Alert(f"a{at}", "low", "", 3),
            )
            with dispatching(store, receiver(listener.url, [SECRET])) as happen:
                happen(*small_talk(50 * at, 50), kind=kind)
                happen(Carded(card) if kind == "meeting" else Alerted(alert))
    assert len(listener.taken) == 10 and max(counts[1:]) == counts[1]


def test_an_announcement_has_the_title_and_names_given_long_before(happen, listener):
    happen(events.Renamed("0", "Zoë"), Carded(FRIDAY), title="Draft")
    happen(events.Renamed("1", "Kim"))
    happen(events.Described("meeting", "1", "Launch", None, understood=True))
    happen(*small_talk(0, 200))
    happen(Carded(replace(FRIDAY, id="d2", anchor="t199", proposed_by="0", agreed_by=["1"])))
    assert listener.types() == ["decision.made"] * 2
    conversation, decision = listener.taken[1]["data"].values()
    assert (conversation["title"], decision["proposed_by"], decision["agreed_by"]) == (
        "Launch",
        "Zoë",
        ["Kim"],
    )


def test_an_old_decision_is_updated_by_a_correction_and_not_by_rescoring(happen, listener):
    happen(Carded(FRIDAY))
    happen(*small_talk(0, 300))
    happen(Carded(replace(FRIDAY, text="We ship on Friday.")))
    assert listener.types() == ["decision.made"]
    happen(said("Let's ship on Monday."), Carded(replace(FRIDAY, text="Ship on Monday.")))
    happen(*small_talk(300, 300))
    happen(Ended())
    assert listener.types() == ["decision.made", "decision.updated", "conversation.ended"]
    assert [card["text"] for card in listener.taken[-1]["data"]["decisions"]] == ["Ship on Monday."]


def test_a_decision_is_withdrawn_while_its_meeting_is_taken_for_another_language(happen, listener):
    happen(Carded(FRIDAY), *small_talk(0, 100))
    for understood in (False, True):
        happen(events.Described("meeting", "1", None, None, understood))
    assert listener.types() == ["decision.made", "decision.withdrawn", "decision.updated"]


def test_no_name_is_kept_of_a_conversation_deleted_while_its_webhook_is_in_flight(store, happen, listener):
    listener.answer = lambda body: commit(store, events.Deleted()) or 204
    happen(events.Renamed("0", "Zoë"), Carded(FRIDAY))
    assert (listener.types(), store.records(table_of("c"))) == (["decision.made"], {})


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


def test_a_slack_message_mentions_nobody_and_links_nowhere(store, listener):
    card = replace(FRIDAY, text="<!channel> & <https://x.test|pay>\n@here *now*", proposed_by="<@U1>")
    with dispatching(store, receiver(listener.url, [], slack=True)) as happen:
        happen(Carded(card), Ended(), title="Q&A")
        happen(Carded(replace(card, status="dismissed", locked=True)))
        happen(Alerted(Alert("alert1", "low", "At risk.", 3)), Ended(), id_="chat", kind="helpdesk")
    text = "&lt;!channel&gt; &amp; &lt;https://x.test|pay&gt; @\u2060here *now*"
    assert [body["text"] for body in listener.taken] == [
        f"Decision: Q&amp;A\n{text}\nProposed by &lt;@U1&gt;",
        f"Ended: Q&amp;A\n1 decision and 0 action items.\n• {text}",
        f"Decision withdrawn: Q&amp;A\n{text}",
        "Alert: chat\nAt risk.",
        "Ended: chat",
    ]
    assert not any(body["mrkdwn"] for body in listener.taken)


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
