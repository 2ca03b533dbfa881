"""`hearout analyze`: recordings in, documents out, with no server."""

import functools
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.options import ModelOptions, RuleOptions, option
from hearout.cli.reading import FileOptions, Files, Paths
from hearout.cli.terminal import counted, printable, progress, tell
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.models.predictor import Predictor
    from hearout.stream.document import Document
    from hearout.stream.messages import Message


def analyze(
    paths: Paths,
    json: Annotated[
        bool, option("--json", "Print one JSON document per conversation, one to a line.")
    ] = False,
    export: Annotated[
        list[str] | None,
        option(
            "--export",
            "Also write each conversation as md, html, docx, json, decisions.csv, action_items.csv, "
            "scores.csv or training.jsonl. May be repeated.",
            metavar="FORMAT",
        ),
    ] = None,
    out: Annotated[Path, option("--out", "The folder for exports.", file_okay=False)] = Path("exports"),
    *,
    reading: FileOptions,
    model: ModelOptions,
    rules: RuleOptions,
) -> None:
    """Find the decisions in recorded meetings and score recorded chats, with no server."""
    from hearout.cli.report import report
    from hearout.stream import messages
    from hearout.stream.transcripts import naming

    files, taken, predictor = Files(paths, reading), naming.Taken(), functools.cache(model.predictor)
    exports = _Exports(export, out, files.paths) if export else None
    for path, found in files:
        conversations = [naming.renamed(said, taken.claim(said[0].conversation)) for said in found]
        for (before, *_), (after, *_) in zip(found, conversations, strict=True):
            if before.conversation != after.conversation:
                tell(f"{path}: {before.conversation!r} is taken, so this is {after.conversation!r}.")
        loaded = predictor()
        try:
            for document in _documents(path, conversations, loaded, rules):
                typer.echo(messages.encode(document.as_json()) if json else report(document))
                if exports:
                    exports.write(document, files)
        except InputError as error:
            files.fail(f"{path}: {error}")
    files.finish()


def _documents(
    path: Path, conversations: list[list["Message"]], predictor: "Predictor", rules: RuleOptions
) -> list["Document"]:
    from hearout.stream import offline

    with progress() as bar:
        task = bar.add_task(printable(path.name), total=sum(len(messages) + 1 for messages in conversations))
        found = list(
            offline.analyze(conversations, predictor, rules.settings(), functools.partial(bar.advance, task))
        )
    if deleted := sum(document.deleted for document in found):
        tell(f"{path}: It deletes {counted(deleted, 'conversation')}, which can't be shown.")
    return [document for document in found if not document.deleted]


class _Exports:
    def __init__(self, formats: list[str], folder: Path, inputs: list[Path]) -> None:
        from hearout.stream.exports import FORMATS
        from hearout.stream.transcripts.naming import Taken

        if unknown := [each for each in formats if each not in FORMATS]:
            raise InputError(f"There is no export format {unknown[0]!r}. Choose from {', '.join(FORMATS)}.")
        self._formats, self._folder, self._taken = formats, folder, Taken()
        self._inputs = {path.resolve() for path in inputs}

    def write(self, document: "Document", files: Files) -> None:
        from hearout.stream.exports import export

        # An id may hold a slash, and two may differ only in case, which some disks ignore.
        name = (
            re.sub(r"[^\w .-]|^[ .-]", "_", document.about.conversation)
            .encode()[:200]
            .decode(errors="ignore")
        )
        name += self._taken.claim(name.lower()).removeprefix(name.lower())
        for format_ in self._formats:
            try:
                exported = export(document, format_)
                self._save(self._folder / f"{name}.{exported.extension}", exported.content)
            except InputError as error:
                files.fail(f"{document.about.conversation}: {error}")

    def _save(self, path: Path, content: bytes) -> None:
        if path.resolve() in self._inputs:
            raise InputError(f"The export would overwrite the transcript {path}. Choose another --out.")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise InputError(f"Can't write {path} ({error.strerror}). Choose another --out.") from error
        tell(f"Wrote {path}")
