"""Times the dashboard in Chromium, at a small size and a large one: `python -m benchmarks.pages`."""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

from tests.browser.chromium import DESKTOP, chromium
from tests.browser.dialogues import GOOD_CHAT, SOURING
from tests.serving import serving

MEETINGS = Path(__file__).parents[1] / "data/validation/meetings.jsonl"
SMALL = (100, 100, 10)
PAST = "[aria-label=Past]"
SECONDS = 5
CHAT_MESSAGES_A_SECOND = 50

PAINTED = """async ([selector, text]) => {
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector)?.textContent.includes(text));
  await new Promise((resolve) => setTimeout(resolve));
}"""
FRAMES = """async ([selector, pixels, seconds]) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < 1000 * seconds) {
    const pane = document.querySelector(selector);
    pane.scrollTop = (pane.scrollTop + pixels) % Math.max(pane.scrollHeight - pane.clientHeight, 1);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def post(server, messages):
    messages = iter(messages)
    while batch := list(islice(messages, 500)):
        server.client.post("/api/utterances", json=batch).raise_for_status()


def speech():
    """Model-written meetings, one after another. They hold far more cards an hour than real ones."""
    meetings = map(json.loads, MEETINGS.read_text().splitlines())
    for at, line in enumerate(cycle(line for meeting in meetings for line in meeting["utterances"])):
        said = {"speaker": line["speaker"], "text": line["text"], "start": 4 * at}
        yield {"conversation": "long", "id": f"u{at}", **said}


def chat_message(chat, turn):
    dialogue = GOOD_CHAT if chat % 10 else SOURING
    role, text = dialogue[turn % len(dialogue)]
    return {"conversation": f"chat {chat}", "speaker": f"{role} {chat % 40}", "role": role, "text": text}


def history(utterances, conversations, chats):
    yield from islice(speech(), utterances)
    for at, line in enumerate(islice(speech(), conversations)):
        yield {**line, "conversation": f"review {at}"}
        yield {"type": "end", "conversation": f"review {at}"}
    yield from (chat_message(chat, turn) for turn in range(4) for chat in range(chats))


class Viewer:
    """A signed-in page with an empty cache, and the figures taken on it."""

    def __init__(self, browser, server, figures):
        self.server, self.figures = server, figures
        self.page = browser.new_page(viewport=DESKTOP)
        self.page.request.post(f"{server.url}/api/session", data={"token": server.token})
        self.tools = self.page.context.new_cdp_session(self.page)
        self.tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu(self):
        """Seconds of processor time that the page's main thread has spent on tasks."""
        metrics = self.tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    @contextmanager
    def timing(self, name, times=1):
        cpu, began = self.cpu(), time.perf_counter()
        yield
        self.figures[name] = (time.perf_counter() - began) / times, (self.cpu() - cpu) / times

    def painted(self, selector, text):
        self.page.evaluate(PAINTED, [selector, text])

    def go(self, route, selector, text):
        self.page.goto(f"{self.server.url}/{route}", wait_until="commit")
        self.painted(selector, text)

    def open(self, name, route, selector, text):
        self.page.goto(f"{self.server.url}/static/icon.svg")  # so that the renderer has started
        with self.timing(name):
            self.go(route, selector, text)

    def scroll(self, name, selector, pixels):
        cpu = self.cpu()
        frames = self.page.evaluate(FRAMES, [selector, pixels, SECONDS])
        slow = statistics.quantiles(frames, n=20, method="inclusive")[-1] / 1000
        self.figures[f"{name}, a frame"] = slow, (self.cpu() - cpu) / len(frames)


def time_meeting(viewer, utterances):
    whole = ".facts", f"{utterances:,} utterances"
    viewer.open("Meeting: load its address", "#/c/long", *whole)
    viewer.go("#/", PAST, "review")
    with viewer.timing("Meeting: open from the list"):
        viewer.go("#/c/long", *whole)
    viewer.scroll("Meeting: scroll the transcript", ".transcript", 100)
    viewer.scroll("Meeting: scroll the cards", ".board", 100)
    viewer.page.evaluate("document.querySelector('.follow')?.click()")
    lines = list(islice(enumerate(speech()), utterances, utterances + 30))
    with viewer.timing("Meeting: from posting an utterance to seeing it", len(lines)):
        for at, line in lines:
            post(viewer.server, [line])
            viewer.painted(".facts", f"{at + 1:,} utterances")


def time_home(viewer, conversations):
    viewer.open("Home: load its address", "#/", PAST, f"review {conversations - 1}")
    with viewer.timing("Home: next page"):
        viewer.page.locator(f'{PAST} [aria-label="Next page"]').dispatch_event("click")
        viewer.painted(PAST, f"review {conversations - 30}")
    with viewer.timing("Home: search that matches all, with the 150 ms typing pause"):
        viewer.page.locator(".search input").fill("review")
        viewer.painted(PAST, f"review {conversations - 1}")


def time_wall(viewer, chats):
    def talk():
        began = time.monotonic()
        for at in range(SECONDS * CHAT_MESSAGES_A_SECOND):
            time.sleep(max(began + at / CHAT_MESSAGES_A_SECOND - time.monotonic(), 0))
            post(viewer.server, [chat_message(at % chats, 4 + at // chats)])

    viewer.open("Wall: load its address", "#/wall", "h2", f"{chats:,} open chats")
    viewer.scroll("Wall: scroll", "main", 40)
    with ThreadPoolExecutor() as pool:
        talking = pool.submit(talk)
        viewer.scroll(f"Wall: scroll under {CHAT_MESSAGES_A_SECOND} messages a second", "main", 40)
        talking.result()


def measure(browser, server, sizes):
    figures = {}
    for step, size in zip((time_meeting, time_home, time_wall), sizes, strict=True):
        viewer = Viewer(browser, server, figures)
        step(viewer, size)
        viewer.page.close()
    return figures


def main(
    utterances: Annotated[int, typer.Option(min=SMALL[0], help="In the large meeting.")] = 10_000,
    conversations: Annotated[int, typer.Option(min=SMALL[1], help="On the large home page.")] = 10_000,
    chats: Annotated[int, typer.Option(min=SMALL[2], help="On the large wall.")] = 500,
):
    """Prints milliseconds elapsed (of frames, the 95th percentile), and the page's own processor time."""
    runs = []
    with chromium() as browser:
        for sizes in (SMALL, (utterances, conversations, chats)):
            with serving() as server:
                post(server, history(*sizes))
                runs.append(measure(browser, server, sizes))
    print("| | small | large | CPU, small | CPU, large |\n| --- | --- | --- | --- | --- |")
    for name in runs[0]:
        cells = [f"{1000 * run[name][kind]:,.0f} ms" for kind in (0, 1) for run in runs]
        print(f"| {' | '.join([name, *cells])} |")


if __name__ == "__main__":
    typer.run(main)
