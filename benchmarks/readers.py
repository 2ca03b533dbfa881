"""Time and memory to read a 1-hour and a 10-hour file of each format, and what `analyze` adds to the engine.

    python -m benchmarks.readers [formats] [analyze]

Times are CPU seconds, the best of three. Memory is the peak that Python allocates while reading.
"""

import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from hearout.models.predictor import Predictor
from hearout.stream import offline, transcripts
from tests.stream.transcripts.writers import FORMATS, conversation, written

HEAROUT = Path(sys.executable).with_name("hearout")
LONG = 20_000


def cpu(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def measured(name, turns):
    """Megabytes of file, seconds, and megabytes of memory."""
    given = (written(name, turns), f"sync{FORMATS[name].suffix}")
    seconds = min(cpu(transcripts.read, *given) for _ in range(3))
    tracemalloc.start()
    (said,) = transcripts.read(*given)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [each.text for each in said] == [turn.text for turn in turns], name
    return len(given[0]) / 1e6, seconds, peak / 1e6


def formats():
    hours = conversation(3600), conversation(36_000)
    print(f"{len(hours[0]):,} and {len(hours[1]):,} utterances\n")
    print("| format | 10 h file, MB | 1 h, ms | 10 h, ms | ratio | 1 h, MB | 10 h, MB | ratio |")
    print("| --- |" + " ---: |" * 7)
    for name in FORMATS:
        (_, quick, small), (size, slow, large) = (measured(name, turns) for turns in hours)
        times = f"{quick * 1000:.0f} | {slow * 1000:.0f} | {slow / quick:.1f}"
        print(
            f"| {name} | {size:.1f} | {times} | {small:.1f} | {large:.1f} | {large / small:.1f} |", flush=True
        )


def command(path):
    """CPU seconds of the whole command, start-up included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([HEAROUT, "analyze", path, "--json"], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def analyze():
    turns, predictor = conversation(LONG * 5)[:LONG], Predictor()
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.vtt"), Path(folder, "long.vtt")
        short.write_bytes(written("zoom_vtt", turns[:20]))
        long.write_bytes(written("zoom_vtt", turns))
        print(f"analyze, 20 utterances: {min(command(short) for _ in range(3)):.2f} s")
        engine = cpu(list, offline.histories(transcripts.read_file(long), predictor))
        whole = command(long)
    print(
        f"analyze, {LONG:,} utterances: {whole:.1f} s, {whole / engine:.2f} times the engine's {engine:.1f} s"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("formats", "analyze"):
        {"formats": formats, "analyze": analyze}[part]()
