"""Where `replay` and `follow` send messages: a server, or Kafka."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeVar

from hearout.cli.options import option
from hearout.cli.shape import ClusterOptions
from hearout.cli.terminal import tell
from hearout.models.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from hearout.stream.messages import Message
    from hearout.stream.stores.base import Ledger
    from hearout.stream.transcripts.naming import Stored

_Result = TypeVar("_Result")
_DEFAULT_URL = "http://127.0.0.1:8000"
_BATCH = 500
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True, repr=False)
class DestinationOptions(ClusterOptions):
    url: Annotated[str | None, option("--url", "The server.", show_default=_DEFAULT_URL)] = None
    token: Annotated[str | None, option("--token", "A bearer token. Prefer the variable.")] = None
    update: Annotated[
        bool,
        option(
            "--update", "Send into a different conversation that has the same id, replacing its utterances."
        ),
    ] = False
    retry_for: Annotated[
        float, option("--retry-for", "Seconds to wait for a server or broker that goes away.", min=0)
    ] = 120

    @contextmanager
    def destination(self) -> Iterator["Destination"]:
        from hearout.cli.client import Client

        if self.kafka and self.url:
            raise InputError("--url and --kafka (or their HEAROUT_ variables) are both set. Choose one.")
        with ExitStack() as stack:
            if self.kafka:
                store = stack.enter_context(closing(self.redis_store())) if self.redis else None
                send = stack.enter_context(self.producer()).send
                yield Destination(send, lambda id_: _stored(store, id_), self)
            else:
                client = stack.enter_context(closing(Client(self.url or _DEFAULT_URL, self.token)))
                client.check()
                yield Destination(client.send, client.held, self)


class Destination:
    def __init__(
        self,
        send: Callable[[Sequence["Message"]], None],
        held: Callable[[str], "Stored | None"],
        options: DestinationOptions,
    ) -> None:
        """`held` gives a stored conversation's utterances, or None if it can't see them."""
        from hearout.stream.transcripts.naming import Taken

        self._send, self._held, self._options = send, held, options
        self._taken, self._warned = Taken(), False

    def place(self, messages: Sequence["Message"], chosen: bool) -> str:
        """An id under which these overwrite nothing. One that the user has `chosen` is never swapped."""
        from hearout.stream.transcripts.naming import continues

        def suits(id_: str) -> bool:
            stored = self.stored(id_)
            if continues(messages, stored):
                if stored:
                    tell(f"{id_!r} is there already, so only what it lacks will be added.")
                return True
            if chosen:
                raise InputError(
                    f"{id_!r} holds a different conversation. Choose another id, or add --update."
                )
            return False

        wanted = messages[0].conversation
        if (id_ := self._taken.claim(wanted, suits)) != wanted:
            tell(f"Another conversation is called {wanted!r}, so this one is {id_!r}.")
        return id_

    def send(self, messages: Sequence["Message"]) -> None:
        """Sending a batch twice is harmless, because each final utterance has an id."""
        for batch in _batches(messages):
            self._patiently(self._send, batch)

    def stored(self, id_: str) -> "Stored":
        stored = {} if self._options.update else self._patiently(self._held, id_)
        if stored is None and not self._warned:
            self._warned = True
            way = "Add --redis" if self._options.kafka else "Use a token that may view"
            tell(f"If {id_!r} already exists, this replaces its utterances. {way} to have that checked.")
        return stored or {}

    def _patiently(self, attempt: Callable[..., _Result], *given: object) -> _Result:
        deadline, pause = time.monotonic() + self._options.retry_for, 0.0
        while True:
            try:
                return attempt(*given)
            except UnavailableError as error:
                if time.monotonic() >= deadline:
                    raise
                if not pause:
                    tell(f"{error} Trying again for up to {self._options.retry_for:g} s.")
                time.sleep(pause := min(2 * pause or 0.1, 2.0))


def _stored(ledger: "Ledger | None", id_: str) -> "Stored | None":
    from hearout.stream import events
    from hearout.stream.document import Document

    if ledger is None:
        return None
    lines = Document(map(events.decode, ledger.events(id_))).lines
    return {line.id: (line.text, line.start) for line in lines.values()}


def _batches(messages: Sequence["Message"]) -> Iterator[list["Message"]]:
    batch: list[Message] = []
    characters = 0
    for message in messages:
        batch.append(message)
        characters += len(getattr(message, "text", ""))
        if len(batch) == _BATCH or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
