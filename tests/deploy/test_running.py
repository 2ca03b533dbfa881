"""The commands, settings and probes of Compose and of the manifests bring up a cluster that works."""

import re
import sys
from contextlib import ExitStack, contextmanager

import httpx

from tests.deploy import containers
from tests.deploy.containers import DEPLOY
from tests.services import eventually, status
from tests.serving import TOKEN, bearer


@contextmanager
def running(dashboard, worker):
    """Gives a client of the dashboard. Afterwards both must stop cleanly on SIGTERM."""
    with ExitStack() as stack:
        for each in (dashboard, worker):
            stack.callback(each.kill)
            each.start(wait=False)
        for each in (dashboard, worker):
            each.wait_until_ready()
        with httpx.Client(
            base_url=dashboard.url, headers=bearer(TOKEN), trust_env=False, timeout=60
        ) as client:
            yield client
        assert (dashboard.stop(), worker.stop()) == (0, 0)


def converse(client, conversation):
    said = [{"conversation": conversation, "text": text} for text in ("Let's ship on Friday.", "Agreed.")]
    client.post("/api/utterances", json=said).raise_for_status()
    path = f"/api/conversations/{conversation}"
    eventually(lambda: len(client.get(path).json().get("utterances", [])) == 2, "the utterances")


def test_compose_runs_a_healthy_cluster_with_the_metrics_that_the_alerts_read(network, services):
    dashboard, worker = (
        containers.hearout(
            network, name, each["command"], each["environment"], each["healthcheck"]["test"][1:]
        )
        for name in ("dashboard", "worker")
        for each in [services[name]]
    )
    with running(dashboard, worker) as client:
        converse(client, "compose")
        assert dashboard.execute("hearout", "doctor").endswith("0 problems, 0 warnings.\n")
        served = client.get("/metrics").text + client.get(f"{worker.url}/metrics").text
    read = set(re.findall(r"hearout_\w+", (DEPLOY / "prometheus/alerts.yaml").read_text()))
    assert read and read <= set(re.findall(r"^hearout_\w+", served, re.MULTILINE))


def test_pods_become_ready_and_work(network, manifests):
    [(settings_name, settings)] = manifests["ConfigMap"].items()
    sources = {
        settings_name: settings["data"],
        # The Secrets of docs/operations.md.
        "cluster": {"HEAROUT_REDIS": "redis://redis:6379"},
        "dashboard": {"HEAROUT_TOKEN": TOKEN},
    }
    pods, alive = {}, []
    for name, deployment in manifests["Deployment"].items():
        [spec] = deployment["spec"]["template"]["spec"]["containers"]
        ports = {each["name"]: each["containerPort"] for each in spec["ports"]}
        startup, liveness, readiness = (
            f"http://127.0.0.1:{ports[get['port']]}{get['path']}"
            for get in (spec[f"{kind}Probe"]["httpGet"] for kind in ("startup", "liveness", "readiness"))
        )
        named = [sources[reference["name"]] for each in spec["envFrom"] for reference in each.values()]
        variables = {key: value for each in named for key, value in each.items()}
        probe = [sys.executable, "-c", f"import urllib.request as web; web.urlopen('{readiness}')"]
        pods[name] = containers.hearout(network, f"pod-{name}", spec["args"], variables, probe)
        alive += map(pods[name].local, (startup, liveness))
    with running(**pods) as client:
        assert [status(url) for url in alive] == [200] * 4
        service = manifests["Service"]["dashboard"]
        client.headers["Host"] = "{name}.{namespace}.svc:8000".format(**service["metadata"])
        converse(client, "kubernetes")
