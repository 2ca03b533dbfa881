"""An ambiguous file is refused with the option that settles it."""

import pytest

from hearout.models.errors import InputError
from hearout.stream.transcripts import ReadOptions, read

NAMED = "Jo Park: My order is late.\nSam: Sorry.\n"


def column(text, field, name="chat.csv", **options):
    return [
        getattr(each, field) for said in read(text.encode(), name, ReadOptions(**options)) for each in said
    ]


def test_naming_the_customer_makes_a_chat():
    assert column(NAMED, "role", "chat.txt") == [None, None]
    assert column(NAMED, "role", "chat.txt", customer="jo park") == ["customer", "helpdesk"]


def test_kind_makes_a_meeting_of_customer_and_agent():
    assert column("Customer: Late.\nAgent: Sorry.", "role", "chat.txt", kind="meeting") == [None, None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "helpdesk"}, r"speakers: Jo Park, Sam\). Name one with --customer"),
        ({"customer": "Al"}, "Nobody is called 'Al'"),
        ({"kind": "meeting", "customer": "Sam"}, "A meeting has no customer"),
    ],
)
def test_options_that_settle_nothing_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        column(NAMED, "role", "chat.txt", **options)


@pytest.mark.parametrize(
    ("text", "option", "value", "field", "expected"),
    [
        ("who,words\nAda,Ship it.\n", "text_column", "Words", "text", ["Ship it."]),
        ("start,text\n0,Go.\n4000,Yes.\n", "time_unit", "ms", "start", [0, 4]),
        ("start,text\n0,Go.\n4000,Yes.\n", "time_unit", "s", "start", [0, 4000]),
        ("time,text\n01/02/2026 9:00,Go.\n02/02/2026 9:00,Yes.\n", "date_order", "dmy", "start", [0, 86_400]),
        (
            "time,text\n01/02/2026 9:00,Go.\n02/02/2026 9:00,Yes.\n",
            "date_order",
            "mdy",
            "start",
            [0, 2_678_400],
        ),
    ],
)
def test_refusal_names_the_option_that_settles_it(text, option, value, field, expected):
    with pytest.raises(InputError, match=f"--{option.replace('_', '-')}"):
        column(text, field)
    assert column(text, field, **{option: value}) == expected


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["5.5", "1,280"], [5.5, 1280]),
        (["5,5", "1.280"], [5.5, 1280]),
        (["5,5", "1 280"], [5.5, 1280]),
        (["0,500", "1,280"], [0.5, 1.28]),
        (["1.250", "2.500"], [1.25, 2.5]),
        (["46083.5833333333", "46083.5840277778"], [0, 60]),
        (["1772460000000", "1772460004000"], [0, 4]),
        (["13.03.2026 23:59", "14.03.2026 00:01"], [0, 120]),
        (["Mar 2, 2026 2:00 PM", "Mar 2, 2026 2:01 PM"], [0, 60]),
        (["2026-03-02T14:00:00Z", "2026-03-02T15:00:30+01:00"], [0, 30]),
        (["1m30s", "#VALUE!"], [90, None]),
    ],
)
def test_times_are_read_as_spreadsheets_write_them(times, expected):
    assert column("start;text\n" + "".join(f"{time};Go.\n" for time in times), "start") == expected


@pytest.mark.parametrize(
    ("odd", "message"), [("soon", "'soon' is not a time"), ("2026-03-02 14:00", "in order")]
)
def test_time_that_would_misplace_its_row_is_refused(odd, message):
    with pytest.raises(InputError, match=message):
        column(f"start,text\n1.5,Go.\n{odd},Yes.\n", "start")


def test_conversation_replaces_one_id_and_goes_before_several():
    assert column(NAMED, "conversation", "chat.txt", conversation="may") == ["may", "may"]
    assert column("ticket_id,text\n1,Go.\n2,Yes.\n", "conversation", conversation="may") == ["may-1", "may-2"]
