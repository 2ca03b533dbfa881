"""What goes into a cluster, good and bad."""

import json
import shutil
import subprocess

import msgspec

from hearout.models import bundle
from hearout.models.predictor import Predictor
from hearout.stream.document import Document
from hearout.stream.events import Event
from hearout.stream.kafka.producer import Producer, Record
from tests.faults import harms
from tests.faults.traffic import SAMPLES
from tests.faults.verifier import same, stored, uninterrupted, verify_cluster
from tests.services import HEAROUT
from tests.serving import environment, path_of

POISON = {
    b"": "Not valid JSON",
    b'{"conversation": "c", "text": "cut o': "Not valid JSON",
    b'{"conversation": "c", "text": "\xff"}': "Not valid JSON",
    b'{"conversation": "c", "text": "\\ud800"}': "Not valid JSON",
    b"[" * 100_000: "nested too deeply",
    b"[1, 2]": "Expected a JSON object",
    b'{"conversation": "c"}': "`text`",
    b'{"conversation": "c", "text": "Hi.", "start": "noon"}': "`start`",
    b'{"conversation": "c", "text": "Hi.", "role": "boss"}': "`role`",
    b'{"conversation": "c", "type": "shout"}': "`type`",
    b'{"conversation": "c", "text": "%s"}' % (b"long " * 190_000): "`text`",
    b'{"conversation": "never-begun", "type": "retitle", "title": "Hi"}': "no conversation 'never-begun'",
}


def hearout(*arguments):
    command = [*HEAROUT, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True
    ).stdout


def put(cluster, key, values):
    with Producer(cluster.brokers) as producer:
        producer.write(Record(cluster.brokers.utterances, key.encode(), value) for value in values)


def test_replay_through_a_cluster_gives_the_documents_of_analyze(cluster):
    before = [worker.metric("hearout_messages_total") for worker in cluster.workers]
    hearout("replay", *SAMPLES, "--speed", 0, "--copies", 4, *cluster.options)
    documents = list(map(json.loads, hearout("analyze", *SAMPLES, "--json").splitlines()))
    cluster.drain()
    assert len(documents) == len(SAMPLES)
    assert any(document.get("decisions") for document in documents)
    for document in documents:
        for id_ in (document["id"], f"{document['id']}-copy4"):
            same(cluster.dashboard.client.get(path_of(id_)).json(), document | {"id": id_}, id_)
    after = [worker.metric("hearout_messages_total") for worker in cluster.workers]
    assert all(map(float.__gt__, after, before))


def test_poison_is_set_aside_with_its_reason_and_every_partition_moves_on(cluster, traffic, predictor):
    with Producer(cluster.brokers) as producer:
        for key in (None, b"\xff" * 5000, *(id_.encode() for id_ in traffic.views)):
            producer.write(Record(cluster.brokers.utterances, key, value) for value in POISON)
        producer.write([Record(cluster.brokers.utterances, b"tombstone", None)])
    traffic.flows()
    traffic.finish()
    verify_cluster(cluster, traffic, (predictor, traffic.acknowledged), poison=POISON)
    letters = cluster.dead_letters().values()
    copies = len(traffic.views) + 2
    for value, reason in POISON.items():
        reasons = [dict(letter.headers)["reason"].decode() for letter in letters if letter.value == value]
        assert len(reasons) == copies + (not value)
        assert all(reason in each for each in reasons), reasons
    assert sum(worker.metric("hearout_dead_letters_total") for worker in cluster.workers) >= copies * len(
        POISON
    )


def test_redelivery_changes_no_conversation_and_publishes_nothing(cluster, traffic):
    def say(conversation, *messages):
        put(
            cluster,
            conversation,
            [json.dumps({"conversation": conversation} | each).encode() for each in messages],
        )
        cluster.drain()

    traffic.finish()
    say("bare", {"text": "Yes."}, {"text": "Yes."}, {"type": "end"}, {"text": "Yes."})
    say("early", {"type": "delete"}, {"type": "end"}, {"type": "retitle", "title": "Too soon"})
    say("early", {"text": "Here after all."})
    say("deleted", {"text": "A secret."})
    say("deleted", {"type": "delete"})

    def everything():
        ids = ["bare", "early", "deleted", *traffic.views]
        return stored(cluster.store, ids), len(cluster.published()), cluster.dead_letters().keys()

    before = everything()
    assert sum(event["type"] == "utterance" for event in before[0]["bare"]) == 3
    harms.redeliver(cluster, traffic, None)
    cluster.restore()
    cluster.drain()
    assert everything() == before


def test_new_model_takes_over_in_mid_meeting(cluster, traffic, predictor, tmp_path):
    folder = shutil.copytree(bundle.DEFAULT, tmp_path / "bundle")
    manifest, tokenizer = (
        json.loads((folder / name).read_bytes()) for name in (bundle.MANIFEST, bundle.TOKENIZER)
    )
    vocabulary = tokenizer["model"]["vocab"]  # with its words mixed up, it gives every text another vector
    words = [word for word in vocabulary if not word.startswith("[")]
    vocabulary.update(zip(words, [vocabulary[word] for word in reversed(words)], strict=True))
    (folder / bundle.TOKENIZER).write_text(json.dumps(tokenizer))
    (folder / bundle.MANIFEST).write_text(json.dumps(manifest | {"version": "newer"}))

    try:
        with traffic.tap:
            cluster.drain()
            cluster.stop_workers()
            split = len(traffic.acknowledged)
        cluster.restore(options=("--model", folder))
        traffic.flows()
        traffic.finish()
        newer, sent = Predictor(folder), traffic.acknowledged
        verify_cluster(cluster, traffic, (predictor, sent[:split]), (newer, sent[split:]))
    finally:
        cluster.stop_workers()

    def newest_scores(histories):
        documents = [Document(msgspec.convert(each, list[Event])).as_json() for each in histories.values()]
        return [each.get("quality") or each["utterances"][-1]["acts"] for each in documents]

    found = newest_scores(stored(cluster.store, dict.fromkeys(each["conversation"] for each in sent)))
    same(found, newest_scores(uninterrupted((newer, sent))), "as if it had always been the model")
    assert found != newest_scores(uninterrupted((predictor, sent)))
