"""Topic masking and the bias report of `hearout train`."""

import json

import pytest

from hearout.models import bundle
from hearout.models.corpora.dialogues import Decision, Line, Meeting
from hearout.models.errors import InputError
from hearout.models.measures.cards import starts
from hearout.models.training import recipe
from hearout.models.training.topics import guessed, masked
from tests.models.commands import run

TALK = ["How was the weekend?", "Let's postpone the Kiln's firing.", "Agreed.", "The weekend was fine."]


@pytest.fixture
def own(tmp_path):
    record = {
        "utterances": [{"text": text} for text in TALK],
        "decisions": [{"resolution": [1], "agreement": [2]}],
    }
    (folder := tmp_path / "own").mkdir()
    for name in ("train", "validation"):
        (folder / f"{name}.jsonl").write_text(json.dumps(record | {"id": name}))
    return folder


def test_masking_takes_whole_words_and_keeps_every_utterances_time():
    meeting = Meeting(
        "m", [Line("The CAFÉ’s case, in any case: no showcase."), Line("Case"), Line("Yes")], []
    )
    hidden = masked(meeting, {"case", "café"})
    assert [line.text for line in hidden.utterances] == ["The , in any : no showcase.", "", "Yes"]
    assert starts(hidden) == starts(meeting)


def test_the_guess_at_topic_words_ignores_labels_and_spares_words_of_deciding():
    meeting = Meeting("m", [Line("The kiln is postponed."), Line("The glaze is wet.")], [Decision([0])])
    assert guessed([meeting], ["the", "is", "wet"]) == {"kiln", "glaze"}


def test_the_bias_report_takes_uncommon_words_for_topic_words_and_trains_nothing(own, tmp_path):
    report = run("train", own, "--bias-report", "--out", tmp_path / "bundle")
    assert "Resolution: 2 of its 5 likeliest words are topic words\n  topic: firing kiln's\n" in report
    assert "Agreement: 0 of its 1 likeliest" in report and "Issue" not in report
    assert list(tmp_path.iterdir()) == [own]


@pytest.mark.parametrize(
    "saved", [b"kiln\nweekend\n", b"\xef\xbb\xbfKiln\r\n\r\n Weekend", "kiln, weekend".encode("utf-16")]
)
@pytest.mark.parametrize(
    ("masking", "learnt"),
    [("remove", "Let's postpone the firing."), ("replace", "Let's postpone the _ firing.")],
)
def test_only_the_training_meetings_are_masked(own, tmp_path, monkeypatch, saved, masking, learnt):
    (listed := tmp_path / "topics.txt").write_bytes(saved)

    def tune(corpora, *_):
        raise InterruptedError([each.utterances[1].text for each in corpora.meetings])

    monkeypatch.setattr(recipe, "tune", tune)
    with pytest.raises(InterruptedError) as given:
        run("train", own, "--mask-topics", masking, "--topic-words", listed, "--out", tmp_path / "bundle")
    assert given.value.args[0] == [learnt, TALK[1]]


def test_a_bundle_records_its_masking(own, tmp_path):
    run("train", own, "--mask-topics", "remove", "--threads", 1, "--out", tmp_path / "bundle")
    assert bundle.read_manifest(tmp_path / "bundle").training["mask_topics"] == "remove"


@pytest.mark.parametrize(
    ("saved", "options", "cause"),
    [
        (b"kiln", [], "does nothing alone"),
        (b"\n", ["--bias-report"], "no words"),
        (b"caf\xe9s", ["--bias-report"], "UTF-8"),
    ],
)
def test_a_useless_list_of_topic_words_is_refused(own, tmp_path, saved, options, cause):
    (listed := tmp_path / "topics.txt").write_bytes(saved)
    with pytest.raises(InputError, match=cause):
        run("train", own, "--topic-words", listed, *options)
