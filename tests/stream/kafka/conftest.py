from contextlib import closing

import pytest
import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from hearout.stream.kafka.brokers import Brokers
from hearout.stream.kafka.producer import Producer
from hearout.stream.stores.redis import RedisStore
from tests.services import Kafka, Redis, fresh_prefix

_PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule required"
_SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required;"


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    """A folder with an authority, a stranger, and a server's and a client's certificate and key."""
    folder, authority = tmp_path_factory.mktemp("keys"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    trustme.CA().cert_pem.write_to_path(folder / "stranger.pem")
    for name, identity in [("server", "127.0.0.1"), ("client", "hearout.example")]:
        issued = authority.issue_cert(identity)
        key = load_pem_private_key(issued.private_key_pem.bytes(), None)
        pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())  # all that Java reads
        (folder / f"{name}.pem").write_bytes(pkcs8 + issued.cert_chain_pems[0].bytes())
    return folder


@pytest.fixture(scope="session")
def kafka(tmp_path_factory, keys):
    """Beside its plain listener it has TLS with client certificates, and SASL over TLS, for mina."""
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": keys / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": keys / "authority.pem",
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        "listener.name.login.plain.sasl.jaas.config": f'{_PLAIN} user_mina="hunter2";',
        "listener.name.login.scram-sha-256.sasl.jaas.config": _SCRAM,
        "listener.name.login.scram-sha-512.sasl.jaas.config": _SCRAM,
        "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clear.plain.sasl.jaas.config": f'{_PLAIN} user_mina="hunter2";',
    }
    listeners = {"MUTUAL": "SSL", "LOGIN": "SASL_SSL", "CLEAR": "SASL_PLAINTEXT"}
    with Kafka(tmp_path_factory.mktemp("kafka"), settings, listeners) as broker:
        yield broker


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path, "--appendfsync", "no") as server:
        yield server


@pytest.fixture
def store(redis):
    with closing(RedisStore(redis.url)) as opened:
        yield opened


@pytest.fixture
def brokers(kafka):
    return Brokers(kafka.hosts, fresh_prefix(), partitions=1)


@pytest.fixture
def producer(brokers):
    with Producer(brokers) as connected:
        yield connected
