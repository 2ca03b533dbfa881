"""Whole files against what they say.

Each file in awkward/ holds many: `=== NAME`, the content, `=== gives`, and then the refusal or one
`speaker|role|start|text` line for each utterance, with an empty line between conversations.
"""

import codecs
import gzip
import json
import re
from pathlib import Path

import pytest

from hearout.models.errors import InputError
from hearout.stream.transcripts import read, read_file
from tests.stream.transcripts.writers import FORMATS, Turn, docx, paragraph, written

HERE = Path(__file__).parent
CASES = [path for path in sorted(HERE.glob("cases/[!.]*")) if path.suffix != ".json"]
AWKWARD = [
    pytest.param(*example, id=example[0])
    for path in sorted(HERE.glob("awkward/*.txt"))
    for example in re.findall(
        r"(?ms)^=== (\S+)\n(.*?)^=== gives\n(.*?)\n(?==== |\Z)", path.read_text(encoding="utf-8")
    )
]
TURNS = [
    Turn("Jörn Roy", 0, 4.5, "Shall we ship on Friday, or is that too soon?"),
    Turn("Ada Voss", 5, 9.25, "It’s 12,50 € each; fine by me."),
    Turn("Jörn Roy", 70, 75, "Good, we ship."),
]
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "empty lines around": lambda text: f"\n\n{text}\n\n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "colours": lambda text: re.sub("(Jörn Roy|Good)", "\x1b[32m\\1\x1b[0m", text).encode(),
    "a code fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "pasted into Word": lambda text: docx("".join(map(paragraph, text.split("\n")))),
}


def shown(said):
    start = "" if said.start is None else f"{said.start:g}"
    return "|".join([said.speaker or "", said.role or "", start, said.text])


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_case_gives_its_expected_result(path):
    expected = json.loads(path.with_suffix(".expected.json").read_bytes())
    if "error_mentions" in expected:
        with pytest.raises(InputError, match=expected["error_mentions"]):
            read_file(path)
    else:
        (said,) = read_file(path)
        got = [{"speaker": each.speaker, "start": each.start, "text": each.text} for each in said]
        assert got == expected["utterances"]


@pytest.mark.parametrize(("name", "content", "expected"), AWKWARD)
def test_awkward_file_gives_what_a_person_reads_in_it(name, content, expected):
    try:
        got = "\n\n".join("\n".join(map(shown, said)) for said in read(content.encode(), name))
    except InputError as error:
        got = str(error)
    assert got == expected


@pytest.mark.parametrize("name", [name for name, each in FORMATS.items() if each.suffix != ".docx"])
def test_file_reads_the_same_however_it_was_saved_or_named(name):
    data, suffix = written(name, TURNS), FORMATS[name].suffix
    clean = read(data, f"sync{suffix}")
    assert [each.text for each in clean[0]] == [turn.text for turn in TURNS]
    for way, save in SAVED.items():
        assert read(save(data.decode()), f"sync{suffix}") == clean, way
    for other in ("sync.txt", "sync", "sync.VTT"):
        assert read(data, other) == clean, other


def test_word_table_is_read_by_its_header():
    rows = [("Time", "Speaker", "Text"), ("0:04", "Ada", "Ship it."), ("0:09", "Ben", "Yes.")]
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    (said,) = read(docx(f"{paragraph('Weekly sync')}<w:tbl>{table}</w:tbl>"), "sync.docx")
    assert list(map(shown, said)) == ["Ada||4|Ship it.", "Ben||9|Yes."]


def test_word_runs_join_with_nothing_between_and_deleted_text_stays_deleted():
    deleted = "<w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
    runs = f"<w:r><w:t>Ada: Sh</w:t></w:r>{deleted}<w:r><w:t>ip.</w:t></w:r>"
    assert list(map(shown, read(docx(f"<w:p>{runs}</w:p>"), "sync.docx")[0])) == ["Ada|||Ship."]


def test_stray_labels_deep_in_unnamed_text_cost_no_line():
    lines = [f"and that was point number {number}" for number in range(80)]
    lines[40], lines[60] = "Acme: They wrote back.", "Acme: They wrote again."
    (said,) = read("\n".join(lines).encode(), "notes.txt")
    assert [f"{each.speaker}: {each.text}".removeprefix("None: ") for each in said] == lines


def test_monologue_longer_than_an_utterance_may_be_is_kept_whole():
    text = " ".join(f"word{number}" for number in range(30_000))
    (said,) = read(f"Ada: {text}".encode(), "talk.txt")
    assert len(said) > 1
    assert " ".join(each.text for each in said) == text


@pytest.mark.parametrize("name", ["🙂", "Link", "4417", "the one in the back room"])
def test_any_display_name_that_recurs_in_captions_is_a_speaker(name):
    turns = [Turn(speaker, at, at + 1, "Yes.") for at, speaker in enumerate(["Ada", name] * 3)]
    (said,) = read(written("zoom_vtt", turns), "sync.vtt")
    assert [(each.speaker, each.text) for each in said] == [(turn.speaker, "Yes.") for turn in turns]
