"""A receiver on loopback, and a dispatcher that posts to it."""

import asyncio
import json
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from msgspec.structs import replace

from hearout.stream import events
from hearout.stream.conversation.state import Summary
from hearout.stream.events import Card, Line, Said, Scored
from hearout.stream.stores.base import Change
from hearout.stream.webhooks.dispatcher import Dispatcher, Pace
from tests.services import eventually
from tests.serving import DEADLINE

SECRET = "whsec_" + "QUJD" * 8
QUICK = Pace(poll=0.01, first_wait=0.01, longest_wait=0.05, refusals=3)
FRIDAY = Card(id="d1", kind="decision", status="decided", text="Ship on Friday.", confidence=0.9, anchor="u1")


class Listener(ThreadingHTTPServer):
    """A receiver on loopback. `answer` gives the status for a body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/secret-path"
        self.attempts, self.taken, self.answer = [], [], lambda body: 204

    def types(self):
        return [body["type"] for body in self.taken]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.answer(body := json.loads(content))
        self.server.attempts.append((self.path, dict(self.headers), content))
        if status < 300:
            self.server.taken.append(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


def said(text):
    return Said(Line("u1", "0", 0.0, None, text, None, (0.0, 1)))


def commit(store, *happened, id_="c", team=None, kind="meeting", title=None):
    """Stores events as the engine would, so that no test depends on what the model makes of a sentence."""
    before = store.summaries([id_]).get(id_)
    if not before:
        opening = events.Described(kind, "1", title, team, understood=True)
        happened = (opening, said("Let's ship on Friday."), Scored({"u1": [0, 1, 0]}, ["u1"]), *happened)
    first = before.number + 1 if before else 1
    numbered = [replace(event, conversation=id_, number=at) for at, event in enumerate(happened, first)]
    summary = Summary(id=id_, team=team, started=0, updated=0, number=numbered[-1].number)
    summary.deleted = isinstance(happened[-1], events.Deleted)
    assert not store.commit([Change(store.load({id_: []})[id_].version, b"state", summary, [], numbered)])


@contextmanager
def dispatching(store, *receivers, topics=("decision", "alert", "conversation"), pace=QUICK):
    """Gives a function that commits events, and waits until the first receiver is up to date."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(Dispatcher(store, receivers, topics, pace).run())

    def run():
        with closing(loop), suppress(asyncio.CancelledError):
            try:
                loop.run_until_complete(task)
            finally:
                loop.run_until_complete(loop.shutdown_default_executor())

    def happen(*happened, **details):
        if happened:
            commit(store, *happened, **details)
        eventually(lambda: not store.behind(receivers[0].name, 1))

    (thread := threading.Thread(target=run)).start()
    try:
        yield happen
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join(DEADLINE)
