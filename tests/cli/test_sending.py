"""`replay` and `follow` against a real server."""

import fcntl
import json
import os
import pty
import select
import signal
import subprocess
import termios
from contextlib import ExitStack
from uuid import uuid4

import pytest

from hearout.stream import offline, transcripts
from tests.cli.commands import CHAT, MEETING, awaited, run, started, texts
from tests.services import eventually, free_port
from tests.serving import DEADLINE, serving


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture
def to(server):
    return ("--url", f"{server.url}/#token={server.token}")


@pytest.fixture
def file(tmp_path):
    return tmp_path / f"{uuid4().hex}.txt"


def append(path, text):
    with path.open("a") as opened:
        opened.write(text)


def test_replayed_copies_each_give_the_document_that_analyze_gives(server, to, file, predictor):
    file.write_text(MEETING)
    result = run("replay", file, "--speed", 0, "--copies", 2, *to)
    assert result.returncode == 0, result.stderr
    (expected,) = offline.analyze(transcripts.read_file(file), predictor)
    for id_ in (file.stem, f"{file.stem}-copy2"):
        assert awaited(server, id_) == json.loads(json.dumps(expected.as_json() | {"id": id_}))


def test_replay_adds_nothing_twice_and_overwrites_no_other_conversation(server, to, file):
    server.say(file.stem, "Something else entirely.")
    awaited(server, file.stem, texts)
    file.write_text(CHAT)
    for _ in range(2):
        assert f"this one is '{file.stem}-2'" in run("replay", file, "--speed", 0, *to).stderr
        assert len(texts(awaited(server, f"{file.stem}-2"))) == 3
    refused = run("replay", file, "--conversation", file.stem, *to)
    assert (refused.returncode, "--update" in refused.stderr) == (1, True)
    assert texts(server.get(file.stem)) == ["Something else entirely."]


def test_keys_skip_a_silence_and_stop_a_replay(server, to, file):
    file.write_text("[0:00:00] Ada: One.\n[2:00:00] Ben: Two.\n[4:00:00] Ada: Three.\n")
    keys, terminal = pty.openpty()
    screen = bytearray()

    def shows(text):
        while select.select([keys], [], [], 0)[0]:
            screen.extend(os.read(keys, 65536))
        return text in screen

    own = {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}
    with started("replay", file, *to, stdin=terminal, stderr=terminal, **own) as replay:
        awaited(server, file.stem, texts)
        os.write(keys, b"n")
        awaited(server, file.stem, lambda document: len(texts(document)) == 2)
        os.write(keys, b"q")
        eventually(lambda: shows(b"Sent 2 messages of 4"))
        assert replay.wait(DEADLINE) == 0
    assert termios.tcgetattr(terminal)[3] & termios.ECHO
    assert texts(awaited(server, file.stem)) == ["One.", "Two."]
    os.close(keys)
    os.close(terminal)


def test_absent_server_and_wrong_token_are_told_apart(server, file):
    file.write_text(CHAT)
    absent = run("replay", file, "--url", f"127.0.0.1:{free_port()}")
    refused = run("replay", file, "--url", server.url, HEAROUT_TOKEN="a-wrong-one")
    assert (absent.returncode, refused.returncode) == (1, 1)
    assert "No server answers" in absent.stderr
    assert "needs a valid token" in refused.stderr


def test_followed_file_may_be_late_grow_and_be_rotated_and_ctrl_c_ends_it(server, to, file):
    def has(*wanted):
        awaited(server, file.stem, lambda document: texts(document) == list(wanted))

    with started("follow", file, *to) as follow:
        assert b"Waiting for" in follow.stderr.readline()
        file.write_text("WEBVTT\n\n1\n00:01.000 --> 00:02.000\nAda: Shall we")
        has("Shall we")
        append(file, " ship?\n\n2\n00:03.000 --> 00:04.000\nBen: Yes.\n\n")
        has("Shall we ship?", "Yes.")
        file.write_text("WEBVTT\n\n1\n00:00.500 --> 00:02.000\nAda: Good.\n\n")
        has("Shall we ship?", "Yes.", "Good.")
        follow.send_signal(signal.SIGINT)
        assert follow.wait(DEADLINE) == 0
    assert [each["speaker"] for each in awaited(server, file.stem)["utterances"]] == ["Ada", "Ben", "Ada"]


def test_following_a_file_again_sends_only_what_is_new(server, to, file):
    for count, line in enumerate(["Ada: One.\n", "Ben: Two.\n"], 1):
        append(file, line)
        assert run("follow", file, "--idle", 0, *to).returncode == 0
        document = awaited(server, file.stem, lambda each, count=count: len(texts(each)) >= count)
    assert texts(document) == ["One.", "Two."]


def test_pipe_is_sent_as_it_comes_and_a_second_pipe_carries_on(server, to, file):
    with started("follow", "--conversation", file.stem, *to, stdin=subprocess.PIPE) as follow:
        follow.stdin.write(b"\x1b[2K\rshall we sh\x1b[2K\r[0:09] shall we ship\n")
        follow.stdin.flush()
        awaited(server, file.stem, texts)
        follow.stdin.close()
        assert follow.wait(DEADLINE) == 0
    run("follow", "--conversation", file.stem, *to, input="[0:01] yes\n[0:02] yes")
    document = awaited(server, file.stem, lambda each: len(texts(each)) >= 3)
    assert texts(document) == ["shall we ship", "yes", "yes"]


def test_bad_json_line_is_named_and_the_rest_become_a_chat(server, to, file):
    lines = [
        '{"speaker": "Agent", "text": "Hello, how can I help?"}',
        '{"speaker": "Jo", "text": "my or", "final": false}',
        '{"speaker": "Jo", "text": ""}',
        '{"speaker": "Jo", "text": 7}',
        '{"speaker": "Jo", "text": "My order is late."}',
    ]
    result = run("follow", "--conversation", file.stem, *to, input="\n".join(lines))
    assert (result.returncode, result.stderr.count("Line"), "Line 4" in result.stderr) == (1, 1, True)
    assert [turn["role"] for turn in awaited(server, file.stem)["turns"]] == ["helpdesk", "customer"]


def test_follow_waits_for_a_server_that_restarts(tmp_path, file):
    file.write_text("Ada: One.\n")
    place = {"data": tmp_path / "data", "port": free_port()}
    with ExitStack() as running:
        with serving(**place) as first:
            follow = running.enter_context(
                started("follow", file, "--url", first.url, "--token", first.token)
            )
            awaited(first, file.stem, texts)
        append(file, "Ben: Two.\n")
        assert any(b"Trying again" in line for line in follow.stderr)
        with serving(**place) as second:
            awaited(second, file.stem, lambda document: texts(document) == ["One.", "Two."])
