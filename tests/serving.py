"""Runs a real `hearout serve` on a free loopback port."""

import json
import os
import re
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx
from websockets.sync.client import connect

from hearout.cli.shape import ShapeOptions
from hearout.dashboard import tokens
from tests.services import HEAROUT, eventually

TOKEN = "the-tests-own-administrator-token"
DEADLINE = 120


def path_of(conversation, rest=""):
    return f"/api/conversations/{quote(conversation, safe='')}{rest}"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def environment(**variables):
    """As a user's shell has it: without what this process, or whoever started it, has set for hearout."""
    own = ("HEAROUT_", "ORT_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)} | variables


class Server:
    def __init__(self, process, output, link, token, data, redis):
        self.process, self._output, self.link, self.data, self._redis = process, output, link, data, redis
        self.url, _, printed = link.partition("/#token=")
        self.url = self.url.rstrip("/")
        self.port = int(self.url.rpartition(":")[2])
        self.token = token or printed
        self.client = httpx.Client(
            base_url=self.url, headers=bearer(self.token), timeout=DEADLINE, trust_env=False
        )

    def output(self):
        """All that it has printed and logged."""
        return self._output.read_text()

    def store(self):
        return closing(ShapeOptions(redis=self._redis, data=self.data).store())

    def make_token(self, name, role, team=None):
        with self.store() as store:
            return tokens.create(store, tokens.Grant(name, role, team))

    def revoke(self, name):
        with self.store() as store:
            tokens.revoke(store, name)

    def say(self, conversation, *lines, token=None, **fields):
        """Posts lines, each a text or a (speaker, text) pair, and checks that they were taken."""
        pairs = [(None, line) if isinstance(line, str) else line for line in lines]
        body = [{"conversation": conversation, "speaker": who, "text": text, **fields} for who, text in pairs]
        response = self.client.post("/api/utterances", json=body, headers=bearer(token or self.token))
        assert response.is_success, response.text

    def get(self, conversation, rest=""):
        response = self.client.get(path_of(conversation, rest))
        assert response.is_success, response.text
        return response.json()

    def socket(self, path, token=None, headers=None, **options):
        headers = bearer(token or self.token) if headers is None else headers
        options = {"open_timeout": DEADLINE, "max_size": None, "max_queue": None, "proxy": None, **options}
        return connect(self.url.replace("http", "ws", 1) + path, additional_headers=headers, **options)


def receive(socket):
    return json.loads(socket.recv(DEADLINE))


@contextmanager
def serving(*arguments, data=None, port=0, token=TOKEN, env=None, command="serve", program=HEAROUT):
    """With `token=None` the server makes its own. Give `data` and `port` to restart an earlier one."""
    arguments = [str(each) for each in arguments]
    redis = arguments[arguments.index("--redis") + 1] if "--redis" in arguments else None
    with tempfile.TemporaryDirectory() as scratch:
        data, output = Path(data or Path(scratch, "data")), Path(scratch, "output")
        variables = {"HEAROUT_DATA": str(data), **({"HEAROUT_TOKEN": token} if token else {}), **(env or {})}
        with output.open("w") as file:
            process = subprocess.Popen(
                [*program, command, "--port", str(port), *arguments],
                env=environment(**variables),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
            )

        def link():
            assert process.poll() is None, f"The server exited:\n{output.read_text()}"
            return re.search(r"Open (http\S+) ", output.read_text())

        try:
            server = Server(process, output, eventually(link, "the server's link")[1], token, data, redis)
            with closing(server.client):
                yield server
        finally:
            process.terminate()
            try:
                process.wait(DEADLINE)
            finally:
                process.kill()
