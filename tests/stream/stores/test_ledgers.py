"""What the engine relies on, in memory, SQLite and Redis alike."""

import pytest

from hearout.stream import events
from hearout.stream.stores.base import Loaded
from tests.stream.stores.changes import change, delete, numbers, said, write

AWKWARD = [
    "two words",
    "a\nb",
    "nul\0here",
    "*",
    "'; DROP TABLE events; --",
    "会议 🙂",
    "{tag}:x",
    "1e3",
    "\\",
]


def test_unknown_conversation_is_empty(ledger):
    assert ledger.load({"new": [b"mark"]}) == {"new": Loaded(0, None, set())}
    assert ledger.events("new") == []
    assert ledger.load({}) == {}
    assert ledger.commit([]) == set()


def test_commit_keeps_state_marks_and_events(ledger):
    made = write(ledger, "c", said("One."), said("Two."), marks=[b"\0\n", b"\xff"])
    assert ledger.load({"c": [b"\xff", b"other", b"\0\n"]}) == {
        "c": Loaded(1, made.state, {b"\xff", b"\0\n"})
    }
    assert list(map(events.decode, ledger.events("c"))) == made.events


def test_marks_belong_to_one_conversation(ledger):
    write(ledger, "a", said("One."), marks=[b"mark"])
    write(ledger, "b", said("One."))
    loaded = ledger.load({"a": [b"mark"], "b": [b"mark"]})
    assert (loaded["a"].marks, loaded["b"].marks) == ({b"mark"}, set())


@pytest.mark.parametrize(("after", "expected"), [(0, [1, 2, 3]), (1, [2, 3]), (3, []), (10**30, [])])
def test_events_resume_after_a_number(ledger, after, expected):
    write(ledger, "c", said("One."), said("Two."))
    write(ledger, "c", marks=[b"nothing came of it"])
    write(ledger, "c", said("Three."))
    assert numbers(ledger, "c", after) == expected


def test_second_writer_is_stale_and_leaves_no_trace(ledger):
    late = change(ledger, "shared", said("Late."), said("Later."), marks=[b"late"])
    first = write(ledger, "shared", said("First."))
    assert ledger.commit([late, change(ledger, "other", said("Fine."))]) == {"shared"}
    assert ledger.load({"shared": [b"late"]})["shared"] == Loaded(1, first.state, set())
    assert (numbers(ledger, "shared"), numbers(ledger, "other")) == ([1], [1])


def test_repeated_commit_adds_nothing(ledger):
    made = write(ledger, "c", said("One."))
    assert ledger.commit([made]) == {"c"}
    assert numbers(ledger, "c") == [1]


def test_deletion_leaves_only_its_own_event(ledger):
    write(ledger, "c", said("One."), said("Two."), marks=[b"mark"])
    made = delete(ledger, "c")
    assert ledger.load({"c": [b"mark"]})["c"] == Loaded(2, made.state, set())
    assert [numbers(ledger, "c", after) for after in range(4)] == [[3], [3], [3], []]


def test_large_commit_is_whole(ledger):
    marks = [number.to_bytes(4) for number in range(20_000)]
    write(ledger, "c", *[said("Yes.")] * 20_000, marks=marks)
    assert numbers(ledger, "c") == list(range(1, 20_001))
    assert ledger.load({"c": marks})["c"].marks == set(marks)


def test_any_text_is_an_id_and_an_utterance(ledger):
    made = [write(ledger, text, said(text)) for text in AWKWARD]
    assert [list(map(events.decode, ledger.events(text))) for text in AWKWARD] == [
        each.events for each in made
    ]
