"""Runs hearout's commands as a user does."""

import json
import subprocess
from contextlib import contextmanager

from tests.services import HEAROUT, eventually
from tests.serving import DEADLINE, environment, path_of

MEETING = """\
[00:00:01] Mina: We need to decide when to ship the release. Friday or Monday?
[00:00:06] Tom: Let's ship on Friday.
[00:00:09] Mina: Agreed, we ship on Friday.
[00:00:12] Tom: Great. I'll write the release notes by Thursday.
"""
CHAT = """\
Customer: I was charged twice for my order.
Agent: I am sorry. I have refunded the second charge.
Customer: Great, thank you!
"""


def run(*arguments, input="", cwd=None, **variables):
    command = [*HEAROUT, *map(str, arguments)]
    return subprocess.run(
        command,
        input=input,
        cwd=cwd,
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )


def documents(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@contextmanager
def started(*arguments, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options):
    command = [*HEAROUT, *map(str, arguments)]
    with subprocess.Popen(command, env=environment(), stdin=stdin, stderr=stderr, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def awaited(server, id_, condition=lambda document: document["ended"]):
    """A conversation's document, once it meets the condition."""

    def met():
        response = server.client.get(path_of(id_))
        return response.is_success and condition(response.json()) and response.json()

    return eventually(met, f"conversation {id_}")


def texts(document):
    return [each["text"] for each in document["utterances"]]
