"""Turns a file's bytes into text, within limits."""

import gzip
import io
import re
import zlib
from pathlib import Path

from hearout.models.errors import InputError
from hearout.stream import json_size

MAX_BYTES = 256 * 2**20
"""Also once unpacked. A day of speech is 2 MB as captions, and 100 MB in the wordiest JSON."""
MAX_LINES = 2_000_000
MAX_JSON_VALUES = 20_000_000
_CONTAINERS = 100_000
_CONTAINER_BYTES = 12
"""For each list or object, past that many. `{"text":"A"},` has 13."""

_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{|\]\s*\Z))')
_UNSEEN = re.compile("[\ufeff\u200b\u200e]|\x1b\\[[\\d;]{0,20}m")
"""Byte-order marks, zero-width spaces, left-to-right marks and a terminal's colours."""


def contents(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def text_of(data: bytes) -> str:
    """The text of a plain, gzipped or Word file, with each line ending in a line feed."""
    check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if data.startswith(b"PK\x03\x04"):
        from hearout.stream.transcripts import word

        text = word.text_of(data)
    else:
        text = _decoded(data) if data else ""
    # Two programs that each add a carriage return still mean one line ending.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = _UNSEEN.sub("", text.replace("\xa0", " ").replace("\u202f", " "))
    if is_json(text):
        _check_json(text)
    elif text.count("\n") > MAX_LINES:
        raise InputError(f"It has more than {MAX_LINES:,} lines. Split it.")
    return text.rstrip("\x1a")


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"It holds more than the limit of {MAX_BYTES // 2**20} MiB. Split it.")


def _check_json(text: str) -> None:
    containers, most = text.count("{") + text.count("["), max(_CONTAINERS, len(text) // _CONTAINER_BYTES)
    if containers + text.count(",") > MAX_JSON_VALUES:
        raise InputError(f"It holds more than {MAX_JSON_VALUES:,} JSON values. Split it.")
    if containers > most and json_size.exceeds(text.encode(errors="replace"), most, MAX_JSON_VALUES):
        raise InputError(
            f"It holds more than the limit of {most:,} JSON lists and objects for its size. "
            "Export only the transcript."
        )


def _gunzip(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip file is damaged ({error}). Download it again.") from error
    check_size(len(unpacked))
    return unpacked


def _decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(
            "It is not a text or .docx file. Export the transcript as WebVTT, .docx, CSV or UTF-8 text."
        )
    return text
