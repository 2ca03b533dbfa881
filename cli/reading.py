"""The files that a command is given, and the options that say how to read them."""

import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hearout.cli.options import option
from hearout.cli.terminal import counted, tell
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.stream.messages import Message
    from hearout.stream.transcripts import ReadOptions

STANDARD_INPUT = Path("-")
_SUFFIXES = (".vtt", ".srt", ".sbv", ".txt", ".md", ".docx", ".csv", ".tsv", ".json", ".jsonl", ".ndjson")

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...", help="Transcripts, folders of them, or - for standard input.", readable=False
    ),
]
_reading = functools.partial(option, rich_help_panel="Reading files")


@dataclass(frozen=True)
class FileOptions:
    kind: Annotated[
        Literal["meeting", "helpdesk"] | None,
        _reading("--kind", "What it is, whatever its speakers are called."),
    ] = None
    customer: Annotated[str | None, _reading("--customer", "The speaker who is the customer.")] = None
    text_column: Annotated[str | None, _reading("--text-column", "The column that holds the speech.")] = None
    conversation: Annotated[
        str | None, _reading("--conversation", "The conversation's id.", show_default="the file's name")
    ] = None
    time_unit: Annotated[
        Literal["s", "ms"] | None, _reading("--time-unit", "The unit of a table's times.")
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, _reading("--date-order", "Whether 01/02 begins with the day.")
    ] = None

    def read_options(self) -> "ReadOptions":
        from hearout.stream.transcripts import ReadOptions

        return ReadOptions(**vars(self))


class Files:
    """Reads one file at a time. A bad one is reported, and doesn't stop the rest."""

    def __init__(self, paths: list[Path], options: FileOptions) -> None:
        self._options = options.read_options()
        self._failures = 0
        self.paths = list({file.resolve(): file for path in paths for file in self._within(path)}.values())

    def __iter__(self) -> Iterator[tuple[Path, list[list["Message"]]]]:
        from hearout.stream import transcripts

        for path in self.paths:
            try:
                if path == STANDARD_INPUT:
                    found = transcripts.read(
                        sys.stdin.buffer.read(transcripts.MAX_BYTES + 1), "stdin", self._options
                    )
                else:
                    found = transcripts.read_file(path, self._options)
            except InputError as error:
                self.fail(str(error))
            else:
                yield path, found

    def fail(self, reason: str) -> None:
        self._failures += 1
        tell(reason)

    def finish(self) -> None:
        if self._failures:
            raise typer.Exit(1)

    def _within(self, path: Path) -> list[Path]:
        if path == STANDARD_INPUT or not path.is_dir():
            return [path]
        shown = [
            file
            for file in sorted(path.rglob("*"))
            if not file.is_dir()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        taken = [file for file in shown if file.name.lower().removesuffix(".gz").endswith(_SUFFIXES)]
        if not taken:
            self.fail(f"{path}: It holds no file that ends in {', '.join(_SUFFIXES)}. Name the files.")
        elif others := sorted(set(shown) - set(taken)):
            tell(f"{path}: Skipped {counted(len(others), 'file')} of other types, such as {others[0].name}.")
        return taken
