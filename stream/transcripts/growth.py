"""Turns a transcript that is still being written into messages, as its bytes arrive."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable

from hearout.models.errors import InputError
from hearout.stream import feeds
from hearout.stream.messages import Message, Retract, Utterance, load_json, parse
from hearout.stream.transcripts import formats, naming
from hearout.stream.transcripts.casting import Casting
from hearout.stream.transcripts.cues import ReadOptions, Source
from hearout.stream.transcripts.formats import messages as own
from hearout.stream.transcripts.unpacking import check_size, text_of

# A recogniser that writes for a terminal erases each guess with the next.
_ERASED = re.compile(rb"(?m)^[^\n]*\x1b\[2K\r?")
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Growth:
    """JSON Lines are taken a line at a time. Any other format is read again, and what changed is sent."""

    def __init__(self, name: str, options: ReadOptions, complain: Callable[[str], None]) -> None:
        """`complain` is told of each JSON line that has to be left out."""
        self._name, self._options, self._complain = name, options, complain
        self._id = options.conversation or Source("", name, options).stem
        self._pending = self._mark = b""
        self._text, self._line = "", 0
        self._sent: dict[Retract, Message] = {}
        self._recording: feeds.Recording | None = None
        self._numberings: dict[str, own.Numbering] = defaultdict(own.Numbering)
        self._castings: dict[str, Casting] = defaultdict(lambda: Casting(options))
        self.problem: str | None = None
        """Why the text so far can't be read. More text may mend it."""

    def add(self, data: bytes, flush: bool = False) -> list[Message]:
        """An unfinished last line waits for its end, unless `flush` says that the writer has gone quiet."""
        self._pending += data
        check_size(len(self._text) + len(self._pending))
        self._mark = self._mark or (self._pending[:2] if self._pending.startswith(_UTF16) else b"")
        end = self._pending.rfind(b"\n") + 1
        end += bool(end and self._mark == codecs.BOM_UTF16_LE)
        if end > len(self._pending) or not (end or flush):
            return []
        lines, self._pending = self._decoded(self._pending[:end]), self._pending[end:]
        last = self._decoded(self._pending) if flush else ""
        if not self._line and not _is_message((self._text + lines + last).lstrip().partition("\n")[0]):
            self._text += lines
            return self._changes(self._text + last)
        if _is_message(last):
            lines, self._pending = f"{lines}{last}\n", b""
        taken = [message for line in lines.split("\n")[:-1] for message in self._taken(line)]
        self.problem = next((each.problem for each in self._castings.values() if each.problem), None)
        return taken

    def close(self) -> list[Message]:
        return self.add(b"\n" if self._pending and not self._mark else b"", flush=True)

    def _decoded(self, data: bytes) -> str:
        return text_of(self._mark + _ERASED.sub(b"", data)) if data else ""

    def _changes(self, text: str) -> list[Message]:
        try:
            read = formats.conversations(Source(text, self._name, self._options, growing=True))
        except InputError as error:
            self.problem = str(error)
            return []
        said = (each for messages in read for each in messages if isinstance(each, Utterance))
        before = self._sent
        self._sent = {Retract(conversation=each.conversation, id=each.id): each for each in said if each.id}
        self.problem = None
        changed = [each for undoing, each in self._sent.items() if before.get(undoing) != each]
        return [*(undoing for undoing in before if undoing not in self._sent), *changed]

    def _taken(self, line: str) -> list[Message]:
        self._line += 1
        try:
            found = self._converted(line) if line.strip() else []
        except InputError as error:
            self._complain(f"{self._name}: Line {self._line}: {error}")
            return []
        found = naming.renamed(found, self._id) if self._options.conversation else found
        numbered = (self._numberings[each.conversation](each) for each in found)
        return [cast for each in numbered for cast in self._castings[each.conversation](each)]

    def _converted(self, line: str) -> list[Message]:
        fields = load_json(line)
        if not isinstance(fields, dict):
            return [parse(fields)]
        if not self._recording and not own.recognises(fields) and (vendor := feeds.vendor_of(fields)):
            self._recording = feeds.Recording(vendor, self._id)
        if self._recording:
            return self._recording.convert(fields)
        return [] if own.is_silence(fields) else [parse({"conversation": self._id, **fields})]


def _is_message(line: str) -> bool:
    try:
        fields = load_json(line)
    except InputError:
        return False
    if not isinstance(fields, dict):
        return False
    nested = any(isinstance(value, list | dict) for value in fields.values())
    return not nested or own.recognises(fields) or bool(feeds.vendor_of(fields))
