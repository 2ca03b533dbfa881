"""Seeded conversations, a sender that retries as the docs ask, and a viewer of each conversation."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, cycle
from pathlib import Path
from random import Random
from threading import Event, Lock
from uuid import uuid4

import httpx
from kafka.partitioner import murmur2
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

import hearout.cli
from tests.faults.cluster import PARTITIONS
from tests.services import eventually
from tests.serving import TOKEN, bearer, path_of

SAMPLES = sorted(Path(hearout.cli.__file__).with_name("samples").glob("*.jsonl"))
_CONVERSATIONS = PARTITIONS
"""One in each partition, so that every worker has some."""
_PAUSE, _MOST = 0.1, 5
"""Seconds between requests, and messages in one."""


def script(conversation, sample, random):
    """A sample, for ever, as an unreliable recogniser would send it."""
    lines = [line for line in map(json.loads, sample.read_text().splitlines()) if "text" in line]
    sent = []
    for number, line in zip(count(), cycle(lines)):
        said = {"conversation": conversation, "id": f"u{number}", "start": 20.0 + 5 * number}
        said |= {name: line[name] for name in ("speaker", "role", "text") if name in line}
        match random.choice(["interim", "late", "revision", "duplicate", "retraction", *["plain"] * 5]):
            case "interim":
                yield said | {"text": said["text"][:12], "final": False}
            case "late":
                said["start"] -= 12
            case "revision" if sent:
                yield random.choice(sent[-20:]) | {"text": f"Sorry, I meant {number}. {said['text']}"}
            case "duplicate" if sent:
                yield random.choice(sent)
            case "retraction" if sent:
                yield {"type": "retract", "conversation": conversation, "id": sent[-1]["id"]}
        sent.append(said)
        yield said


class Traffic:
    """Flows from when it is entered until `finish`."""

    def __init__(self, dashboard, seed):
        self.dashboard, self._random = dashboard, Random(seed)
        name = uuid4().hex[:6]
        meeting = max(SAMPLES, key=lambda path: path.stat().st_size)
        samples = cycle(each for sample in SAMPLES for each in (meeting, sample))
        names = (f"{name}-{number}" for number in count())
        ids = [
            next(id_ for id_ in names if (murmur2(id_.encode()) & 0x7FFFFFFF) % PARTITIONS == at)
            for at in range(_CONVERSATIONS)
        ]
        self._scripts = {id_: script(id_, next(samples), self._random) for id_ in ids}
        self.acknowledged, self.refusals = [], []
        self.views = {id_: [] for id_ in ids}
        self.tap = Lock()
        """Hold it to stop the flow."""
        self._finishing, self._closing = Event(), Event()
        self._threads = ThreadPoolExecutor(len(ids) + 1)

    def __enter__(self):
        self._sender = self._threads.submit(self._send)
        self._viewers = [self._threads.submit(self._view, id_) for id_ in self.views]
        return self

    def __exit__(self, *_):
        self._finishing.set()
        self._closing.set()
        self._threads.shutdown()

    def flows(self, seconds=120):
        """Waits until each conversation's viewer has seen something that was sent after this call."""
        since = len(self.acknowledged) + _MOST  # beyond the request that is on its way
        wanted = {id_: set() for id_ in self.views}
        old = {(each["conversation"], each.get("id")) for each in self.acknowledged}

        def moved():
            self._check()
            for each in self.acknowledged[since:]:
                if (each["conversation"], each["id"]) not in old:
                    wanted[each["conversation"]].add(each["id"])
            return all(
                any(
                    event["type"] == "utterance" and event["utterance"]["id"] in wanted[id_]
                    for event in view[-50:]
                )
                for id_, view in self.views.items()
            )

        eventually(moved, "every conversation to move", seconds)

    def is_turned_away(self):
        """Waits until the server has told the sender to try again."""
        before = len(self.refusals)
        eventually(lambda: self._check() or len(self.refusals) > before, "a 503")

    def finish(self):
        """Ends each conversation, and waits for its viewer to see that."""
        self._finishing.set()
        self._sender.result(300)
        eventually(
            lambda: (
                self._check() or all(view and view[-1]["type"] == "ended" for view in self.views.values())
            ),
            "every conversation to end",
        )

    def _check(self):
        for thread in (self._sender, *self._viewers):
            if thread.done():
                thread.result()

    def _send(self):
        scripts = cycle(self._scripts.values())
        while not self._finishing.wait(_PAUSE):
            with self.tap:
                self._post([next(next(scripts)) for _ in range(self._random.randint(1, _MOST))])
        self._post([{"type": "end", "conversation": id_} for id_ in self._scripts])

    def _post(self, messages):
        while not self._closing.is_set():
            with suppress(httpx.TransportError):
                response = self.dashboard.client.post("/api/utterances", json=messages)
                if response.is_success:
                    self.acknowledged += messages
                    return
                assert (response.status_code, "Retry-After" in response.headers) == (503, True), response.text
                self.refusals.append(response.json()["error"])
            time.sleep(0.2)

    def _view(self, conversation):
        """Keeps every frame, and resumes from the last when its socket closes."""
        view, url = self.views[conversation], self.dashboard.url.replace("http", "ws", 1)
        while not self._closing.is_set():
            path = path_of(conversation, f"/live?after={view[-1]['number'] if view else 0}")
            with (
                suppress(OSError, WebSocketException),
                connect(url + path, additional_headers=bearer(TOKEN), proxy=None, max_size=None) as socket,
            ):
                while not self._closing.is_set():
                    with suppress(TimeoutError):
                        view.append(json.loads(socket.recv(0.5)))
            self._closing.wait(0.5)
