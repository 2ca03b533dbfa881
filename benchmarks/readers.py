"""Time and memory to read a 1-hour and a 10-hour file of each format.

    python -m benchmarks.readers

Times are CPU seconds, the best of three. Memory is the peak that Python allocates while reading.
"""

import time
import tracemalloc

from hearout.stream import transcripts
from tests.stream.transcripts.writers import FORMATS, conversation, written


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


if __name__ == "__main__":
    formats()
