import csv
import io
import json
from html.parser import HTMLParser

import docx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hearout.models import corpora
from hearout.models.corpora.dialogues import Decision, Passage
from hearout.models.errors import InputError
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.events import Alert, Card, Line
from hearout.stream.exports import FORMATS, export
from hearout.stream.exports.tables import to_csv
from hearout.stream.messages import Edit, Rename, Utterance
from hearout.stream.offline import analyze

SPEECH = [
    ("0", "When do we ship?"),
    ("1", "Let's ship on Friday."),
    ("0", "Agreed."),
    ("2", "I'll write the notes by Thursday."),
    ("1", "Who pays for hosting?"),
    ("2", "Pizza for lunch, then."),
]


def card(id_, kind, text, at, status="decided", **fields):
    return Card(
        id=id_, kind=kind, status=status, text=text, confidence=0.9, anchor=f"u{at}", start=at * 65, **fields
    )


def opening(kind, title, lines, understood=True):
    said = [
        events.Said(Line(f"u{at}", speaker, at * 65, None, text, role, (at * 65, at)))
        for at, (speaker, text, role) in enumerate(lines)
    ]
    return [events.Described(kind, "1", title, None, understood, conversation="c1"), *said]


def meeting(*more, title="Release planning", understood=True):
    acts = {"issue": ["u0"], "resolution": ["u1"], "agreement": ["u2"], "utterances": ["u1", "u2"]}
    people = {"proposed_by": "1", "agreed_by": ["0", "2"]}
    cards = [
        card(
            "d1", "decision", "Ship on Friday.", 1, question="When do we ship?", locked=True, **acts, **people
        ),
        card("a1", "action_item", "Write the notes.", 3, owner="2", due="by Thursday", utterances=["u3"]),
        card("q1", "question", "Who pays for hosting?", 4, "open", utterances=["u4"]),
        card("d2", "decision", "Pizza for lunch.", 5, "dismissed", resolution=["u5"], locked=True),
        card("d3", "decision", "Perhaps lunch.", 5, "doubtful", resolution=["u5"]),
    ]
    return Document(
        [
            *opening("meeting", title, [(*line, None) for line in SPEECH], understood),
            events.Scored({f"u{at}": [0.1, 0.2, 0.3] for at in range(len(SPEECH))}, []),
            *map(events.Carded, cards),
            *(events.Renamed(*pair) for pair in [("0", "Mina"), ("1", "Tom"), ("2", "Ana")]),
            events.Ended(),
            *more,
        ]
    )


def chat(understood=True):
    lines = [
        ("Kim", "It is broken.", "customer"),
        ("Sam", "Check the courier.", None),
        ("Sam", "Sorry.", "helpdesk"),
    ]
    quality = {"A": [0, 0, 0, 1, 0], "E": [0, 0, 1, 0, 0], "S": [0.5, 0.25, 0.25, 0, 0]}
    return Document(
        [
            *opening("helpdesk", None, lines, understood),
            events.Turned(0, "customer", ["u0"], quality, [{"CNUG0": 0.9, "CNUG": 0.1}]),
            events.Turned(1, "helpdesk", ["u2"], quality, [{"HNUG": 0.2, "HNaN": 0.8}]),
            events.Alerted(Alert("alert1", "low", "At risk.", 1)),
        ]
    )


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data.strip())


def opened(document, format):
    """The structure and the pieces of text that a reader of the file gets."""
    content = export(document, format).content
    if format == "docx":
        paragraphs = docx.Document(io.BytesIO(content)).paragraphs
        return [each.style.name for each in paragraphs], [each.text for each in paragraphs if each.text]
    html = (
        MarkdownIt().enable(["table", "strikethrough"]).render(content.decode()) if format == "md" else None
    )
    page = Page(html or content.decode().partition("</title>")[2])
    return page.tags, page.texts


