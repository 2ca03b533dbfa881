"""Stores that an earlier release wrote stay readable, and those of a later one are refused.

The files in `formats/` are never rewritten. A release that raises FORMAT adds its own:

    python -m tests.stream.stores.test_format
"""

import gzip
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from hearout.dashboard import tokens
from hearout.models.errors import InputError
from hearout.models.predictor import Predictor
from hearout.stream import events
from hearout.stream.document import Document
from hearout.stream.engine import Engine
from hearout.stream.messages import Delete, Delivery, Edit, Rename, Retitle, Utterance
from hearout.stream.stores.base import Query
from hearout.stream.stores.format import FORMAT
from hearout.stream.stores.redis import RedisStore
from hearout.stream.stores.sqlite import FILE, SqliteStore
from tests.services import Redis

FORMATS = Path(__file__).with_name("formats")
GRANT = tokens.Grant("wall", "view", "red")
CARD = events.Card(
    id="mine",
    kind="decision",
    status="decided",
    text="Launch on Friday",
    confidence=1,
    anchor="u2",
    locked=True,
)
SENT = [
    Utterance(conversation="meeting", team="red", id="u1", speaker="S1", text="When do we launch?", start=1),
    Utterance(conversation="meeting", id="u2", speaker="S2", text="Let's launch on Friday.", start=4),
    Utterance(conversation="meeting", speaker="S1", text="Agreed."),
    Edit(conversation="meeting", card=CARD),
    Rename(conversation="meeting", speaker="S1", name="Mina"),
    Retitle(conversation="meeting", title="Planning"),
    Utterance(conversation="chat", role="customer", text="I can't log in."),
    Utterance(conversation="chat", role="helpdesk", text="I've sent you a reset link."),
    Utterance(conversation="gone", text="Forget this."),
    Delete(conversation="gone"),
]


def process(predictor, store, messages, first=0):
    deliveries = [Delivery(message, str(at), 1.7e9 + at) for at, message in enumerate(messages, first)]
    return Engine(predictor, store).process(deliveries)


def document(store, id_):
    return Document(map(events.decode, store.events(id_))).as_json()


def snapshotting(folder):
    return Redis(folder, "--appendonly", "no")


@pytest.fixture(params=[f"{number}.{kind}" for number in range(1, FORMAT + 1) for kind in ("sqlite", "rdb")])
def old(request, tmp_path):
    content = gzip.decompress((FORMATS / f"{request.param}.gz").read_bytes())
    if request.param.endswith("sqlite"):
        (tmp_path / FILE).write_bytes(content)
        with closing(SqliteStore(tmp_path)) as store:
            yield store
    else:
        redis = snapshotting(tmp_path)
        (redis.folder / "dump.rdb").write_bytes(content)
        with redis, closing(RedisStore(redis.url)) as store:
            yield store


def test_old_store_shows_what_it_was_given(old):
    meeting = document(old, "meeting")
    assert [(each["speaker"], each["text"]) for each in meeting["utterances"]] == [
        ("Mina", "When do we launch?"),
        ("S2", "Let's launch on Friday."),
        ("Mina", "Agreed."),
    ]
    assert [card["text"] for card in meeting["decisions"] if card["locked"]] == ["Launch on Friday"]
    assert [turn["role"] for turn in document(old, "chat")["turns"]] == ["customer", "helpdesk"]
    assert [each.id for each in old.find(Query()).conversations] == ["chat", "meeting"]
    assert [each.title for each in old.find(Query(team="red", search="fri")).conversations] == ["Planning"]
    assert old.summaries(["gone"])["gone"].deleted
    assert tokens.named(old)["wall"].grant == GRANT
    assert old.behind("hooks", 10) == {"meeting": 0, "chat": 0, "gone": 0}


def test_old_store_knows_what_it_has_seen_and_goes_on(old, predictor):
    repeated = process(predictor, old, SENT)
    assert (repeated.changes, repeated.refusals) == ([], [])
    more = [
        Utterance(conversation="meeting", id="u1", speaker="S1", text="When shall we launch?", start=1),
        Utterance(conversation="meeting", speaker="S2", text="Good."),
        Utterance(conversation="chat", role="customer", text="That worked, thanks!"),
    ]
    process(predictor, old, more, first=len(SENT))
    texts = [each["text"] for each in document(old, "meeting")["utterances"]]
    assert texts == ["When shall we launch?", "Let's launch on Friday.", "Agreed.", "Good."]
    assert len(document(old, "chat")["turns"]) == 3


def test_newer_sqlite_store_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(InputError, match=f"store format {FORMAT + 1}.*Upgrade hearout"):
        SqliteStore(tmp_path)
    assert (tmp_path / FILE).read_bytes() == before


def test_newer_redis_store_is_refused_and_left_alone(redis):
    redis.client.set("hearout:format", FORMAT + 1)
    with pytest.raises(InputError, match=f"store format {FORMAT + 1}.*Upgrade hearout"):
        RedisStore(redis.url)
    assert redis.client.keys() == [b"hearout:format"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, snapshotting(scratch) as server:
        for made in (SqliteStore(Path(scratch)), RedisStore(server.url)):
            with closing(made):
                made.follow("hooks")
                tokens.create(made, GRANT)
                process(Predictor(), made, SENT)
        server.client.save()
        for kind, path in [("sqlite", Path(scratch, FILE)), ("rdb", server.folder / "dump.rdb")]:
            with (FORMATS / f"{FORMAT}.{kind}.gz").open("xb") as file:
                file.write(gzip.compress(path.read_bytes()))
