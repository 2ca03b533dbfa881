"""Runs what deploy/ describes as plain processes.

Commands and settings are the files' own. Only hosts, ports and folders change, to loopback and a test's.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.services import JARS, Process, free_port

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
_SOURCES = {
    "docker-compose": "conda-forge's docker-compose",
    "etcd": "conda-forge's etcd",
    "kube-apiserver": "conda-forge's kubernetes-server",
    "kubectl": "conda-forge's kubernetes-client",
    "promtool": "Debian's prometheus",
    "redis-server": "Debian's redis-server",
}


def tool(name):
    return shutil.which(name) or pytest.skip(f"Install {name}, such as {_SOURCES[name]}")


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


def instructions(name):
    """The arguments of each of the Dockerfile's instructions of one kind."""
    return re.findall(rf"^{name} (.*)$", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)


class Network:
    def __init__(self, folder):
        self.folder = folder
        self.ports = {port: free_port() for port in ("9092", "9093", "6379")}


class Container(Process):
    """Port 8000 becomes this process's own. `probe` is a command that succeeds once it is ready."""

    def __init__(self, network, name, command, variables, probe):
        super().__init__(network.folder, name)
        self._ports = network.ports | {"8000": self.port}
        self.url = f"http://127.0.0.1:{self.port}"
        self.command, self._probe = list(map(self.local, command)), list(map(self.local, probe))
        self.environment = {name: self.local(value) for name, value in variables.items() if value is not None}
        self.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def local(self, text):
        text = re.sub(r"0\.0\.0\.0|\b(kafka|redis)(?=:\d)", "127.0.0.1", str(text))
        text = re.sub(r"^(/var/lib/kafka)?/data$", str(self.folder / "data"), text)
        return re.sub(r"(?:^|(?<=[:/]))\d{4}\b", lambda port: str(self._ports.get(port[0], port[0])), text)

    def ready(self):
        return not subprocess.run(self._probe, env=self.environment, capture_output=True).returncode

    def execute(self, *command):
        return output(*command, env=self.environment, cwd=self.folder)


def hearout(network, name, arguments, variables, probe):
    """A container of the Dockerfile's image."""
    [entrypoint], [settings] = instructions("ENTRYPOINT"), instructions("ENV")
    image = dict(each.split("=") for each in shlex.split(settings))
    return Container(network, name, json.loads(entrypoint) + arguments, image | variables, probe)


def redis(network, service):
    tool("redis-server")
    container = Container(network, "redis", service["command"], {}, service["healthcheck"]["test"][1:])
    (container.folder / "data").mkdir()
    return container


def kafka(network, service):
    """Apache's image has this class of the broker's turn its variables into settings, and format its disk."""
    if not shutil.which("java") or not any(JARS.glob("kafka_*.jar")):
        pytest.skip("Install Java 17 and Maven, then run `make kafka`")
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", f"{JARS}/*"]
    command = [*java, "kafka.Kafka", "final/server.properties"]
    container = Container(
        network, "kafka", command, service["environment"], service["healthcheck"]["test"][1:]
    )
    setup = ["kafka.docker.KafkaDockerWrapper", "setup"]
    for name in ("default", "mounted", "final"):
        (container.folder / name).mkdir()
        setup += [f"--{name}-configs-dir", name]
    for name in ("server.properties", "log4j2.yaml", "tools-log4j2.yaml"):
        (container.folder / "default" / name).touch()
    container.execute(*java, *setup)
    return container
