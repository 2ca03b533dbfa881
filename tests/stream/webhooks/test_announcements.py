"""What webhooks say, and when."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from hearout.stream import events
from hearout.stream.events import Alert, Alerted, Carded, Ended, Line, Said, Scored, Withdrawn
from hearout.stream.stores.base import table_of
from hearout.stream.stores.sqlite import SqliteStore
from hearout.stream.webhooks.receivers import receiver
from tests.stream.webhooks.receiving import FRIDAY, SECRET, commit, dispatching, said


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
