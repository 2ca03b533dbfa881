"""Where in Kafka's inbox a backup was made. After a restore, the workers read on from there."""

from dataclasses import dataclass

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec

from hearout.models.errors import InputError
from hearout.stream.backups.archive import Place
from hearout.stream.kafka import group, topics
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.stores.redis import RedisStore


@dataclass(frozen=True)
class Replay:
    """Counts the records that came after a place."""

    kept: int
    dropped: int


def place(brokers: Brokers, store: RedisStore) -> Place:
    with topics.administering(brokers) as admin:
        if not (found := _inbox(admin, brokers)):
            raise InputError(f"There is no topic {brokers.utterances}. Check --kafka and --kafka-prefix.")
    return Place(found[0], store.bookmarks(brokers.utterances))


def require_no_workers(brokers: Brokers) -> None:
    with topics.administering(brokers) as admin:
        if count := group.size(admin, brokers):
            raise InputError(f"Workers are running (Kafka counts {count}). Stop them all, then try again.")


def resume(brokers: Brokers, store: RedisStore, earlier: Place) -> Replay | None:
    """Does nothing, and returns None, unless the place is in this very inbox."""
    with topics.administering(brokers) as admin:
        topic, partitions = _inbox(admin, brokers) or (None, [])
        if topic != earlier.topic:
            return None
        first = admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.EARLIEST))
        last = admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.LATEST))
    store.move_bookmarks(brokers.utterances, {}, earlier.offsets, {})
    since = {each: earlier.offsets.get(each.partition, 0) for each in partitions}
    later = sum(max(last[each].offset - at, 0) for each, at in since.items())
    dropped = sum(max(first[each].offset - at, 0) for each, at in since.items())
    return Replay(later - dropped, dropped)


def _inbox(admin: KafkaAdminClient, brokers: Brokers) -> tuple[str, list[TopicPartition]] | None:
    if brokers.utterances not in admin.list_topics():
        return None
    (topic,) = admin.describe_topics([brokers.utterances])
    numbers = [each["partition_index"] for each in topic["partitions"]]
    return str(topic["topic_id"]), [TopicPartition(brokers.utterances, number) for number in numbers]
