"""A conversation's findings, for reading in a terminal."""

import shutil
import textwrap
from collections.abc import Iterator

import typer

from hearout.cli.terminal import printable
from hearout.stream.document import Document
from hearout.stream.exports.minutes import Section, outline


def report(document: Document) -> str:
    minutes = outline(document)
    width = min(max(shutil.get_terminal_size().columns, 40), 110)
    lines = [typer.style(printable(minutes.title), bold=True, underline=True)]
    lines += [_filled(text, "", width) for text in minutes.preface]
    for section in minutes.sections:
        lines += ["", typer.style(section.heading, bold=True), *_body(section, width)]
    return "\n".join([*lines, ""])


def _body(section: Section, width: int) -> Iterator[str]:
    for number, entry in enumerate(section.entries, 1):
        mark = f"{number:>3}. " if section.numbered else "   - "
        yield _filled(entry.text, mark, width)
        yield from (
            typer.style(_filled(detail, " " * len(mark), width), dim=True) for detail in entry.details
        )
    if section.remark:
        yield _filled(section.remark, "   ", width)


def _filled(text: str, mark: str, width: int) -> str:
    indent = " " * len(mark)
    return textwrap.fill(
        printable(text), width, initial_indent=mark, subsequent_indent=indent, break_long_words=False
    )
