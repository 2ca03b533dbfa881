"""One test's corner of a server: a team of its own, with tokens and conversations."""

import json
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed

from hearout.cli.demo import SAMPLES
from tests.serving import DEADLINE, bearer, eventually, path_of, receive

CARD = {"kind": "decision", "status": "decided", "text": "Adopt the cat", "anchor": "u5"}


def sample(name, count=None):
    """The first utterances of one of the demo's conversations, without its id and team."""
    lines = map(json.loads, (SAMPLES / f"{name}.jsonl").read_text().splitlines())
    spoken = [line for line in lines if "text" in line][:count]
    return [{key: line[key] for key in line.keys() - {"conversation", "team"}} for line in spoken]


MEETING = sample("launch-planning", 13)


def error(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]


def until(socket, check):
    """Frames up to the first of which the check holds."""
    frames = [receive(socket)]
    while not check(frames[-1]):
        frames.append(receive(socket))
    return frames


def close_of(socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            socket.recv(DEADLINE)
    return closed.value.rcvd


def metric(server, name):
    lines = server.client.get("/metrics").text.splitlines()
    return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))


class Team:
    def __init__(self, server):
        self.name = f"team{uuid4().hex[:8]}"
        self.server = server
        self.token = self.make_token("admin")

    def make_token(self, role):
        return self.server.make_token(f"{self.name}-{role}-{uuid4().hex[:4]}", role, self.name)

    def id(self, name):
        return f"{name}-{self.name}"

    def request(self, method, path, token=None, **options):
        return self.server.client.request(method, path, headers=bearer(token or self.token), **options)

    def call(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def get(self, conversation, rest="", **params):
        return self.call("GET", path_of(conversation, rest), params=params)

    def change(self, method, conversation, rest="", body=None):
        self.call(method, path_of(conversation, rest), json=body)
        self.settle()

    def post(self, conversation, *messages, token=None):
        body = [{"conversation": conversation, **each} for each in messages]
        return self.request("POST", "/api/utterances", token, json=body)

    def send(self, conversation, *messages):
        response = self.post(conversation, *messages)
        assert response.json() == {"accepted": len(messages)}
        self.settle()
        return conversation

    def settle(self):
        eventually(lambda: not self.call("GET", "/api/status")["lag"], "an empty inbox")

    def meeting(self, name="meeting"):
        return self.send(self.id(name), *MEETING, {"type": "end"})

    def listed(self, **params):
        return [each["id"] for each in self.call("GET", "/api/conversations", params=params)["conversations"]]

    def follow(self, conversation, after=0, **options):
        return self.server.socket(path_of(conversation, f"/live?after={after}"), self.token, **options)
