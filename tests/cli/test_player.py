"""The pace of a replay, on a clock that the test moves."""

import pytest

from hearout.cli.player import Player
from hearout.stream.messages import End, Utterance
from hearout.stream.transcripts.playback import schedule


def said(*starts, conversation="sync"):
    return [Utterance(conversation=conversation, text="One two three four five.", start=at) for at in starts]


def sent_at(speed, presses=(), send_takes=0.0):
    """When each of three utterances, 10 s apart, is sent. `presses` are (time, key)."""
    now, times, presses = 0.0, [], list(presses)

    def send(messages):
        nonlocal now
        times.extend(now for each in messages if isinstance(each, Utterance))
        now += send_takes

    def wait(seconds):
        nonlocal now
        if presses and presses[0][0] <= now + seconds:
            now, key = presses.pop(0)
            return key
        now += seconds
        return ""

    Player(schedule([said(100, 110, 120)]), speed, lambda: now).play(send, wait, lambda: None)
    return times


@pytest.mark.parametrize(
    ("speed", "presses", "expected"),
    [
        (1, [], [0, 10, 20]),
        (4, [], [0, 2.5, 5]),
        (0, [], [0, 0, 0]),
        (1, [(5, " "), (65, " ")], [0, 70, 80]),
        (1, [(4, "+")], [0, 7, 12]),
        (1, [(4, "-")], [0, 16, 36]),
        (1, [(1, "n")], [0, 1, 11]),
        (1, [(12, "q")], [0, 10]),
    ],
)
def test_messages_go_when_speed_and_keys_make_them_due(speed, presses, expected):
    assert sent_at(speed, presses) == expected


def test_slow_send_delays_nothing_after_it():
    assert sent_at(1, send_takes=3) == [0, 10, 20]


def test_untimed_speech_is_paced_by_its_length_and_recordings_interleave():
    timed = schedule([said(None, None, conversation="a"), said(7, 8, conversation="b")])
    assert [(at, each.conversation, isinstance(each, End)) for at, each in timed] == [
        (0, "a", False),
        (0, "b", False),
        (1, "b", False),
        (1, "b", True),
        (2.5, "a", False),
        (2.5, "a", True),
    ]
