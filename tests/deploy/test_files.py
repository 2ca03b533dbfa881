"""Each file, checked by the tool that reads it."""

import shutil
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import trustme
import yaml

from hearout.stream.kafka.brokers import Brokers
from tests.deploy.containers import DEPLOY, ROOT, instructions, output, tool
from tests.services import JARS, Process, free_port, status
from tests.serving import TOKEN, bearer


class Etcd(Process):
    def __init__(self, folder):
        super().__init__(folder, "etcd")
        self.url, peer = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{free_port()}"
        self.command = [tool("etcd"), "--listen-client-urls", self.url, "--advertise-client-urls", self.url]
        self.command += ["--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer]
        self.command += ["--initial-cluster", f"default={peer}"]

    def ready(self):
        return status(f"{self.url}/health") == 200


class ApiServer(Process):
    """Kubernetes with no nodes: it checks and stores objects, and runs none."""

    def __init__(self, folder, etcd):
        super().__init__(folder, "apiserver")
        self.url = f"https://127.0.0.1:{self.port}"
        trustme.CA().private_key_pem.write_to_path(self.folder / "key.pem")
        (self.folder / "tokens.csv").write_text(f"{TOKEN},tests,1\n")
        (self.folder / "kubeconfig").touch()
        self.command = [
            tool("kube-apiserver"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={self.port}"),
            *(f"--etcd-servers={etcd.url}", "--cert-dir=.", "--token-auth-file=tokens.csv"),
            *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
            *("--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem"),
            "--service-account-issuer=tests",
        ]

    def ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(
                f"{self.url}/readyz", headers=bearer(TOKEN), verify=False, trust_env=False
            ).is_success

    def apply(self, objects):
        login = ["--server", self.url, "--token", TOKEN, "--certificate-authority=apiserver.crt"]
        own = ["--kubeconfig=kubeconfig", "--cache-dir=cache"]
        strictly = ["--validate=strict", "--warnings-as-errors"]
        command = [tool("kubectl"), *login, *own, "apply", *strictly, "-f", "-"]
        return output(*command, input=yaml.safe_dump_all(objects), cwd=self.folder)


def test_kubernetes_accepts_the_manifests_under_its_restricted_policy(manifests, tmp_path):
    # A ScaledObject needs KEDA.
    objects = [each for kind, named in manifests.items() if kind != "ScaledObject" for each in named.values()]
    with Etcd(tmp_path) as etcd, ApiServer(tmp_path, etcd) as server:
        assert server.apply(objects).count(" created\n") == len(objects)


def test_scaling_follows_the_workers_own_topic_and_group(manifests):
    [scaled], [settings] = manifests["ScaledObject"].values(), manifests["ConfigMap"].values()
    trigger = scaled["spec"]["triggers"][0]["metadata"]
    brokers = Brokers(settings["data"][trigger["bootstrapServersFromEnv"]])
    assert (trigger["topic"], trigger["consumerGroup"]) == (brokers.utterances, brokers.group)
    assert scaled["spec"]["maxReplicaCount"] == brokers.partitions
    assert "replicas" not in manifests["Deployment"][scaled["spec"]["scaleTargetRef"]["name"]]["spec"]


def test_compose_publishes_only_the_dashboard_and_only_on_loopback(services):
    published = [(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", [])]
    assert published == [("dashboard", "127.0.0.1")]


def test_compose_has_the_kafka_that_the_tests_run(services, network):
    assert (JARS / f"kafka_2.13-{services['kafka']['image'].partition(':')[2]}.jar").exists()


def test_image_has_a_user_whom_kubernetes_can_tell_from_root():
    [user] = instructions("USER")
    assert all(int(each) for each in user.split(":"))


def test_files_that_the_image_copies_make_the_whole_package(tmp_path):
    allowed = (DEPLOY / "Dockerfile.dockerignore").read_text().splitlines()
    for *names, target in (each.split() for each in instructions("COPY") if not each.startswith("--from")):
        for name in names:
            assert f"!{name}" in allowed
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / target)
    output(sys.executable, "-m", "build", "--wheel", "--no-isolation", tmp_path)
    [wheel] = tmp_path.glob("dist/*.whl")
    wanted = (
        "cli/app.py",
        "stream/kafka/worker.py",
        "dashboard/static/index.html",
        "models/default/encoder.onnx",
    )
    assert {f"hearout/{name}" for name in wanted} <= set(zipfile.ZipFile(wheel).namelist())


def test_prometheus_accepts_its_settings_and_each_alert_fires_when_it_should():
    cases = Path(__file__).with_name("alerts.yaml")
    output(tool("promtool"), "check", "config", "--syntax-only", DEPLOY / "prometheus/prometheus.yaml")
    output(tool("promtool"), "test", "rules", cases)
    [group] = yaml.safe_load((DEPLOY / "prometheus/alerts.yaml").read_text())["groups"]
    assert all(rule["alert"] in cases.read_text() for rule in group["rules"])
