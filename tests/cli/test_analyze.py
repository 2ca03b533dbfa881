import pytest

from tests.cli.commands import CHAT, MEETING, documents, run, texts


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sync.txt").write_text(MEETING)
    (tmp_path / "chat.txt").write_text(CHAT)
    return tmp_path


def test_json_is_one_document_a_line_in_the_public_shape(folder):
    result = run("analyze", "sync.txt", "chat.txt", "--json", "--threads", 2, cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    meeting, chat = documents(result)
    assert (meeting["id"], meeting["kind"], chat["id"], chat["kind"]) == (
        "sync",
        "meeting",
        "chat",
        "helpdesk",
    )
    assert [(each["speaker"], each["start"]) for each in meeting["utterances"]][:2] == [
        ("Mina", 1),
        ("Tom", 6),
    ]
    assert all(set(each["acts"]) == {"issue", "resolution", "agreement"} for each in meeting["utterances"])
    assert {"model", "decisions", "action_items"} <= set(meeting)
    assert [turn["role"] for turn in chat["turns"]] == ["customer", "helpdesk", "customer"]
    assert [sum(chat["quality"][scale]) for scale in "AES"] == pytest.approx([1, 1, 1], abs=0.01)


def test_bad_file_in_a_folder_is_named_and_stops_no_other(folder):
    (folder / "bad.csv").write_text("who,when\nAda,1\n")
    (folder / "audio.m4a").write_bytes(b"\0")
    (folder / ".hidden.txt").write_text(MEETING)
    (folder / "week 2").mkdir()
    (folder / "week 2" / "sync.txt").write_text("Ada: Another meeting.")
    result = run("analyze", ".", "missing.vtt", "--json", cwd=folder)
    assert result.returncode == 1
    assert [each["id"] for each in documents(result)] == ["chat", "sync", "sync-2"]
    for told in ("bad.csv: It has no text column", "missing.vtt: No such file", "audio.m4a", "'sync-2'"):
        assert told in result.stderr
    assert "Traceback" not in result.stderr


def test_standard_input_and_variables_stand_for_a_file_and_options():
    said = "Jo: My order is late.\nSam: Sorry."
    result = run(
        "analyze", "-", input=said, HEAROUT_JSON="1", HEAROUT_CUSTOMER="Jo", HEAROUT_CONVERSATION="t-7"
    )
    (chat,) = documents(result)
    assert (chat["id"], chat["kind"], texts(chat)) == ("t-7", "helpdesk", ["My order is late.", "Sorry."])


def test_report_shows_speech_without_letting_it_command_the_terminal():
    result = run("analyze", "-", input=CHAT.replace("twice", "twice\x1b[2J\x07"))
    assert "charged twice" in result.stdout
    assert not {"\x1b", "\x07"} & set(result.stdout)


def test_exports_stay_in_their_folder_and_never_replace_a_transcript(folder):
    (folder / "notes.md").write_text(MEETING)
    (folder / "up.jsonl").write_text('{"conversation": "../up", "text": "We ship on Friday."}')
    result = run("analyze", "notes.md", "up.jsonl", "--export", "md", "--out", ".", cwd=folder)
    assert (result.returncode, (folder / "notes.md").read_text()) == (1, MEETING)
    assert "would overwrite the transcript" in result.stderr
    assert sorted(path.name for path in folder.glob("*.md")) == ["_._up.md", "notes.md"]
