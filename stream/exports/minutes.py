"""What the minutes say, apart from how Markdown, HTML or Word shows it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hearout.models.labels import RATINGS
from hearout.stream.document import Document

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_QUALITIES = {"A": "Problem solved", "E": "Effective exchange", "S": "Customer satisfied"}


@dataclass(frozen=True)
class Entry:
    text: str
    details: list[str]


@dataclass(frozen=True)
class Section:
    heading: str
    entries: list[Entry] = field(default_factory=list)
    numbered: bool = False
    bold: bool = False
    remark: str = ""
    """A sentence after the entries, or in their place."""


@dataclass(frozen=True)
class Minutes:
    """Every string is one line of plain text."""

    title: str
    preface: list[str]
    sections: list[Section]


def outline(document: Document) -> Minutes:
    shown = document.as_json()
    sections = _meeting(shown) if shown["kind"] == "meeting" else _chat(shown)
    return Minutes(one_line(shown["title"] or shown["id"]), _preface(shown), sections)


def card_entry(card: Mapping[str, Any], asked_by: str | None = None) -> Entry:
    """A card of the public document, in words."""
    facts = {
        "Proposed by": card.get("proposed_by"),
        "Agreed by": _listed(card.get("agreed_by", [])),
        "Owner:": (card["owner"] or "not named") if "owner" in card else None,
        "Due:": card.get("due"),
        "Raised by": asked_by,
        "At": _clock(card["start"]),
    }
    question = card.get("question") and f"Question: {card['question']}"
    return _entry(
        card["text"], question, " · ".join(f"{name} {fact}" for name, fact in facts.items() if fact)
    )


def expected(probabilities: Iterable[float]) -> float:
    """The mean of a distribution over the ratings -2 to 2."""
    return (
        round(sum(p * rating for p, rating in zip(probabilities, RATINGS, strict=True)), 2) + 0.0
    )  # never -0.0


def one_line(text: str) -> str:
    """Line breaks would start new Markdown, and Word's XML can't hold control characters."""
    return _BLANKS.sub(" ", text).strip()


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _preface(shown: dict[str, Any]) -> list[str]:
    lines = shown["utterances"]
    times = [at for line in lines for at in (line["start"], line["end"]) if at is not None]
    speakers = _listed(line["speaker"] for line in lines)
    opening = "Meeting" if shown["kind"] == "meeting" else "Helpdesk chat"
    if times and max(times) > min(times):
        opening += f" of {counted(max(round((max(times) - min(times)) / 60), 1), 'minute')}"
    opening += f" with {speakers}." if speakers else "."
    opening += "" if shown["ended"] else " It is still going on."
    return [one_line(text) for text in (opening, shown.get("notice")) if text]


def _meeting(shown: dict[str, Any]) -> list[Section]:
    speakers = {line["id"]: line["speaker"] for line in shown["utterances"]}
    decisions = [card_entry(card) for card in shown["decisions"]]
    items = [card_entry(card) for card in shown["action_items"]]
    questions = [card_entry(card, speakers.get(card["anchor"])) for card in shown["open_questions"]]
    proposals = [card_entry(card) for card in shown["for_review"] if card["status"] == "proposed"]
    sections = [
        Section("Decisions", decisions, numbered=True, bold=True, remark="" if decisions else "None found."),
        Section("Action items", items, remark="" if items else "None found."),
        Section("Open questions", questions),
        Section("Proposed, not yet settled", proposals),
    ]
    return [section for section in sections if section.entries or section.remark]


def _chat(shown: dict[str, Any]) -> list[Section]:
    forecast = [
        _entry(f"{_QUALITIES[name]} ({name}): {expected(probabilities):+z.1f}")
        for name, probabilities in (shown["quality"] or {}).items()
    ]
    alerts = [
        _entry(alert["reason"], f"At turn {alert['turn'] + 1} · {alert['status'].capitalize()}")
        for alert in shown["alerts"]
    ]
    caution = "These are a model's estimates on a scale of -2 to 2, not ratings that the customer gave."
    sections = [
        Section("Forecast", forecast, remark=caution),
        Section("Alerts", alerts),
        Section("Messages", [_message(line) for line in shown["utterances"]]),
    ]
    return [section for section in sections if section.entries]


def _message(line: dict[str, Any]) -> Entry:
    about = ", ".join(filter(None, (line["role"] or "note", _clock(line["start"]))))
    return _entry(f"{line['speaker'] or 'Unnamed'} ({about}): {line['text']}")


def _entry(text: str, *details: str | None) -> Entry:
    return Entry(one_line(text) or "(no text)", [one_line(detail) for detail in details if detail])


def _listed(names: Iterable[str | None]) -> str:
    *others, last = [name for name in dict.fromkeys(names) if name] or [""]
    separator = "; " if any("," in name for name in (*others, last)) else ", "  # as in "Voss, Ada"
    return f"{separator.join(others)} and {last}" if others else last


def _clock(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
