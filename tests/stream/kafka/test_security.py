"""TLS and logins, against the real servers."""

import asyncio
from contextlib import closing

import pytest
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from hearout.cli.shape import ClusterOptions, KafkaOptions, Mechanism
from hearout.models.errors import InputError, UnavailableError
from hearout.stream.kafka import topics
from hearout.stream.kafka.brokers import Brokers
from hearout.stream.messages import Utterance
from tests.services import Redis, Worker, eventually, free_port, fresh_prefix

PASSWORD = "hunter2"
LOGIN = {"kafka_user": "mina", "kafka_password": PASSWORD}


@pytest.fixture(scope="module")
def locked(tmp_path_factory, keys):
    """A Redis with a password, and a second port for TLS."""
    port = free_port()
    settings = ["--requirepass", PASSWORD, "--tls-port", port, "--tls-auth-clients", "no"]
    settings += ["--tls-cert-file", keys / "server.pem", "--tls-key-file", keys / "server.pem"]
    with Redis(tmp_path_factory.mktemp("locked"), *settings) as server:
        server.tls_url = f"rediss://:{PASSWORD}@127.0.0.1:{port}?ssl_ca_certs={keys / 'authority.pem'}"
        yield server


@pytest.fixture(scope="module")
def scram(kafka):
    kinds = (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512)
    with topics.administering(Brokers(kafka.hosts)) as admin:
        for kind in kinds:
            admin.alter_user_scram_credentials([UserScramCredentialUpsertion("mina", kind, PASSWORD)])
        eventually(
            lambda: len(admin.describe_user_scram_credentials(["mina"])["mina"]["credential_infos"]) == 2
        )


def address(kafka, listener):
    return f"127.0.0.1:{kafka.ports[listener]}"


@pytest.mark.parametrize("way", ["certificate", *Mechanism, "clear text"])
def test_speech_passes_through_secured_servers(way, kafka, scram, locked, keys, tmp_path):
    authority = {"kafka_ca": keys / "authority.pem"}
    listener, chosen = {
        "certificate": ("MUTUAL", authority | {"kafka_certificate": keys / "client.pem"}),
        "clear text": ("CLEAR", LOGIN | {"allow_clear_text": True}),
    }.get(way, ("LOGIN", authority | LOGIN | {"kafka_mechanism": way}))
    chosen |= {"kafka_prefix": fresh_prefix(), "kafka_partitions": 1}
    options = ClusterOptions(kafka=address(kafka, listener), redis=locked.tls_url, **chosen)
    worker = Worker(tmp_path, options.kafka, options.redis)
    worker.environment |= {f"HEAROUT_{name.upper()}": str(value) for name, value in chosen.items()}

    async def pass_through(store):
        heard = asyncio.Queue()
        listening = asyncio.create_task(store.listen(heard.put_nowait))
        assert await heard.get() is None
        with options.producer() as producer:
            producer.send([Utterance(conversation=options.kafka_prefix, text="Hello.")])
        assert (await heard.get()).summary.id == options.kafka_prefix
        listening.cancel()

    with worker, closing(options.redis_store()) as store:
        asyncio.run(asyncio.wait_for(pass_through(store), 120))
        eventually(lambda: kafka.records(options.brokers().events), "the events")
    assert PASSWORD not in worker.log.read_text() + repr(options) + repr(options.brokers())


@pytest.mark.parametrize(
    ("host", "authority", "password", "cause"),
    [
        ("127.0.0.1", "authority.pem", "wrong-hunter2", "refused the login"),
        ("127.0.0.1", "stranger.pem", PASSWORD, "certificate"),
        ("localhost", "authority.pem", PASSWORD, "certificate"),
    ],
    ids=["password", "authority", "name"],
)
def test_wrong_password_authority_or_name_is_told(host, authority, password, cause, kafka, locked, keys):
    url = locked.tls_url.replace(f"{PASSWORD}@127.0.0.1", f"{password}@{host}").replace(
        "authority.pem", authority
    )
    options = ClusterOptions(
        kafka=f"{host}:{kafka.ports['LOGIN']}",
        kafka_ca=keys / authority,
        kafka_user="mina",
        kafka_password=password,
        redis=url,
    )
    for connect in (options.redis_store, options.producer().connect):
        with pytest.raises(UnavailableError, match=cause) as caught:
            connect()
        assert PASSWORD not in str(caught.value)


def test_kafka_password_is_not_sent_in_clear_text_unless_allowed(kafka):
    with pytest.raises(InputError, match="clear text"):
        KafkaOptions(kafka=address(kafka, "CLEAR"), **LOGIN).producer()


@pytest.mark.parametrize("url", ["redis://:hunter2@{}", "redis://{}?password=hunter2"])
def test_redis_password_leaves_this_machine_in_clear_text_only_if_allowed(url, locked):
    elsewhere = url.format(
        f"127.1:{locked.port}"
    )  # a spelling of loopback that hearout takes for a host's name
    with pytest.raises(InputError, match="clear text"):
        ClusterOptions(redis=elsewhere).redis_store()
    ClusterOptions(redis=elsewhere, allow_clear_text=True).redis_store().close()
    ClusterOptions(redis=url.format(f"127.0.0.1:{locked.port}")).redis_store().close()


def test_certificate_without_its_key_is_named(kafka, keys):
    with pytest.raises(InputError, match="must hold its key"):
        KafkaOptions(kafka=kafka.hosts, kafka_certificate=keys / "authority.pem").brokers()
