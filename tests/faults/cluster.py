"""Both shapes of hearout, as processes that a test can harm."""

import json
from contextlib import ExitStack, closing

import httpx

from hearout.stream.kafka import topics
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.stores.redis import RedisStore
from tests.services import HEAROUT, Kafka, Process, Redis, Worker, eventually, free_port, status
from tests.serving import TOKEN, bearer

PARTITIONS = 6
TIMELESS = ("--alert-wait", 10**6, "--end-after", 10**6)
"""An outage is time in which a customer really waits, so the rules that watch the clock are put off."""


class Dashboard(Process):
    """`hearout serve`, on the same port each time that it starts."""

    def __init__(self, folder, *options):
        super().__init__(folder, "dashboard")
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*HEAROUT, "serve", "--port", self.port, "--token", TOKEN, *TIMELESS, *options]
        self.client = httpx.Client(base_url=self.url, headers=bearer(TOKEN), timeout=120, trust_env=False)

    def ready(self):
        return status(f"{self.url}/healthz") == 200


class Cluster(ExitStack):
    """Kafka, Redis, workers and a dashboard."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers = folder, []

    def start(self, brokers=1):
        self.redis = self.enter_context(Redis(self.folder))
        self.kafka = self.enter_context(Kafka(self.folder, {"offsets.topic.replication.factor": brokers}))
        self.more_brokers = [self.enter_context(self._broker(number)) for number in range(2, brokers + 1)]
        self.brokers = Brokers(self.kafka.hosts, partitions=PARTITIONS)
        self.options = ("--kafka", self.kafka.hosts, "--redis", self.redis.url)
        with topics.administering(self.brokers) as admin:
            topics.create(admin, self.brokers)
        self.store = self.enter_context(closing(RedisStore(self.redis.url)))
        self.dashboard = Dashboard(self.folder, *self.options)
        self.callback(self.dashboard.kill)
        self.dashboard.start(wait=False)

    def _broker(self, number):
        """One with no controller of its own."""
        port = free_port()
        settings = {
            "process.roles": "broker",
            "node.id": number,
            "listeners": f"PLAINTEXT://127.0.0.1:{port}",
            "controller.quorum.voters": f"1@127.0.0.1:{self.kafka.ports['CONTROLLER']}",
            "offsets.topic.replication.factor": 3,
        }
        broker = Kafka(self.folder / str(number), settings)
        broker.port = port
        return broker

    def add_worker(self, *options):
        worker = Worker(self.folder, self.kafka.hosts, self.redis.url, *TIMELESS, *options)
        self.callback(worker.kill)
        self.workers.append(worker.start(wait=False))
        return worker

    def stop_workers(self):
        for worker in self.workers:
            worker.process.terminate()
        assert [worker.process.wait(60) for worker in self.workers] == [0] * len(self.workers)
        self.workers = []

    def restore(self, workers=2, options=()):
        """Starts whatever is dead, and waits until all is ready and every worker has a share."""
        for process in (self.redis, self.kafka, self.dashboard):
            process.resume()
            if not process.alive:
                process.start()
        self.workers = [worker for worker in self.workers if worker.alive]
        while len(self.workers) < workers:
            self.add_worker(*options)
        for process in (*self.workers, self.dashboard):
            process.resume()
            process.wait_until_ready()
        eventually(lambda: self.members() == len(self.workers), "every worker to join")

    def members(self):
        """How many workers Kafka counts, or None while it shares the partitions out."""
        with topics.administering(self.brokers) as admin:
            group = admin.describe_groups([self.brokers.group])[self.brokers.group]
        return len(group["members"]) if group["group_state"] == "Stable" else None

    def drain(self):
        with topics.administering(self.brokers) as admin:
            eventually(lambda: topics.lag(admin, self.brokers) == 0, "the workers to catch up", 600)

    def dead_letters(self):
        """By their source, as a record that is redelivered is set aside again."""
        letters = self.kafka.records(self.brokers.dead_letters)
        return {dict(letter.headers)["source"]: letter for letter in letters}

    def published(self):
        """Every event on the events topic, as (key, event)."""
        return [
            (each.key.decode(), json.loads(each.value)) for each in self.kafka.records(self.brokers.events)
        ]
