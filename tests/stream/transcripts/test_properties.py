"""Seeded, so each run tries the same inputs. Set FUZZ_EXAMPLES to try more."""

import os
from contextlib import suppress
from itertools import accumulate

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from hearout.models.errors import InputError
from hearout.stream import messages
from hearout.stream.transcripts import ReadOptions, read
from hearout.stream.transcripts.growth import Growth
from tests.stream.transcripts.test_files import AWKWARD, TURNS
from tests.stream.transcripts.writers import FORMATS, Turn, written

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 20))
SPEAKERS = (
    "Ada Voss",
    "Brandvold, Renée",
    "Dr. Anselm Okoro",
    "Wen (she/her)",
    "jo park",
    "Speaker 2",
    "李明",
)
WORDS = """ship Friday we yes Yes. no, R&D 3% < > "trade" it’s 10:30 this: 240 café 👍 ; | https://forms.example/a
    NOTE -- (maybe) [laughs] =SUM(A1) &amp C:\\temp"""
SCRAPS = """\n|\n\n|\r|\t|,|;|"|:|: |-->|<v |>|[|]|{|}|**|#|0|99:99:99|1e999|-1|9999999999999999999999
|null|[]|{}|""|true|NaN|\\ud800|&#x110000;|&#0;|31/31/2026|12:00 PM|²|٣|\x00|\x1b[2K|WEBVTT
|<![|2026-03-02|```"""
FILES = [(written(name, TURNS), f"sync{each.suffix}") for name, each in FORMATS.items()]
FILES += [(each.values[1].encode(), each.values[0]) for each in AWKWARD]


def seeded(examples):
    chosen = settings(
        max_examples=examples, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    return lambda test: seed(2026)(chosen(test))


@st.composite
def conversations(draw):
    texts = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)
    said = draw(
        st.lists(st.tuples(st.sampled_from(SPEAKERS), texts, st.integers(1, 400)), min_size=1, max_size=12)
    )
    starts = accumulate((gap for *_, gap in said), initial=0)
    # Rolling captions can't tell a word said twice from a line that stays on the screen.
    return [
        Turn(speaker, start, start + 0.75, f"{'Well' if at % 2 else 'So'} {text}")
        for at, ((speaker, text, _), start) in enumerate(zip(said, starts, strict=False))
    ]


@st.composite
def damaged_files(draw):
    data, name = draw(st.sampled_from(FILES))
    scraps = st.sampled_from(SCRAPS.split("|")).map(str.encode) | st.binary(max_size=3)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(scraps) + data[at + draw(st.sampled_from((0, 0, 1, 2, 9, 60, 10**6))) :]
    return data, name


@pytest.mark.parametrize("name", FORMATS)
@seeded(EXAMPLES)
@given(conversations())
def test_writing_then_reading_preserves_a_transcript(name, turns):
    (said,) = read(written(name, turns), f"sync{FORMATS[name].suffix}")
    for field in ["text", *FORMATS[name].keeps.split()]:
        if field == "change":
            got, wanted = ([each.speaker for each in lines] for lines in (said, turns))
            assert list(map(got.index, got)) == list(map(wanted.index, wanted))
        else:
            assert [getattr(each, field) for each in said] == [getattr(turn, field) for turn in turns]


@seeded(EXAMPLES * 50)
@given(damaged_files() | st.tuples(st.binary() | st.text().map(str.encode), st.text()))
def test_any_input_gives_valid_messages_or_an_input_error(file):
    with suppress(InputError):
        Growth(file[1], ReadOptions(), print).add(file[0], flush=True)
    try:
        found = read(*file)
    except InputError:
        return
    for said in found:
        assert said
        assert [messages.decode(messages.encode(each)) for each in said] == said


@pytest.mark.parametrize(
    "name", ["zoom_vtt", "teams_vtt", "youtube_vtt", "srt", "zoom_captions", "otter", "plain", "table", "own"]
)
@seeded(EXAMPLES // 2)
@given(conversations(), st.integers(5, 200), st.sampled_from(["utf-8", "utf-16"]))
def test_growing_file_ends_as_the_whole_file_reads(name, turns, step, encoding):
    data, file = written(name, turns).decode().encode(encoding), f"sync{FORMATS[name].suffix}"
    growth, held = Growth(file, ReadOptions(), pytest.fail), {}
    sent = [each for at in range(0, len(data), step) for each in growth.add(data[at : at + step])]
    for message in sent + growth.close():
        held[message.id] = message
    kept = [each for each in held.values() if isinstance(each, messages.Utterance)]
    assert (kept, growth.problem) == (read(data, file)[0], None)
