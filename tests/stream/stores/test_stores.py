"""What the server relies on, in SQLite and Redis alike."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.stores.base import Kept, Query, table_of
from tests.stream.stores.changes import carded, change, delete, numbers, said, titled, write
from tests.stream.stores.test_ledgers import AWKWARD


def found(store, **fields):
    return [summary.id for summary in store.find(Query(**fields)).conversations]


@pytest.fixture
def listed(store):
    write(
        store, "standup-12", titled("Café Übergabe"), carded("d1", "Ship on Friday"), updated=10, team="red"
    )
    write(
        store, "review", titled(None), carded("a1", "Send the notes", "action_item"), updated=20, ended=True
    )
    write(store, "refund", titled("Friday's order"), updated=30, team="red", kind="helpdesk")
    write(store, "tie", titled(None), updated=30, team="null")
    return store


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["tie", "refund", "review", "standup-12"]),
        ({"team": "red"}, ["refund", "standup-12"]),
        ({"team": "null"}, ["tie"]),
        ({"team": "blue"}, []),
        ({"kind": "helpdesk"}, ["refund"]),
        ({"ended": True}, ["review"]),
        ({"team": "red", "kind": "meeting", "ended": False}, ["standup-12"]),
        ({"since": 20}, ["tie", "refund", "review"]),
        ({"since": 10, "until": 20}, ["review", "standup-12"]),
        ({"search": "fri"}, ["refund", "standup-12"]),
        ({"search": "FRIDAY standup"}, ["standup-12"]),
        ({"search": "über cafe\u0301"}, ["standup-12"]),
        ({"search": "notes"}, ["review"]),
        ({"search": "riday"}, []),
        ({"search": "%"}, []),
        ({"search": " "}, ["tie", "refund", "review", "standup-12"]),
        ({"search": "friday", "kind": "meeting"}, ["standup-12"]),
        ({"search": "friday", "since": 11}, ["refund"]),
    ],
)
def test_query_picks_the_newest_first(listed, fields, expected):
    assert found(listed, **fields) == expected
    assert listed.find(Query(**fields)).total == len(expected)


@pytest.mark.parametrize("search", [None, "re"])
@pytest.mark.parametrize(("offset", "limit"), [(0, 1), (1, 2), (0, 0), (9, 5), (10**30, 10**30), (1, 10**30)])
def test_page_is_a_slice_with_the_whole_total(listed, search, offset, limit):
    whole = listed.find(Query(search=search)).conversations
    page = listed.find(Query(search=search, offset=offset, limit=limit))
    assert (page.conversations, page.total) == (whole[offset:][:limit], len(whole))


def test_conversation_moves_between_lists(listed):
    write(listed, "standup-12", events.Ended(), ended=True, updated=40.123456789)
    assert found(listed, ended=True) == ["standup-12", "review"]
    assert found(listed, team="red", ended=False) == ["refund"]
    assert found(listed, since=40.123456789) == ["standup-12"]


@pytest.mark.parametrize(
    "event",
    [
        events.Withdrawn("d1"),
        carded("d1", "Launch on Monday"),
        carded("d1", "Ship on Friday", status="dismissed"),
    ],
)
def test_search_forgets_what_a_card_no_longer_says(listed, event):
    write(listed, "standup-12", event)
    assert found(listed, search="ship") == []
    assert found(listed, search="café") == ["standup-12"]


def test_word_is_found_while_any_card_has_it(store):
    write(store, "c", carded("d1", "Ship it"), carded("d2", "Ship that too"))
    write(store, "c", events.Withdrawn("d1"))
    assert found(store, search="ship") == ["c"]


def test_long_search_is_refused(store):
    with pytest.raises(InputError, match="64 words"):
        store.find(Query(search=" ".join(map(str, range(65)))))


def test_any_text_is_listed_and_found(store):
    for text in AWKWARD:
        write(store, text, titled("Budget"), team=text)
    for text in AWKWARD:
        assert found(store, team=text) == found(store, team=text, search="budget") == [text]
    assert store.summaries(AWKWARD).keys() == set(AWKWARD)
    assert len(list(store.everything())) == len(AWKWARD)


def test_deleted_conversation_is_known_but_not_found(listed):
    listed.put(table_of("standup-12"), "key", b"value")
    listed.put(table_of("review"), "key", b"value")
    delete(listed, "standup-12")
    assert found(listed, team="red") == found(listed, search="friday") == ["refund"]
    assert [summary.deleted for summary in listed.summaries(["standup-12", "absent"]).values()] == [True]
    assert listed.tables() == [table_of("review")]


def test_conversation_does_not_exist_before_its_first_event(store):
    write(store, "c", marks=[b"early"])
    assert (store.summaries(["c"]), found(store)) == ({}, [])
    write(store, "c", said("One."))
    assert found(store) == ["c"]
    assert store.load({"c": [b"early"]})["c"].marks == {b"early"}


def test_follower_is_behind_until_it_has_handled_the_last_event(store):
    write(store, "c", said("Before."))
    store.follow("hooks")
    write(store, "c", marks=[b"no event"])
    assert store.behind("hooks", 10) == {}
    write(store, "c", said("Two."), said("Three."))
    write(store, "c", said("Four."))
    for handled, expected in [(0, {"c": 1}), (3, {"c": 3}), (2, {"c": 3}), (4, {}), (1, {})]:
        store.advance("hooks", {"c": handled, "absent": 5})
        assert store.behind("hooks", 10) == expected


def test_followers_advance_apart_and_hear_of_deletions(store):
    store.follow("quick")
    store.follow("slow")
    write(store, "c", said("One."))
    store.advance("quick", {"c": 1})
    delete(store, "c")
    assert (store.behind("quick", 10), store.behind("slow", 10)) == ({"c": 1}, {"c": 0})


def test_stuck_conversations_do_not_hide_others_from_a_follower(store):
    store.follow("hooks")
    for id_ in "abcd":
        write(store, id_, said("One."))
    samples = [store.behind("hooks", 2) for _ in range(100)]
    assert {len(sample) for sample in samples} == {2}
    assert set().union(*samples) == set("abcd")


def test_records_are_set_replaced_and_removed(store):
    for key, value in [("a", b"1"), ("b", b"\xff\0"), ("a", b""), ("c", b"3"), ("c", None), ("d", None)]:
        store.put("tokens", key, value)
    assert (store.records("tokens"), store.records("other")) == ({"a": b"", "b": b"\xff\0"}, {})


def test_everything_is_there_when_opened_again(opener):
    first = opener()
    first.follow("hooks")
    first.put("tokens", "key", b"value")
    made = write(first, "c", said("One."), marks=[b"mark"])
    first.close()
    second = opener()
    assert list(second.everything()) == [
        Kept(made.state, [b"mark"], [events.encode(*made.events)], {"hooks": 0})
    ]
    assert (second.followers(), second.records("tokens")) == (["hooks"], {"key": b"value"})


def test_racing_writers_number_each_event_once(opener):
    def add(store):
        for _ in range(20):
            while store.commit([change(store, "c", said("Yes."))]):
                pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, [opener(), opener()] * 2))
    assert numbers(opener(), "c") == list(range(1, 81))
