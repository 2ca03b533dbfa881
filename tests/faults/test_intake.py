"""What a cluster's servers acknowledge before any worker has seen it."""

from contextlib import closing

from hearout.dashboard import tokens
from tests.faults.cluster import Dashboard
from tests.services import eventually
from tests.serving import bearer, path_of
from tests.stream.feeds.vendors import chatwoot, resolved


def test_chatwoot_webhooks_acknowledged_without_kafka_outlive_their_server(cluster):
    client, opening = cluster.dashboard.client, chatwoot(1, "Help.", 0)
    edit = opening | {"event": "message_updated", "content": "Help, please."}
    cluster.kafka.kill()
    for webhook in (opening, chatwoot(2, "Done.", 9, kind="outgoing"), edit, resolved(2)):
        eventually(
            lambda webhook=webhook: client.post("/api/feeds/chatwoot", json=webhook).status_code == 202
        )
    cluster.dashboard.kill()
    cluster.restore()

    def ended():
        document = client.get(path_of("chatwoot-1-58")).json()
        return document.get("ended") and document

    assert [each["text"] for each in eventually(ended)["utterances"]] == ["Help, please.", "Done."]


def test_of_two_teams_that_begin_one_id_on_two_servers_only_one_is_acknowledged(cluster, tmp_path):
    red, blue = (tokens.create(cluster.store, tokens.Grant(team, "send", team)) for team in ("red", "blue"))
    letters = cluster.dead_letters().keys()

    def say(server, text, token=None):
        body = {"conversation": "contested", "text": text}
        return server.client.post("/api/utterances", json=body, headers=token and bearer(token)).status_code

    cluster.stop_workers()
    with Dashboard(tmp_path, *cluster.options) as other, closing(other.client):
        assert say(cluster.dashboard, "Ours.", red) == 200
        assert say(other, "Theirs.", blue) == 409
        assert say(other, "From no team.") == 503
        assert say(other, "Ours too.", red) == 200
        cluster.restore()
        cluster.drain()
        assert say(other, "From no team.") == 200
    cluster.drain()
    said = cluster.dashboard.client.get(path_of("contested")).json()["utterances"]
    assert [each["text"] for each in said] == ["Ours.", "Ours too.", "From no team."]
    assert cluster.dead_letters().keys() == letters
