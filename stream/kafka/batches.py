"""What a worker does with one batch of records."""

import logging
import time
from collections.abc import Iterator, Sequence

from aiokafka import ConsumerRecord

from hearout.models.errors import InputError
from hearout.models.predictor import Predictor
from hearout.stream import events, isolation, messages, telemetry
from hearout.stream.conversation.settings import Settings
from hearout.stream.engine import Engine, Outcome
from hearout.stream.kafka.bookmarks import BookmarkedLedger, LostWritesError, Offsets, Span
from hearout.stream.kafka.dead_letters import dead_letter
from hearout.stream.kafka.producer import MAX_RECORD, Producer, Record
from hearout.stream.messages import Delivery
from hearout.stream.stores.redis import RedisStore

FOLLOWER = "kafka"

_log = logging.getLogger(__name__)


class Handler:
    def __init__(
        self, predictor: Predictor, settings: Settings, store: RedisStore, producer: Producer
    ) -> None:
        self._predictor, self._settings, self._store, self._producer = predictor, settings, store, producer
        self._brokers = producer.brokers
        store.follow(FOLLOWER)

    def handle(self, records: Sequence[ConsumerRecord], span: Span) -> Offsets | None:
        """Takes one fetch, which may have no records. After a failure at any step, repeat it.

        Once it returns None they may be acknowledged. Otherwise, read again from the offsets that it returns.
        """
        inbox, since = self._brokers.utterances, span.since
        ledger = BookmarkedLedger(self._store, inbox, since)
        try:
            if records:
                self._steps(records, Engine(self._predictor, ledger, self._settings))
            ledger.reach(span.moved)
        except LostWritesError:
            self._store.check()
            kept = self._store.bookmarks(inbox)
            again = {partition: min(offset, kept.get(partition, 0)) for partition, offset in since.items()}
            count = sum(since.values()) - sum(again.values())
            telemetry.REREAD.inc(count)
            _log.warning("Redis is behind the inbox, which is read again", extra={"count": count})
            return again
        return None

    def _steps(self, records: Sequence[ConsumerRecord], engine: Engine) -> None:
        # 1. Read the records.
        keyed = {f"{record.partition}-{record.offset}-{record.timestamp}": record for record in records}
        deliveries, reasons = [], {}
        for key, record in keyed.items():
            try:
                at = record.timestamp / 1000 if record.timestamp else time.time()
                deliveries.append(Delivery(messages.decode(record.value or b""), key, at))
            except InputError as error:
                reasons[key] = str(error)
        # 2. Commit. The same commit notes that the events topic is behind. A repeat changes nothing.
        outcome = Outcome()
        isolation.process(engine, deliveries, outcome)
        reasons |= {refusal.delivery.key: refusal.reason for refusal in outcome.refusals}
        # 3. Publish from where the topic is known to have reached. A repeat publishes some events twice.
        unpublished = self._unpublished(list({each.message.conversation for each in deliveries}), outcome)
        written = [record for id_, (_, lines) in unpublished.items() for record in self._records(id_, lines)]
        written += [self._set_aside(record, reasons[key]) for key, record in keyed.items() if key in reasons]
        self._producer.write(written)
        if dead := sum(record.topic == self._brokers.dead_letters for record in written):
            telemetry.DEAD_LETTERS.inc(dead)
            _log.warning("Records were set aside", extra={"count": dead, "topic": self._brokers.dead_letters})
        # 4. Note how far the topic now reaches.
        self._store.advance(FOLLOWER, {id_: last for id_, (last, _) in unpublished.items()})
        telemetry.record_batch(deliveries)

    def _unpublished(self, conversations: list[str], outcome: Outcome) -> dict[str, tuple[int, list[bytes]]]:
        """The last number and the events of each, with any that a dead worker committed but never sent."""
        fresh = {change.summary.id: change.events for change in outcome.changes if change.events}
        unpublished = {}
        # Where the store has no note, another worker has just published these, or Redis has been emptied.
        reached = {id_: new[0].number - 1 for id_, new in fresh.items()}
        for id_, handled in (reached | self._store.behind_in(FOLLOWER, conversations)).items():
            if id_ in fresh and fresh[id_][0].number == handled + 1:
                unpublished[id_] = (fresh[id_][-1].number, [events.encode(event) for event in fresh[id_]])
            elif lines := self._store.events(id_, handled):
                unpublished[id_] = (events.decode(lines[-1]).number, lines)
        return unpublished

    def _records(self, conversation: str, lines: list[bytes]) -> Iterator[Record]:
        topic, key = self._brokers.events, conversation.encode()
        for line in lines:
            if len(line) <= MAX_RECORD:
                yield Record(topic, key, line)
            else:
                yield dead_letter(
                    self._brokers, topic, key, line, "This event is too big for Kafka. The API has it."
                )

    def _set_aside(self, record: ConsumerRecord, reason: str) -> Record:
        source = f"{record.topic}/{record.partition}/{record.offset}"
        return dead_letter(self._brokers, source, record.key, record.value or b"", reason)
