"""Turns batches of messages into committed events. Both shapes and offline analysis run this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from hearout.models.predictor import Predictor
from hearout.stream import events
from hearout.stream.conversation import rules, state
from hearout.stream.conversation.context import Context
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Summary
from hearout.stream.messages import Delete, Delivery, End, Message, Retract, Tick, Utterance
from hearout.stream.scoring import Scorer
from hearout.stream.stores.base import Change, Ledger, Loaded


@dataclass(frozen=True)
class Refusal:
    delivery: Delivery
    reason: str


@dataclass(frozen=True)
class Outcome:
    changes: list[Change] = field(default_factory=list)
    """One for each conversation that changed, already committed."""
    refusals: list[Refusal] = field(default_factory=list)


@dataclass(frozen=True)
class _Marked:
    delivery: Delivery
    seen: bytes
    """Present once this message has been applied."""
    known: bytes
    """Present once a final utterance has had this message's id."""
    early: bytes
    """Present if this message came before its conversation began. It must not act when it comes again."""

    def marks(self) -> tuple[bytes, ...]:
        speech = isinstance(self.delivery.message, Utterance)
        return (self.seen, self.known) if speech else (self.seen, self.known, self.early)


class Engine:
    """Holds nothing between batches, so any worker can take up any conversation."""

    def __init__(self, predictor: Predictor, ledger: Ledger, settings: Settings | None = None) -> None:
        self.predictor, self.ledger, self.settings = predictor, ledger, settings or Settings()

    def process(self, deliveries: Sequence[Delivery]) -> Outcome:
        """Once this returns, the batch may be acknowledged. If it raises, deliver the batch again."""
        waiting: dict[str, list[_Marked]] = defaultdict(list)
        for delivery in deliveries:
            waiting[delivery.message.conversation].append(_marked(delivery))
        outcome, scorer = Outcome(), Scorer(self.predictor)
        while waiting:
            # 1. Load each conversation, and which of these messages it has seen.
            marks = {id_: [mark for each in batch for mark in each.marks()] for id_, batch in waiting.items()}
            loaded = self.ledger.load(marks)
            contexts = {
                id_: self._context(batch[0].delivery, loaded[id_], scorer) for id_, batch in waiting.items()
            }
            # 2. Run the model over the whole batch.
            scorer.expect(
                [(contexts[id_].state.window, _speech(batch, loaded[id_])) for id_, batch in waiting.items()]
            )
            # 3. Apply the rules, one message at a time.
            results = {id_: _apply(contexts[id_], batch, loaded[id_]) for id_, batch in waiting.items()}
            # 4. Commit. A conversation that another writer changed meanwhile goes round again.
            stale = self.ledger.commit([change for result in results.values() for change in result.changes])
            for id_, result in results.items():
                if id_ not in stale:
                    outcome.changes.extend(result.changes)
                    outcome.refusals.extend(result.refusals)
                    del waiting[id_]
        return outcome

    def _context(self, first: Delivery, loaded: Loaded, scorer: Scorer) -> Context:
        id_ = first.message.conversation
        kept = (
            state.decode(loaded.state)
            if loaded.state
            else rules.begin(first.message, first.at, scorer.manifest.version)
        )
        last = kept.summary.number

        def stored(after: int) -> list[events.Event]:
            # A second writer may have added more. Its commit will make this one stale.
            found = map(events.decode, self.ledger.events(id_, after))
            return [event for event in found if event.number <= last]

        context = Context(kept, scorer, self.settings, stored)
        rules.upgrade(context)
        return context


def refusal(message: Message, summary: Summary | None) -> str | None:
    """Why a conversation will not take a message, if it will not."""
    if summary is None:
        return (
            None if isinstance(message, Utterance) else f"There is no conversation {message.conversation!r}."
        )
    if message.team not in (None, summary.team):
        return f"The conversation id {summary.id!r} is in use outside team {message.team!r}. Choose another."
    return f"Conversation {summary.id!r} was deleted. Use another id." if summary.deleted else None


def _apply(context: Context, batch: list[_Marked], loaded: Loaded) -> Outcome:
    outcome, marks = Outcome(), set(loaded.marks)
    for each in batch:
        message, now, summary = each.delivery.message, each.delivery.at, context.state.summary
        if each.seen in marks or (summary.deleted and now < summary.updated):  # deleting took the marks too
            continue
        early = not summary.number or each.early in marks
        if reason := refusal(message, None if early else summary):
            if early:
                marks.add(each.early)
            if not isinstance(message, End | Tick | Delete | Retract):  # these have nothing left to do
                outcome.refusals.append(Refusal(each.delivery, reason))
            continue
        if not summary.number:
            context.state = rules.begin(message, now, context.state.model)
        rules.apply(context, message, now, known=each.known in marks)
        marks.add(each.seen)
        if isinstance(message, Utterance) and message.final and message.id:
            marks.add(each.known)
    if added := sorted(marks - loaded.marks):
        summary = context.state.summary
        added, emitted = ([], context.events[-1:]) if summary.deleted else (added, context.events)
        outcome.changes.append(Change(loaded.version, state.encode(context.state), summary, added, emitted))
    return outcome


def _speech(batch: list[_Marked], loaded: Loaded) -> list[Utterance]:
    fresh = (each.delivery.message for each in batch if each.seen not in loaded.marks)
    return [message for message in fresh if isinstance(message, Utterance) and message.final]


def _marked(delivery: Delivery) -> _Marked:
    """An utterance is known by its content, unless only its delivery tells one "Yes." from the next."""
    message = delivery.message
    identity: object = delivery.key
    if isinstance(message, Utterance) and (message.id or message.start is not None):
        said = (message.speaker, message.text, message.role, message.final, message.private)
        times = (None if at is None else float(at) for at in (message.start, message.end))
        identity = (message.id, *said, *times, *([float(message.revision)] if message.revision else []))
    id_ = message.id if isinstance(message, Utterance | Retract) else None
    return _Marked(delivery, _digest(identity), _digest([id_]), _digest({"early": delivery.key}))


def _digest(value: object) -> bytes:
    return blake2b(events.encode(value), digest_size=12).digest()
