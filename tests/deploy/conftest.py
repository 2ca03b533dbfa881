import json

import pytest
import yaml

from tests.deploy import containers
from tests.deploy.containers import DEPLOY, output, tool
from tests.serving import TOKEN, environment


@pytest.fixture(scope="package")
def services():
    """The Compose file, as Compose checks and reads it."""
    command = [tool("docker-compose"), "-f", DEPLOY / "compose.yaml", "config", "--format", "json"]
    return json.loads(output(*command, env=environment(HEAROUT_TOKEN=TOKEN)))["services"]


@pytest.fixture(scope="package")
def manifests():
    """By kind, and then by name."""
    found = {}
    for each in yaml.safe_load_all(output(tool("kubectl"), "kustomize", DEPLOY / "kubernetes")):
        found.setdefault(each["kind"], {})[each["metadata"]["name"]] = each
    return found


@pytest.fixture(scope="package")
def network(services, tmp_path_factory):
    """With Compose's Kafka and Redis running on it."""
    network = containers.Network(tmp_path_factory.mktemp("deploy"))
    with containers.kafka(network, services["kafka"]), containers.redis(network, services["redis"]):
        yield network
