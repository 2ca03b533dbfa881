import socket as sockets

from tests.dashboard.team import MEETING, close_of, metric, until
from tests.serving import path_of, receive


def ended(event):
    return event["type"] == "ended"


def test_viewer_who_came_first_sees_every_event_once_and_in_order(team):
    with team.follow(team.id("meeting")) as socket:
        for line in [*MEETING, {"type": "end"}]:
            team.send(team.id("meeting"), line)
        seen = until(socket, ended)
    assert seen == team.get(team.id("meeting"), "/events")
    assert [event["number"] for event in seen] == list(range(1, len(seen) + 1))


def test_viewer_who_keeps_reconnecting_sees_what_one_who_stayed_would(team):
    meeting, seen = team.id("meeting"), []
    for line in MEETING:
        team.post(meeting, line)
        with team.follow(meeting, len(seen)) as socket:
            seen.append(receive(socket))
    with team.follow(meeting, len(seen)) as socket:
        team.post(meeting, {"type": "end"})
        seen += until(socket, ended)
    assert seen == team.get(meeting, "/events")
    assert team.get(meeting, "/events", after=5) == seen[5:]


def test_viewer_ahead_of_the_store_is_told_to_start_again(team, meeting):
    with team.follow(meeting, team.get(meeting, "/summary")["number"] + 1) as socket:
        assert close_of(socket).code == 4409
    with team.follow(meeting, "-1") as socket:
        assert "`after`" in close_of(socket).reason


def test_slow_viewer_holds_up_nobody_and_then_misses_nothing(team, server):
    meeting = team.send(team.id("loud"), {"text": "Hello."})
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2**16)
    narrow.connect(("127.0.0.1", server.port))
    with (
        team.follow(meeting, sock=narrow, max_queue=1, ping_interval=None) as slow,
        team.follow(meeting) as quick,
    ):
        late, seen = [receive(slow)], [receive(quick)]
        before = metric(server, "hearout_viewer_catch_ups_total")
        for number in range(100):  # 10 MB: more than the sockets' buffers and the viewer's queue hold
            text = f"{number} " + "x" * 99_000
            team.post(meeting, {"text": text, "final": False})
            seen += until(quick, lambda event, text=text: text in str(event))
        team.post(meeting, {"type": "end"})
        seen += until(quick, ended)
        late += until(slow, ended)
    assert late == seen
    assert metric(server, "hearout_viewer_catch_ups_total") > before


def test_list_socket_gives_each_changed_summary(team, server):
    with server.socket("/api/live", team.token) as socket:
        meeting = team.meeting()
        assert until(socket, lambda changed: changed[0]["ended"])[-1] == [team.get(meeting, "/summary")]
        team.change("DELETE", meeting)
        assert [(each["id"], each["deleted"]) for each in receive(socket)] == [(meeting, True)]


def test_deletion_reaches_viewers_and_leaves_nothing_to_read_or_bring_back(team, server):
    secret = f"zebra{team.name}"
    meeting = team.send(team.id("doomed"), {"id": "u1", "text": f"The password is {secret}."})
    team.change("PUT", meeting, "/title", {"title": secret})
    assert team.listed(search=secret) == [meeting]
    with team.follow(meeting) as socket:
        receive(socket)
        team.change("DELETE", meeting)
        deleted = until(socket, lambda event: event["type"] == "deleted")[-1]
    assert team.post(meeting, {"id": "u1", "text": f"The password is {secret}."}).status_code == 409
    with team.follow(meeting) as socket:
        assert receive(socket) == deleted
    for rest in ("", "/events", "/summary", "/export/md"):
        assert team.request("GET", path_of(meeting, rest)).status_code == 404
    assert team.listed() == team.listed(search=secret) == []
    assert [file.name for file in server.data.iterdir() if secret.encode() in file.read_bytes()] == []
