"""Times each export's download from a real server: `python -m benchmarks.exports`."""

import re
from itertools import islice
from typing import Annotated

import typer

from benchmarks.pages import post, speech
from hearout.stream.exports import FORMATS
from tests.serving import path_of, serving

RUNS = 10


def processor_time(server):
    """The server's own, which other work on the machine changes little. Only Linux reports it."""
    return float(re.search(r"(?m)^process_cpu_seconds_total (.+)", server.client.get("/metrics").text)[1])


def download(server, conversation, format):
    """Mean seconds of the server's processor time, and the file's size."""
    path = path_of(conversation, f"/export/{format}")
    size, before = len(server.client.get(path).raise_for_status().content), processor_time(server)
    for _ in range(RUNS):
        server.client.get(path).raise_for_status()
    return (processor_time(server) - before) / RUNS, size


def main(utterances: Annotated[int, typer.Option(min=1000, help="In the large meeting.")] = 10_000):
    """Prints times for a meeting of this size, and for one a tenth as long."""
    sizes = (utterances // 10, utterances)
    with serving() as server:
        for size in sizes:
            post(server, (line | {"conversation": str(size)} for line in islice(speech(), size)))
            cards = server.get(str(size), "/summary")
            print(
                f"{size:,} utterances: {cards['decisions']} decisions, {cards['action_items']} action items"
            )
        print(f"| format | {sizes[0]:,} | {sizes[1]:,} | ratio | file |\n| --- | --- | --- | --- | --- |")
        for format in FORMATS:
            (small, _), (large, length) = (download(server, str(size), format) for size in sizes)
            figures = f"{1000 * small:,.0f} ms | {1000 * large:,.0f} ms | {large / small:.1f}"
            print(f"| `{format}` | {figures} | {length / 1000:,.0f} kB |")


if __name__ == "__main__":
    typer.run(main)
