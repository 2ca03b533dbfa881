"""The text of a Word document: a line for each paragraph or table row."""

import io
import zipfile
import zlib
from xml.parsers import expat

from hearout.models.errors import InputError
from hearout.stream.transcripts.unpacking import check_size

_MAX_DEPTH = 200
_MAX_ELEMENTS = 5_000_000
_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def text_of(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            part = _body(archive)
            check_size(part.file_size)  # zipfile never reads beyond the size that a part declares
            with archive.open(part) as xml:
                return _Body().read(xml.read(part.file_size))
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        LookupError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(f"The .docx file is damaged or locked ({error}). Save it again.") from error


def _body(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    for name in ("word/document.xml", "word/document2.xml"):  # Word on the web writes the second
        part = archive.NameToInfo.get(name)
        if part and part.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return part
    if "xl/workbook.xml" in archive.NameToInfo:
        raise InputError("It is an Excel workbook. Save the sheet as CSV.")
    raise InputError("It is a zip archive, but not a Word document. Unpack it first.")


class _Body:
    """Streams the XML, because a tree of a long Teams transcript is a hundred times its text."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.open: list[str] = [""]
        self.elements = 0

    def read(self, xml: bytes) -> str:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._characters, self._doctype
        parser.Parse(xml, True)
        return "".join(self.pieces)

    def _start(self, tag: str, _attributes: object) -> None:
        name = tag.rpartition(":")[2]
        if name in _MARKS and self.open[-1] == "r":
            self._add(_MARKS[name])
        self.open.append(name)
        self.elements += 1
        if len(self.open) > _MAX_DEPTH or self.elements > _MAX_ELEMENTS:
            raise InputError("The document is far larger or deeper than a transcript. Save it as text.")

    def _end(self, _tag: str) -> None:
        name = self.open.pop()
        if name == "p":
            self._add("\n")
        elif name in ("tc", "tr"):
            self.pieces.append("\t" if name == "tc" else "\n")

    def _characters(self, text: str) -> None:
        if self.open[-1] == "t":
            self._add(text)

    def _add(self, text: str) -> None:
        if "Fallback" not in self.open:  # a second copy of a text box, for old versions of Word
            self.pieces.append(" " if text in "\n\t" and "tc" in self.open else text)

    def _doctype(self, *_declaration: object) -> None:
        raise ValueError("it declares a DTD")
