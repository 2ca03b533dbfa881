"""Each harms a cluster under traffic, checks how it behaves meanwhile, and leaves it whole again."""

import shutil
import time

from kafka import TopicPartition
from kafka.admin import OffsetSpec

from hearout.stream.kafka import topics
from tests.faults.cluster import PARTITIONS
from tests.services import eventually, status


def kill_worker(cluster, traffic, random):
    """Returns the seconds until every conversation had moved again."""
    cluster.restore(workers=3)
    time.sleep(random.random())
    random.choice(cluster.workers).kill()
    died = time.monotonic()
    traffic.flows()
    return time.monotonic() - died


def join_and_leave(cluster, traffic, random):
    cluster.restore(workers=3)
    traffic.flows()
    assert cluster.workers.pop(random.randrange(3)).stop() == 0


def pause_worker(cluster, traffic, random):
    """The worker stops with a batch in hand, which it goes on with after another has taken its partitions."""
    cluster.restore()
    sleeper = random.choice(cluster.workers)
    cluster.redis.client.client_pause(2000, all=False)  # holds its commit
    time.sleep(1)
    sleeper.pause()
    traffic.flows()
    eventually(lambda: cluster.members() == len(cluster.workers) - 1, "the group to go on without it")
    sleeper.resume()


def restart_kafka(cluster, traffic, random):
    cluster.kafka.kill()
    _is_unready(cluster, traffic, "Kafka")
    cluster.kafka.start()


def hang_kafka(cluster, traffic, random):
    cluster.kafka.pause()
    _is_unready(cluster, traffic, "Kafka")
    cluster.kafka.resume()


def restart_redis(cluster, traffic, random):
    cluster.redis.kill()
    _is_unready(cluster, traffic, "Redis")
    cluster.redis.start()


def hang_redis(cluster, traffic, random):
    cluster.redis.pause()
    _is_unready(cluster, traffic, "Redis")
    cluster.redis.resume()


def fill_redis(cluster, traffic, random):
    cluster.redis.client.config_set("maxmemory", 1)
    try:
        _is_unready(cluster, traffic, "is full")
    finally:
        cluster.redis.client.config_set("maxmemory", 0)


def roll_redis_back(cluster, traffic, random):
    """As after a power cut, or a failover to a replica that was behind."""
    log, earlier = cluster.redis.folder / "appendonlydir", cluster.folder / "earlier"
    cluster.redis.pause()
    shutil.copytree(log, earlier)
    cluster.redis.resume()
    traffic.flows()
    with traffic.tap:
        cluster.drain()  # Kafka is told that all of it is done
    cluster.redis.kill()
    shutil.rmtree(log)
    earlier.rename(log)
    cluster.redis.start()


def restart_dashboard(cluster, traffic, random):
    cluster.dashboard.kill()
    cluster.dashboard.start()
    traffic.flows()
    assert cluster.dashboard.stop() == 0
    cluster.dashboard.start()


def redeliver(cluster, traffic, random):
    cluster.stop_workers()
    inbox = [TopicPartition(cluster.brokers.utterances, each) for each in range(PARTITIONS)]
    with topics.administering(cluster.brokers) as admin:
        admin.reset_group_offsets(cluster.brokers.group, dict.fromkeys(inbox, OffsetSpec.EARLIEST))
        assert topics.lag(admin, cluster.brokers) >= len(traffic.acknowledged) - 5


def _is_unready(cluster, traffic, cause):
    for process in (cluster.dashboard, *cluster.workers):
        eventually(lambda url=process.url: status(f"{url}/healthz") == 503, f"{process.log} to be unready")
        assert status(f"{process.url}/livez") == 200
    traffic.is_turned_away()
    assert cause in traffic.refusals[-1]


QUICK = [
    join_and_leave,
    pause_worker,
    restart_kafka,
    restart_redis,
    hang_redis,
    fill_redis,
    roll_redis_back,
    restart_dashboard,
    redeliver,
]
ALL = [*QUICK, kill_worker, hang_kafka]
