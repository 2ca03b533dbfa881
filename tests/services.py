"""Real Kafka, Redis and workers on loopback, for tests and benchmarks.

    with Kafka(folder) as kafka, Redis(folder) as redis, Worker(folder, kafka.hosts, redis.url) as worker:
        ...

Each can be killed, paused and started again on the same port, with the same data.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
import redis
from kafka import KafkaConsumer, TopicPartition

JARS = Path(__file__).parent.parent / ".cache" / "kafka"
HEAROUT = [sys.executable, "-c", "from hearout.cli.app import main; main()"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, what="the condition", seconds=120):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return value


def fresh_prefix():
    """For --kafka-prefix: gives a test its own topics and group on a shared broker."""
    return f"test-{uuid4().hex[:8]}"


class Process:
    """A subclass gives `command` and `ready()`."""

    def __init__(self, folder, name):
        self.folder = Path(folder) / name
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "output.log"
        self.port = free_port()
        self.environment = {name: value for name, value in os.environ.items() if "HEAROUT_" not in name}
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.kill()

    def start(self, wait=True):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command)), stdout=log, stderr=log, cwd=self.folder, env=self.environment
            )
        return self.wait_until_ready() if wait else self

    def wait_until_ready(self):
        eventually(lambda: not self.alive or self.ready(), f"{self.log} to be ready", 600)
        assert self.alive, self.log.read_text()[-4000:]
        return self

    @property
    def alive(self):
        return self.process.poll() is None

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)


class Redis(Process):
    """Durable, unless `settings` (more arguments for redis-server) say otherwise."""

    def __init__(self, folder, *settings):
        if not shutil.which("redis-server"):
            pytest.skip("Install Redis: apt install redis-server, or brew install redis")
        super().__init__(folder, "redis")
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        self.command = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.command += ["--appendonly", "yes", "--appendfsync", "always", *settings]

    def ready(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False


class Kafka(Process):
    """One KRaft node. `listeners` maps more listeners' names to protocols; `ports` then has their ports."""

    def __init__(self, folder, settings=None, listeners=None):
        if not shutil.which("java") or not any(JARS.glob("kafka_*.jar")):
            pytest.skip("Install Java 17 and Maven, then run `make kafka`")
        super().__init__(folder, "kafka")
        self.hosts = f"127.0.0.1:{self.port}"
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT", **(listeners or {})}
        self.ports = {name: free_port() for name in protocols} | {"PLAINTEXT": self.port}
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{self.ports['CONTROLLER']}",
            "controller.listener.names": "CONTROLLER",
            "listeners": ",".join(f"{name}://127.0.0.1:{port}" for name, port in self.ports.items()),
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "log.cleaner.enable": "false",
            "log.index.size.max.bytes": 65536,
            # A killed broker can't register again until its old session ends.
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 500,
            **(settings or {}),
        }
        path = self.folder / "server.properties"
        path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
        java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", f"{JARS}/*"]
        self.command = [*java, "kafka.Kafka", path]
        storage = [*java, "kafka.tools.StorageTool", "format", "--ignore-formatted", "-c", path]
        subprocess.run([*storage, "-t", "aGVhcm91dC10ZXN0LWthZg"], check=True, capture_output=True)

    def ready(self):
        """The broker's port opens early, so this asks for its API versions and waits for an answer."""
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 2) as connection:
            connection.sendall(bytes.fromhex("0000000a 0012 0000 00000001 0000"))
            return bool(connection.recv(4))
        return False

    def records(self, topic):
        """All that the topic holds, each partition in its order."""
        with closing(KafkaConsumer(bootstrap_servers=self.hosts, fetch_max_wait_ms=50)) as consumer:
            partitions = [TopicPartition(topic, each) for each in consumer.partitions_for_topic(topic)]
            consumer.assign(partitions)
            consumer.seek_to_beginning()
            ends, found = consumer.end_offsets(partitions), []
            while any(consumer.position(each) < end for each, end in ends.items()):
                found += [record for records in consumer.poll(1000).values() for record in records]
            return found


class Worker(Process):
    """`hearout worker`, with its probes at `url`."""

    def __init__(self, folder, hosts, redis_url, *options):
        super().__init__(folder, f"worker-{uuid4().hex[:6]}")
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*HEAROUT, "worker", "--kafka", hosts, "--redis", redis_url]
        self.command += ["--health-port", self.port, *options]

    def ready(self):
        return status(f"{self.url}/healthz") == 200

    def metric(self, name):
        lines = _http.get(f"{self.url}/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))


_http = httpx.Client(trust_env=False, timeout=10)


def status(url):
    """None if nothing answers."""
    with suppress(httpx.TransportError):
        return _http.get(url).status_code
