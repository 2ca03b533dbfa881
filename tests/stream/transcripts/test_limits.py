import gzip
import io
import tracemalloc
import zipfile

import pytest

from hearout.models.errors import InputError
from hearout.stream.transcripts import MAX_BYTES, read, read_file, unpacking
from tests.stream.transcripts.writers import FORMATS, conversation, docx, written


def zipped(name, data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


def peak_while_refused(reading):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="more than the limit"):
            reading()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_limit_is_above_a_day_of_speech_in_every_format():
    turns = conversation(600)
    assert max(len(written(name, turns)) for name in FORMATS) * 6 * 24 < MAX_BYTES / 4


def test_file_beyond_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert peak_while_refused(lambda: read_file(path)) < 1_000_000


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped("word/document.xml", data)])
def test_bomb_is_refused_without_being_unpacked(pack, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 100_000)
    bomb = pack(b" " * 30_000_000)
    assert peak_while_refused(lambda: read(bomb, "bomb")) < 3_000_000


@pytest.mark.parametrize("empty", [b"[]", b"{}"])
def test_json_of_empty_containers_is_refused_without_being_decoded(empty):
    data = b'{"segments": [%s]}' % b",".join([empty] * 1_000_000)
    read(b"Ada: Go.", "first, for its imports")
    assert peak_while_refused(lambda: read(data, "dense")) < 5 * len(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"WEBVTT\n\n", "no speech"),
        (b"%PDF-1.7\n", "not a text or .docx file"),
        (b"ID3\x04\x00\x00\x00", "not a text or .docx file"),
        (b"\n" * 2_000_001, "more than 2,000,000 lines"),
        (b'{"segments": [', "Not valid JSON"),
        (b"1\n00:00:01,000 --> 00:00:02,000\nGo.\n\n2\n00:00:0x,000 --> 00:00:04,000\nYes.", "Line 6"),
        (gzip.compress(b"Ada: Go.")[:-6], "gzip file is damaged"),
        (docx("")[:-30], "damaged or locked"),
        (docx("<w:p>" * 500), "deeper than a transcript"),
        (zipped("word/document.xml", '<!DOCTYPE d [<!ENTITY a "aa">]><d>&a;</d>'), "DTD"),
        (zipped("xl/workbook.xml", ""), "Save the sheet as CSV"),
        (zipped("sync.vtt", ""), "Unpack it first"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_the_file_and_the_cause(data, message):
    with pytest.raises(InputError, match=f"^upload: .*{message}"):
        read(data, "upload")
