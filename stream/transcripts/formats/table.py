"""CSV and TSV, with whatever separator, and whatever rows stand above the header."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

from hearout.models.errors import InputError
from hearout.stream.transcripts.cues import Source, Transcript
from hearout.stream.transcripts.formats import columns

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_SUFFIXES = (".csv", ".tsv")
_WHISPER = "start\tend\ttext"


def read(source: Source) -> list[Transcript] | None:
    expected = source.suffix in _SUFFIXES or bool(source.options.text_column)
    found = _header(source, expected) or (_widest(source) if source.suffix in _SUFFIXES else None)
    if not found:
        return None
    at, separator, header = found
    text_at = columns.text_column(header, source.options)
    rows = [row for row in _rows(source, at, separator, len(header), text_at) if row != header]
    return columns.transcripts(header, rows, source.options)


def _header(source: Source, expected: bool) -> tuple[int, str, list[str]] | None:
    """The first line that names the most of the columns that a transcript has."""
    best, most = None, 0 if expected else 1
    for at, line in enumerate(source.lines[:_TITLE_ROWS]):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            known = columns.known(cells, source.options)
            alone = len(cells) == 1 and any(each in line for each in _SEPARATORS)
            if len(known) > most and not alone and (expected or all(map(_is_title, cells))):
                best, most = (at, separator, cells), len(known)
    return best if best and (most > 1 or "text" in columns.known(best[2], source.options)) else None


def _widest(source: Source) -> tuple[int, str, list[str]] | None:
    """The header of a table that has no known column, so that the refusal can list them."""
    rows = [
        (at, each, _cells(line, each))
        for at, line in enumerate(source.lines[:_TITLE_ROWS])
        for each in _SEPARATORS
    ]
    widths = Counter((separator, len(cells)) for _, separator, cells in rows if len(cells) > 1)
    usual, count = widths.most_common(1)[0] if widths else (None, 0)
    if count * 2 <= sum(bool(line.strip()) for line in source.lines[:_TITLE_ROWS]):
        return None
    return max(
        (row for row in rows if (row[1], len(row[2])) == usual), key=lambda row: sum(map(bool, row[2]))
    )


def _is_title(cell: str) -> bool:
    return len(cell) < 40 and ": " not in cell and not cell.endswith((".", "?", "!"))


def _cells(line: str, separator: str) -> list[str]:
    return [
        cell.strip()
        for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    ]


def _rows(source: Source, header_at: int, separator: str, width: int, text_at: int) -> Iterator[list[str]]:
    stray = None
    for line, cells in _parsed(source, header_at, separator):
        if not "".join(cells).strip("-: \t"):
            continue
        if len(cells) <= text_at:  # a footer, if no whole row follows
            stray = stray or line
            continue
        spilt = any(cell.strip() for cell in cells[width:])
        if stray or (spilt and text_at != width - 1):
            raise InputError(
                f"Line {stray or line} doesn't have the header's {width} columns. "
                "Put quotes around cells that hold a separator or a line break."
            )
        if spilt:
            cells[text_at:] = [separator.join(cells[text_at:]).rstrip(separator)]
        yield [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))


def _parsed(source: Source, header_at: int, separator: str) -> list[tuple[int, list[str]]]:
    lines = source.lines[header_at + 1 :]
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