def rows(document, format):
    return list(csv.DictReader(io.StringIO(export(document, format).content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("format", ["md", "html", "docx"])
def test_minutes_say_what_was_settled_by_whom_and_when(format):
    assert opened(meeting(), format)[1] == [
        "Release planning",
        "Meeting of 5 minutes with Mina, Tom and Ana.",
        "Decisions",
        "Ship on Friday.",
        "Question: When do we ship?",
        "Proposed by Tom · Agreed by Mina and Ana · At 1:05",
        "Action items",
        "Write the notes.",
        "Owner: Ana · Due: by Thursday · At 3:15",
        "Open questions",
        "Who pays for hosting?",
        "Raised by Tom · At 4:20",
    ]


@pytest.mark.parametrize("format", ["md", "html", "docx"])
def test_a_chat_exports_its_forecast_alerts_and_messages(format):
    texts = opened(chat(), format)[1]
    assert "Helpdesk chat of 2 minutes with Kim and Sam. It is still going on." in texts
    assert {"Customer satisfied (S): -1.2", "At risk.", "Sam (note, 1:05): Check the courier."} <= set(texts)


def test_a_forecast_that_rounds_to_zero_has_no_minus_sign():
    document = chat()
    document.turns[-1].quality["E"] = [0, 0.001, 0.999, 0, 0]
    assert "Effective exchange (E): +0.0" in opened(document, "md")[1]
    assert rows(document, "scores.csv")[-1]["E"] == "0.0"


def hostile(text):
    edited = [card("d1", "decision", text, 1, question=text), card("a1", "action_item", text, 3, due=text)]
    return meeting(*map(events.Carded, edited), events.Renamed("1", text), title=text)


MARKUP = [*"\\`*_[]()<>#~|&!-+=.:;1a \n\t", "&amp;", "<b>", "    ", "1. ", "---", "<!--"]


@pytest.mark.parametrize(("format", "examples"), [("md", 300), ("html", 50), ("docx", 3)])
def test_users_text_stays_text(format, examples):
    structure = opened(hostile("plain"), format)[0]

    @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.sampled_from(MARKUP), min_size=1).map("".join).filter(str.strip))
    @example("</title><script>alert(1)</script> ![x](y) [a](javascript:b)\n# Heading")
    def check(text):
        tags, texts = opened(hostile(text), format)
        assert tags == structure
        assert texts.count(" ".join(text.split())) == 3

    check()


def test_word_uses_its_own_heading_and_list_styles():
    styles = ["Title", "Normal", "Heading 1", "List Number", "List Continue", "List Continue", "Heading 1"]
    assert opened(meeting(), "docx")[0][:8] == [*styles, "List Bullet"]


def test_word_takes_control_characters_and_the_longest_title():
    assert opened(meeting(title="a\x00b\ufffe" + "c" * 252), "docx")[1][0] == "a b " + "c" * 252


def test_tables_carry_names_and_leave_out_what_was_dismissed():
    [decision], [item] = rows(meeting(), "decisions.csv"), rows(meeting(), "action_items.csv")
    assert [decision[name] for name in ("text", "proposed_by", "agreed_by")] == [
        "Ship on Friday.",
        "Tom",
        "Mina; Ana",
    ]
    assert [item[name] for name in ("conversation", "owner", "due", "start")] == [
        "c1",
        "Ana",
        "by Thursday",
        "195",
    ]


def test_scores_have_a_row_for_each_turn_or_utterance():
    columns = ("turn", "role", "text", "nugget", "A", "S", "risk")
    turn = rows(chat(), "scores.csv")[1]
    assert [turn[name] for name in columns] == ["2", "helpdesk", "Sorry.", "HNaN", "1.0", "-1.25", "0.75"]
    assert [(row["speaker"], row["agreement"]) for row in rows(meeting(), "scores.csv")][:1] == [
        ("Mina", "0.3")
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", " =1", "＝1"])
def test_no_cell_starts_a_formula(text):
    table = to_csv(["a", "b", "c", "d"], [[text, [text], -1.5, None]]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table, newline="")))[1] == ["'" + text, "'" + text, "-1.5", ""]


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("text", ["a;=1+1;", "a\t@SUM(A1)", "Hello\n=1+1", "a\r\n+1", 'a;"=1+1'])
def test_no_cell_starts_a_formula_where_a_spreadsheet_expects_another_separator(text, separator):
    table = to_csv(["a", "b"], [["id", text]]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(table, newline=""), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_text_that_starts_no_formula_is_left_as_it_is():
    text = "Up 5; -3 is a+b = c, or ada@example.test.\nIt's fine."
    assert list(csv.reader(io.StringIO(to_csv(["a"], [[text]]).decode(), newline="")))[1] == [text]


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_or_unscored_conversation_exports_without_scores(format):
    assert export(Document(), format).content
    assert b"Write the notes." not in export(meeting(understood=False), format).content
    if format != "training.jsonl":
        assert b"-1.2" not in export(chat(understood=False), format).content


def test_json_is_the_public_document():
    assert json.loads(export(meeting(), "json").content) == meeting().as_json()


def test_an_unknown_format_and_training_data_from_a_chat_are_refused():
    with pytest.raises(InputError, match="Choose from md, html"):
        export(meeting(), "pdf")
    with pytest.raises(InputError, match="Only a meeting"):
        export(chat(), "training.jsonl")


def trained_on(document, folder):
    (folder / "weekly.training.jsonl").write_bytes(export(document, "training.jsonl").content)
    [loaded] = corpora.load([folder]).meetings
    return loaded


def test_training_data_has_the_cards_that_stand_and_is_the_teams_own(tmp_path):
    loaded = trained_on(meeting(), tmp_path)
    assert (loaded.corpus, loaded.split, len(loaded.utterances)) == ("own", "train", 6)
    assert loaded.decisions == [Decision([1], [0], [2])]
    assert (loaded.action_items, loaded.open_questions) == (
        [Passage([3], "Ana", "by Thursday")],
        [Passage([4])],
    )


def test_training_labels_follow_a_retraction(tmp_path):
    loaded = trained_on(meeting(events.Retracted("u0"), events.Retracted("u3")), tmp_path)
    assert (loaded.decisions, loaded.action_items) == ([Decision([0], [], [1])], [])


def test_a_card_that_a_person_made_reaches_the_minutes_and_the_training_data(predictor, tmp_path):
    speech = [
        Utterance(conversation="c", id=f"u{at}", speaker=who, text=text)
        for at, (who, text) in enumerate(SPEECH)
    ]
    made = card("mine", "decision", "Lunch is pizza.", 5, utterances=["u5"], proposed_by="2", locked=True)
    edits = [Edit(conversation="c", card=made), Rename(conversation="c", speaker="2", name="Ana")]
    [document] = analyze([speech + edits], predictor)
    assert {"Lunch is pizza.", "Proposed by Ana · At 5:25"} <= set(opened(document, "md")[1])
    assert Decision([5]) in trained_on(document, tmp_path).decisions
