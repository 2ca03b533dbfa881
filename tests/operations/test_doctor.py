import shutil
import socket
import sqlite3
from contextlib import closing

import pytest
from kafka.admin import ConfigResource, ConfigResourceType
from msgspec.structs import replace

from hearout.models import bundle
from hearout.stream import diagnosis
from hearout.stream.diagnosis import kafka as kafka_checks
from hearout.stream.diagnosis import redis as redis_checks
from hearout.stream.kafka import topics
from hearout.stream.kafka.dead_letters import dead_letter
from hearout.stream.kafka.producer import Producer, Record
from hearout.stream.stores.redis import RedisStore
from hearout.stream.stores.sqlite import FILE, SqliteStore
from tests.services import Redis, eventually


def complaints(check):
    return [(each.level, each.text) for each in diagnosis.run(check) if each.level != "ok"]


def test_new_installation_is_healthy_and_is_left_untouched(hearout, tmp_path):
    failed, said = hearout("doctor", "--data", tmp_path / "new")
    assert not failed and "0 problems" in said
    assert not (tmp_path / "new").exists()


def test_model_that_misses_its_reference_scores_is_a_problem(hearout, tmp_path):
    folder = shutil.copytree(bundle.DEFAULT, tmp_path / "bundle")
    manifest = bundle.read_manifest(folder)
    moved = [[signal + 0.2 for signal in row] for row in manifest.reference.signals]
    bundle.write_manifest(folder, replace(manifest, reference=replace(manifest.reference, signals=moved)))
    failed, said = hearout("doctor", "--data", tmp_path, "--model", folder)
    assert failed and "away from its reference scores" in said


def test_one_problem_does_not_hide_the_next(hearout, tmp_path):
    (tmp_path / "file").touch()
    failed, said = hearout("doctor", "--data", tmp_path / "file/data", "--model", tmp_path)
    assert failed and "is not a bundle" in said and "Choose another --data" in said and "2 problems" in said


def test_store_is_checked_for_exposure_damage_and_format(hearout, tmp_path):
    with closing(SqliteStore(tmp_path)) as store:
        for number in range(20):
            store.put("table", str(number), b"x" * 900)
    path = tmp_path / FILE
    assert "is sound" in hearout("doctor", "--data", tmp_path).said

    path.chmod(0o644)
    failed, said = hearout("doctor", "--data", tmp_path)
    assert not failed and "chmod 600" in said

    whole = path.read_bytes()
    path.write_bytes(whole[:-4096] + b"\xff" * 4096)
    failed, said = hearout("doctor", "--data", tmp_path)
    assert failed and "Restore a backup" in said

    path.write_bytes(whole)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    failed, said = hearout("doctor", "--data", tmp_path)
    assert failed and "Upgrade hearout" in said


@pytest.mark.parametrize(
    ("setting", "bad", "level", "good"),
    [
        ("appendonly", "no", "problem", "yes"),
        ("maxmemory-policy", "allkeys-lru", "problem", "noeviction"),
        ("appendfsync", "everysec", "warning", "always"),
    ],
)
def test_remedy_for_a_redis_setting_clears_the_complaint(redis, setting, bad, level, good):
    with closing(RedisStore(redis.url)) as store:
        redis.client.config_set(setting, bad)
        [(found, text)] = complaints(lambda: redis_checks.check(store))
        assert found == level and f"`{setting} {good}`" in text
        redis.client.config_set(setting, good)
        assert not complaints(lambda: redis_checks.check(store))


@pytest.mark.parametrize(("room", "words"), [(0, "will grow until"), (1.15, "% full"), (0.5, "is full")])
def test_redis_memory_is_judged_against_its_limit(redis, room, words):
    with closing(RedisStore(redis.url)) as store:
        redis.client.set("ballast", b"x" * 10_000_000)
        redis.client.config_set("maxmemory", int(room * redis.client.info()["used_memory"]))
        assert any(words in text for _, text in complaints(lambda: redis_checks.check(store)))


def test_redis_that_hides_its_settings_is_still_checked(tmp_path):
    hidden = ("--rename-command", "CONFIG", "", "--maxmemory", "200mb")
    with Redis(tmp_path, *hidden) as redis, closing(RedisStore(redis.url)) as store:
        [(level, text)] = complaints(lambda: redis_checks.check(store))
    assert level == "warning" and "won't show its settings" in text


def test_unreachable_redis_is_named_without_its_password(hearout, at_kafka):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        port = silent.getsockname()[1]
        failed, said = hearout("doctor", *at_kafka, "--redis", f"redis://:hunter2@127.0.0.1:{port}")
    assert failed and f"Redis at 127.0.0.1:{port}" in said and "hunter2" not in said


def test_missing_topics_are_reported_and_not_created(hearout, at_cluster, brokers):
    failed, said = hearout("doctor", *at_cluster)
    assert not failed and said.count("There is no topic") == 3
    with topics.administering(brokers) as admin:
        assert brokers.utterances not in admin.list_topics()


def test_absent_workers_and_dead_letters_are_reported(hearout, at_cluster, brokers):
    with Producer(brokers) as producer:
        producer.write(
            [Record(brokers.utterances, b"a", b"{}"), dead_letter(brokers, "a/0/0", None, b"", "")]
        )
    failed, said = hearout("doctor", *at_cluster)
    assert failed and "No worker is running. Messages waiting: 1." in said
    assert "Dead letters are waiting: 1." in said and "1 problem, 1 warning." in said


def test_remedies_for_topic_settings_clear_their_complaints(brokers):
    bad = {
        "cleanup.policy": "compact",
        "max.message.bytes": "1000",
        "retention.ms": "60000",
        "message.timestamp.type": "CreateTime",
        "flush.messages": "1000",
    }

    def about_inbox():
        return [text for _, text in complaints(lambda: kafka_checks.check(brokers)) if brokers.prefix in text]

    with topics.administering(brokers) as admin:
        admin.create_topics({brokers.utterances: {"num_partitions": 1, "configs": bad}})
        topics.create(admin, brokers)
        found = about_inbox()
        remedies = dict(each.split("=") for text in found for each in text.split("`")[1::2])
        assert len(found) == len(bad) and remedies.keys() >= bad.keys()
        admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, brokers.utterances, remedies)])
    eventually(lambda: not about_inbox(), "the new settings")


@pytest.mark.parametrize(
    ("leader", "synced", "changed", "expected"),
    [
        (1, [1, 2, 3], {}, []),
        (1, [1, 2], {}, ["warning"]),
        (1, [1], {}, ["problem"]),
        (-1, [], {}, ["problem"]),
        (1, [1, 2, 3], {"min.insync.replicas": "1"}, ["warning"]),
        (1, [1, 2, 3], {"unclean.leader.election.enable": "true"}, ["problem"]),
    ],
)
def test_three_replicas_are_judged_by_how_many_keep_up(leader, synced, changed, expected):
    partitions = [{"leader_id": leader, "replica_nodes": [1, 2, 3], "isr_nodes": synced}]
    settings = {"min.insync.replicas": "2", "unclean.leader.election.enable": "false"} | changed
    assert [each.level for each in kafka_checks.copies("topic", partitions, settings)] == expected
