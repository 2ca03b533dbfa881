import gzip
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from hearout.models.corpora import load, nxt
from hearout.models.errors import InputError

DATA = Path(__file__).parents[2] / "data"
MEETING = {
    "id": "m",
    "utterances": [{"text": "Let's go."}, {"text": "Yes."}],
    "decisions": [{"resolution": [0]}],
}
NITE = 'xmlns:nite="http://nite.sourceforge.net/"'


@pytest.mark.parametrize("kind", ["meetings", "chats"])
def test_the_projects_own_data_loads_and_holds_trades_out(kind):
    def trades(split):
        return {
            json.loads(line)["trade"] for path in DATA.glob(f"{split}/{kind}*") for line in path.open("rb")
        }

    assert {each.split for each in getattr(load([DATA]), kind)} == {"train", "validation", "test"}
    assert trades("train") & trades("test") == set()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(tmp_path, encoding):
    (tmp_path / "own.jsonl").write_bytes(f"{json.dumps(MEETING)}\r\n\r\n".encode(encoding))
    assert load([tmp_path]).meetings[0].decisions[0].resolution == [0]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (MEETING | {"decisions": [{"resolution": [2]}]}, "line 1: a label names utterance 2"),
        ({"id": "m", "decisions": []}, "line 1: .*utterances"),
        ({"id": "c", "turns": [], "annotations": []}, "line 1: .*at least one turn"),
    ],
)
def test_a_bad_record_is_named(tmp_path, record, message):
    (tmp_path / "own.jsonl").write_text(json.dumps(record))
    with pytest.raises(InputError, match=message):
        load([tmp_path])


def test_a_damaged_archive_is_named(tmp_path):
    (tmp_path / "own.jsonl.gz").write_bytes(gzip.compress(json.dumps(MEETING).encode())[:-9])
    with pytest.raises(InputError, match=r"own\.jsonl\.gz"):
        load([tmp_path])


def test_stc3_ratings_become_distributions(tmp_path):
    notes = [
        {"nugget": [name], "quality": {"A": 2, "E": 0, "S": s}} for name, s in (("CNUG0", -2), ("CNaN", 1))
    ]
    record = {"id": "1", "turns": [{"sender": "customer", "utterances": ["Help"]}], "annotations": notes}
    (tmp_path / "test_en.json").write_text(json.dumps([record]))
    (chat,) = load([tmp_path]).chats
    assert (chat.corpus, chat.split, chat.nuggets) == ("stc3", "test", [[0.5, 0, 0, 0.5]])
    assert chat.quality[2] == [0.5, 0, 0, 0.5, 0]


def archive(folder):
    words = ["Make", "it", "red", ".", "Fine"]
    files = {"ES1.abssumm.xml": '<decisions><sentence nite:id="s1">Red.</sentence></decisions>'}
    files["ES1.summlink.xml"] = (
        '<summlink><nite:pointer role="extractive" href="a#id(A)"/>'
        '<nite:pointer role="abstractive" href="s#id(s1)"/></summlink>'
    )
    for speaker, span, act in (("A", range(4), 6), ("B", range(4, 5), 9)):
        files[f"ES1.{speaker}.words.xml"] = "".join(
            f'<w nite:id="w{at}" starttime="{at}">{words[at]}</w>' for at in span
        )
        files[f"ES1.{speaker}.dialog-act.xml"] = (
            f'<dact nite:id="{speaker}"><nite:pointer href="t#id(ami_da_{act})"/>'
            f'<nite:child href="w#id(w{span[0]})..id(w{span[-1]})"/></dact>'
        )
    with ZipFile(folder / "ami_small.zip", "w") as zipped:
        for name, body in files.items():
            zipped.writestr(f"any/{name}", f"<nite:root {NITE}>{body}</nite:root>")


def test_amis_summary_links_become_weak_decisions(tmp_path):
    archive(tmp_path)
    (tmp_path / "own.jsonl").write_text(json.dumps(MEETING))
    (meeting,) = nxt.meetings(load([tmp_path]).remarks())
    assert [line.text for line in meeting.utterances] == ["Make it red.", "Fine"]
    assert (meeting.decisions[0].resolution, meeting.decisions[0].agreement) == ([0], [1])


def test_a_meeting_with_decision_acts_is_kept_out_of_pre_training(tmp_path):
    archive(tmp_path)
    rows = ["x\tA\t1.0\t[an L_C_D_ -laugh- then]\ts\td1", "y\tB\t2.0\t[yep]\tg\td1"]
    (tmp_path / "ES1-deepdecision.txt").write_text("\n".join(rows))
    corpora = load([tmp_path])
    assert corpora.meetings[0].utterances[0].text == "an LCD then"
    assert corpora.meetings[0].decisions[0].stated == [0, 1]
    assert corpora.remarks() == []
