import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from hearout.stream import transcripts
from hearout.stream.api import (
    Analyzer,
    Document,
    End,
    InputError,
    ReadOptions,
    Retract,
    Settings,
    Utterance,
    events,
)
from tests.cli.commands import CHAT, MEETING, documents, run
from tests.services import eventually


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


def texts(document):
    return [line.text for line in document.transcript()]


def test_examples_in_the_manual_run(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    monkeypatch.chdir(tmp_path)
    Path("sync.vtt").write_text(MEETING)
    Path("ticket.txt").write_text(CHAT.replace("Customer", "Jo Park").replace("Agent", "Sam"))
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", manual)), {})
    assert "{'A': [" in capsys.readouterr().out


def test_analysing_feeding_and_the_command_give_one_document(analyzer, tmp_path):
    for name, text in (("sync", MEETING), ("chat", CHAT)):
        (path := tmp_path / f"{name}.txt").write_text(text)
        (printed,) = documents(run("analyze", path, "--json"))
        messages = [*transcripts.read_file(path)[0], End(conversation=name)]
        heard = [event for message in messages for event in analyzer.feed(message)]
        assert [event.number for event in heard] == list(range(1, len(heard) + 1))
        for document in (*analyzer.analyze(str(path)), analyzer.document(name), Document(heard)):
            assert document.as_json() == printed


def test_options_apply_and_a_bad_file_raises(analyzer, tmp_path):
    (path := tmp_path / "chat.txt").write_text(CHAT)
    assert analyzer.analyze(path, ReadOptions(kind="meeting"))[0].about.kind == "meeting"
    with pytest.raises(InputError, match=r"gone\.vtt: No such file"):
        analyzer.analyze(tmp_path / "gone.vtt")


def test_utterance_can_be_repeated_revised_and_retracted(analyzer):
    first = Utterance(conversation="revised", id="u1", text="We sip on Friday.")
    assert any(isinstance(event, events.Said) for event in analyzer.feed(first))
    assert analyzer.feed(first) == []
    analyzer.feed({"conversation": "revised", "id": "u1", "text": "We ship on Friday."})
    analyzer.feed({"conversation": "revised", "id": "u2", "text": "Noise."})
    analyzer.feed(Retract(conversation="revised", id="u2"))
    assert texts(analyzer.document("revised")) == ["We ship on Friday."]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: {"conversation": "bad"}, "text"),
        (lambda: Utterance(conversation="bad", text="Hi.", start=-1), "start"),
        (lambda: Utterance(conversation="bad", text="Hi.", role="boss"), "role"),
        (lambda: Utterance(conversation="bad", text="Hi.", speaker=object()), "message"),
        (lambda: {"conversation": "bad", "text": "Hi \ud800."}, "message"),
        (lambda: "Hi.", "conversation"),
    ],
)
def test_invalid_message_raises_and_changes_nothing(analyzer, make, cause):
    with pytest.raises(InputError, match=cause):
        analyzer.feed(make())
    with pytest.raises(InputError, match="no conversation 'bad'"):
        analyzer.document("bad")


def test_times_may_be_numpy_numbers(analyzer):
    analyzer.feed(Utterance(conversation="numpy", text="Hi.", start=np.float32(1.5), end=np.float64(2)))
    assert [(line.start, line.end) for line in analyzer.document("numpy").transcript()] == [(1.5, 2)]


def test_forgotten_conversation_can_begin_again(analyzer):
    for text in ("First.", "Second."):
        analyzer.feed(Utterance(conversation="daily", id="u1", text=text))
        assert analyzer.document("daily").number < 5
        assert texts(analyzer.document("daily")) == [text]
        analyzer.forget("daily")
    with pytest.raises(InputError):
        analyzer.document("daily")


def test_threads_lose_no_utterance(analyzer):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(analyzer.feed, [Utterance(conversation="vote", text="Yes.")] * 24))
    assert texts(analyzer.document("vote")) == ["Yes."] * 24


def test_tick_raises_the_alert_for_a_waiting_customer():
    analyzer = Analyzer(settings=Settings(alert_wait=0.2))
    analyzer.feed(Utterance(conversation="wait", role="customer", text="Where is my order?"))
    heard = eventually(lambda: analyzer.feed({"type": "tick", "conversation": "wait"}))
    assert "waiting" in [event.alert.kind for event in heard if isinstance(event, events.Alerted)]
