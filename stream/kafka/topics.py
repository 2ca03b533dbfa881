"""Creates the topics, and measures how far behind the workers are."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import TopicAlreadyExistsError

from hearout.stream.kafka.brokers import TIMEOUT, Brokers
from hearout.stream.kafka.greeting import greet

_MONTH = 30 * 24 * 3600 * 1000


@contextmanager
def administering(brokers: Brokers) -> Iterator[KafkaAdminClient]:
    settings = brokers.client_settings() | {"request_timeout_ms": int(TIMEOUT * 1000)}
    with brokers.explained():
        greet(brokers)
        with closing(KafkaAdminClient(**settings)) as admin:
            yield admin


def create(admin: KafkaAdminClient, brokers: Brokers) -> None:
    """Makes the topics that are missing, on three brokers if there are three."""
    wanted = {
        # The broker's clock, because a record's time is when its message entered the inbox.
        brokers.utterances: (brokers.partitions, {"message.timestamp.type": "LogAppendTime"}),
        brokers.events: (brokers.partitions, {}),
        brokers.dead_letters: (1, {"retention.ms": str(_MONTH)}),
    }
    if missing := sorted(wanted.keys() - admin.list_topics()):
        # A broker's own default is one copy, however large its cluster.
        replicated = len(admin.describe_cluster()["brokers"]) >= 3
        for name in missing:
            partitions, configs = wanted[name]
            topic = {"num_partitions": partitions, "configs": configs}
            if replicated:
                topic |= {"replication_factor": 3, "configs": configs | {"min.insync.replicas": "2"}}
            with suppress(TopicAlreadyExistsError):  # another process started at the same time
                admin.create_topics({name: topic})
        admin.wait_for_topics(missing)


def lag(admin: KafkaAdminClient, brokers: Brokers) -> int:
    """Records in the inbox that the workers have not acknowledged."""
    (topic,) = admin.describe_topics([brokers.utterances])
    partitions = [TopicPartition(brokers.utterances, each["partition_index"]) for each in topic["partitions"]]
    done = admin.list_group_offsets({brokers.group: partitions})[brokers.group]
    first = admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.EARLIEST))
    last = admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.LATEST))
    return sum(
        max(last[each].offset - max(first[each].offset, done[each].offset if each in done else 0), 0)
        for each in partitions
    )
