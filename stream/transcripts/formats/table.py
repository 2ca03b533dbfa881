"""CSV and TSV, with whatever separator, and whatever rows stand above the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from hearout.models.errors import InputError
from hearout.stream.transcripts import markup, names
from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import columns, titles

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_SUFFIXES = (".csv", ".tsv")
_WHISPER = "start\tend\ttext"
_FOOTER = re.compile(
    r"\W*(?:(?:grand )?totals?\W*$|(?:total|source):|(?:exported|generated|printed)\b|\d+ (?:rows|records))",
    re.I,
)


def read(source: Source) -> list[Transcript] | None:
    expected = source.suffix in _SUFFIXES or bool(source.options.text_column)
    found = _header(source, expected) or (_widest(source) if source.suffix in _SUFFIXES else None)
    if not found:
        return None
    at, separator, header = found
    text_at = titles.text_column(header, source.options)
    rows = [row for row in _rows(source, at, separator, len(header), text_at) if row != header]
    return columns.transcripts(header, rows, source)


def _header(source: Source, expected: bool) -> tuple[int, str, list[str]] | None:
    """The first line that names the most of the columns that a transcript has."""
    best, most = None, 0 if expected else 1
    for at, line in enumerate(source.lines[:_TITLE_ROWS]):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            known = set(titles.known(cells, source.options).values())
            alone = len(cells) == 1 and any(each in line for each in _SEPARATORS)
            if len(known) > most and not alone and (expected or all(map(_is_title, cells))):
                best, most = (at, separator, cells), len(known)
    return best if best and (most > 1 or "text" in titles.known(best[2], source.options)) else None


def _widest(source: Source) -> tuple[int, str, list[str]] | None:
    """The header of a table that has no known column, so that the refusal can list them."""
    rows = [
        (at, each, _cells(line, each))
        for at, line in enumerate(source.lines[:_TITLE_ROWS])
        for each in _SEPARATORS
    ]
    widths = Counter((separator, len(cells)) for _, separator, cells in rows if len(cells) > 1)
    usual, count = widths.most_common(1)[0] if widths else (None, 0)
    named = names.split([line for line in source.lines[:_TITLE_ROWS] if line.strip()])
    if count * 2 <= len(named) or (": " in source.text and all(speaker for speaker, _ in named)):
        return None
    return max(
        (row for row in rows if (row[1], len(row[2])) == usual), key=lambda row: sum(map(bool, row[2]))
    )


def _is_title(cell: str) -> bool:
    return len(cell) < 40 and ": " not in cell and not cell.endswith((".", "?", "!"))


def _cells(line: str, separator: str) -> list[str]:
    return [
        cell.strip().strip("*")
        for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    ]


def _rows(source: Source, header_at: int, separator: str, width: int, text_at: int) -> Iterator[list[str]]:
    rows = [
        (line, cells)
        for line, cells in _parsed(source, header_at, separator)
        if "".join(cells).strip("-: \t")
    ]
    while rows and _is_footer(*rows[-1], source, text_at):
        rows.pop()
    for line, cells in rows:
        spilt = any(cell.strip() for cell in cells[width:])
        if len(cells) <= text_at or (spilt and text_at != width - 1):
            raise InputError(
                f"Line {line} doesn't have the header's {width} columns. "
                "Put quotes around cells that hold a separator or a line break."
            )
        if spilt:
            cells[text_at:] = [separator.join(cells[text_at:]).rstrip(separator)]
        yield [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))


def _is_footer(line: int, cells: list[str], source: Source, text_at: int) -> bool:
    if len(cells) <= text_at and not source.lines[line - 2].strip(_SEPARATORS + " "):
        return True
    return text_at > 0 and bool(_FOOTER.match(cells[0])) and not names.is_speech("".join(cells[text_at:][:1]))


def _parsed(source: Source, header_at: int, separator: str) -> list[tuple[int, list[str]]]:
    lines = source.lines[header_at + 1 :]
    if source.lines[header_at].lstrip().startswith("|"):  # Markdown, which goes on after its table
        return [
            (number, [markup.from_markdown(cell) for cell in re.split(r"(?<!\\)\|", line)])
            for number, line in enumerate(lines, header_at + 2)
            if "|" in line
        ]
    unquoted = [(number, line.split(separator)) for number, line in enumerate(lines, header_at + 2)]
    width = source.lines[header_at].count(separator) + 1
    whole = all(len(cells) == width for _, cells in unquoted if "".join(cells).strip())
    body = "\n".join(line.rstrip(" ") for line in lines)
    if whole and source.lines[header_at].strip().lower() == _WHISPER and '""' not in body:
        return unquoted  # Whisper quotes nothing, so its quotation marks are speech
    padded = f'{separator} "' in body and f'{separator}"' not in body
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=True, skipinitialspace=padded)
    rows: list[tuple[int, list[str]]] = []
    try:
        for cells in reader:
            rows.append((header_at + 1 + reader.line_num, cells))
    except csv.Error as error:
        if whole:
            return unquoted
        line = rows[-1][0] + 1 if rows else header_at + 2
        raise InputError(
            f"Line {line} has a quote out of place ({error}). Double the quotes in a cell."
        ) from error
    return rows
