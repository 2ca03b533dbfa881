"""The table in docs/performance.md: `python -m benchmarks.speed DATA...`.

A rate is also given as a ratio to the fast peer, timed in the same run on the same utterances.
"""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, zip_longest
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks import latency, load, peers, worker
from benchmarks.load import Conversation
from hearout.models import corpora
from hearout.models.corpora import nxt
from hearout.models.predictor import Predictor
from hearout.models.text import pieces
from hearout.stream.api import Analyzer
from hearout.stream.messages import encode
from tests.services import HEAROUT

Row = tuple[str, Any]
_SHORT = Path(__file__).parents[1] / "cli/samples/launch-planning.jsonl"


def sample(paths: Sequence[Path], size: int) -> list[Conversation]:
    """Whole meetings in a seeded order. AMI's, where its archive is given, alternate with the others."""
    found = corpora.load(paths)
    kinds = [[each for each in found.meetings if each.corpus != "dda"], list(nxt.meetings(found.remarks()))]
    shuffled = (random.Random(0).sample(kind, len(kind)) for kind in kinds)
    meetings = [each for each in chain.from_iterable(zip_longest(*shuffled)) if each]
    before = accumulate((len(each.utterances) for each in meetings), initial=0)
    chosen = [each for each, count in zip(meetings, before, strict=False) if count < size]
    return [[(line.speaker, line.text) for line in each.utterances if line.text.strip()] for each in chosen]


def seconds(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([*HEAROUT, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def offline(conversations: list[Conversation], texts: list[str], peer: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "meetings.jsonl"
        path.write_bytes(b"\n".join(map(encode, chain.from_iterable(load.rounds(conversations)))))
        for threads in (1, 2):
            spent = seconds("analyze", path, "--json", "--threads", threads)
            yield f"analyze --threads {threads}", rate(len(texts) / spent, peer)
        with ThreadPoolExecutor() as pool:
            spent = max(pool.map(lambda _: seconds("analyze", path, "--json"), range(2)))
        yield "analyze, two processes", rate(2 * len(texts) / spent, peer)
    predictor, began = Predictor(), time.perf_counter()
    for at in range(0, len(texts), 512):
        predictor.encode([piece for text in texts[at : at + 512] for piece in pieces(text)])
    yield "the encoder alone", rate(len(texts) / (time.perf_counter() - began), peer)
    yield "--help, seconds", round(statistics.median(seconds("--help") for _ in range(5)), 2)
    yield (
        "analyze of a short file, seconds",
        round(statistics.median(seconds("analyze", _SHORT) for _ in range(5)), 2),
    )
    yield "cost of the 10,000th utterance against the 100th", ageing(conversations)


def ageing(conversations: list[Conversation], timed: int = 400) -> float:
    """An old and a young conversation take turns to hear the same speech, each with its own caches."""
    (speech,) = load.recut(conversations, 1, 10_000 + timed)
    said = [utterance for (utterance,) in load.rounds([speech])]
    old, young = Analyzer(), Analyzer()
    for utterance in said[:-timed]:
        old.feed(utterance)
    for at, utterance in enumerate(said[:-timed]):
        young.feed({"conversation": f"other-{at // 100}", "text": utterance.text})
    for utterance in said[-timed - 100 : -timed]:
        young.feed(utterance)
    spent = {old: 0.0, young: 0.0}
    for at, utterance in enumerate(said[-timed:]):
        for analyzer in (old, young) if at % 2 else (young, old):
            began = time.perf_counter()
            analyzer.feed(utterance)
            spent[analyzer] += time.perf_counter() - began
    return round(spent[old] / spent[young], 2)


def served(conversations: list[Conversation], peer: float) -> Iterator[Row]:
    figures = worker.throughput(conversations)
    yield "one worker, per CPU second", rate(figures["utterances_per_cpu_second"], peer) | figures
    yield "one worker, 1,000 live conversations", worker.memory(conversations, utterances=42_000)
    yield from latency.latency(conversations, seconds=30).items()


def rate(ours: float, peer: float) -> dict[str, float]:
    return {"utterances_a_second": round(ours), "times_the_fast_peer": round(ours / peer, 2)}


def main(
    data: Annotated[list[Path], typer.Argument(help="Meetings, as `hearout train` reads them.")],
    utterances: int = 20_000,
    servers: Annotated[bool, typer.Option(help="Also time the worker and the latency.")] = True,
    paper: Annotated[bool, typer.Option(help="Also time the paper's stack.")] = False,
) -> None:
    conversations = sample(data, utterances)
    texts = [text for each in conversations for _, text in each]
    peer = peers.fast(texts)
    rows: list[Row] = [("utterances", len(texts)), ("the fast peer", rate(peer, peer))]
    rows.append(("int8 peak, billion operations a second", round(peers.int8_peak())))
    if paper:
        rows.append(("the paper's stack", rate(peers.paper(random.Random(0).sample(texts, 500)), peer)))
    for name, value in chain(
        rows, offline(conversations, texts, peer), served(conversations, peer) if servers else ()
    ):
        print(f"{name}: {json.dumps(value)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
