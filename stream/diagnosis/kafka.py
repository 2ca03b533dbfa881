"""Whether Kafka answers, whether the topics keep what they are given, and whether workers are reading."""

from collections.abc import Iterator
from typing import Any

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

from hearout.stream.diagnosis import Finding
from hearout.stream.kafka import dead_letters, group, topics
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.producer import MAX_RECORD

_DAY = 24 * 3600 * 1000
_FAR_BEHIND = 10_000


def check(brokers: Brokers) -> Iterator[Finding]:
    with topics.administering(brokers) as admin:
        present = admin.list_topics()
        yield Finding("ok", f"Kafka at {brokers.hosts} answers.")
        for name in (brokers.utterances, brokers.events, brokers.dead_letters):
            if name in present:
                yield from _topic(admin, name, inbox=name == brokers.utterances)
            else:
                yield Finding(
                    "warning",
                    f"There is no topic {name}. A worker or a server creates it when it starts. "
                    "If one has started, check --kafka-prefix, and what this user is allowed to do.",
                )
        if brokers.utterances in present:
            yield from _workers(admin, brokers)
    if brokers.dead_letters in present and (count := sum(1 for _ in dead_letters.waiting(brokers))):
        yield Finding("warning", f"Dead letters are waiting: {count:,}. Run `hearout dead-letters list`.")


def _topic(admin: KafkaAdminClient, name: str, inbox: bool) -> Iterator[Finding]:
    (topic,) = admin.describe_topics([name])
    described = admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)], config_filter="all")
    settings = {key: each["value"] for key, each in described["topic"][name].items()}
    if not settings:
        yield Finding("warning", f"Kafka won't show the settings of {name}. Allow this user DescribeConfigs.")
        return
    findings = [*_retention(name, settings, inbox), *copies(name, topic["partitions"], settings)]
    yield from findings or [Finding("ok", f"{name} is sound. Partitions: {len(topic['partitions'])}.")]


def _retention(name: str, settings: dict[str, str], inbox: bool) -> Iterator[Finding]:
    if "compact" in settings["cleanup.policy"]:
        yield Finding(
            "problem", f"{name} keeps only each conversation's last record. Set `cleanup.policy=delete`."
        )
    if int(settings["max.message.bytes"]) <= MAX_RECORD:
        yield Finding("problem", f"{name} refuses the longest records. Set `max.message.bytes=1048588`.")
    if not inbox:
        return
    if 0 <= int(settings["retention.ms"]) < _DAY or int(settings["retention.bytes"]) >= 0:
        yield Finding(
            "warning",
            f"{name} may drop messages during an outage, or before a restore can replay them. "
            f"Set `retention.ms={7 * _DAY}` and `retention.bytes=-1`.",
        )
    if settings["message.timestamp.type"] != "LogAppendTime":
        yield Finding(
            "warning",
            f"{name} takes its times from the senders' clocks, which then drive the waiting alerts. "
            "Set `message.timestamp.type=LogAppendTime`.",
        )


def copies(name: str, partitions: list[dict[str, Any]], settings: dict[str, str]) -> Iterator[Finding]:
    """Judges a topic's replication, from its partitions as Kafka describes them."""
    wanted = min(len(each["replica_nodes"]) for each in partitions)
    synced = min(len(each["isr_nodes"]) for each in partitions)
    needed = int(settings["min.insync.replicas"])
    if any(each["leader_id"] < 0 for each in partitions) or synced < min(needed, wanted):
        yield Finding("problem", f"Part of {name} can't be written to. Start the brokers that are down.")
    elif synced < wanted:
        yield Finding("warning", f"Some copies of {name} are behind. Start the brokers that are down.")
    if wanted == 1:
        if settings["flush.messages"] != "1":
            yield Finding(
                "warning",
                f"{name} has one copy, and a power cut loses its last records. "
                "Give it three replicas, or with one broker set `flush.messages=1`.",
            )
    elif needed < 2:
        yield Finding("warning", f"{name} acknowledges what one broker has. Set `min.insync.replicas=2`.")
    if wanted > 1 and settings["unclean.leader.election.enable"] == "true":
        yield Finding(
            "problem",
            f"A stale copy of {name} can replace a newer one. Set `unclean.leader.election.enable=false`.",
        )


def _workers(admin: KafkaAdminClient, brokers: Brokers) -> Iterator[Finding]:
    count, lag = group.size(admin, brokers), topics.lag(admin, brokers)
    (inbox,) = admin.describe_topics([brokers.utterances])
    if not count:
        yield Finding("problem", f"No worker is running. Messages waiting: {lag:,}. Start `hearout worker`.")
    elif count > len(inbox["partitions"]):
        yield Finding(
            "warning",
            f"Of {count} workers, only {len(inbox['partitions'])} can have a partition. Stop the rest.",
        )
    elif lag > _FAR_BEHIND:
        yield Finding("warning", f"The workers are {lag:,} messages behind. Read their logs, or add workers.")
    else:
        yield Finding("ok", f"Workers running: {count}. Messages waiting: {lag:,}.")
