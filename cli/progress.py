"""Shows how far long jobs have got."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """Bars on a terminal, and a line for each twentieth of a stage anywhere else."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal, redirect_stdout=False) as bars:
        tasks = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(escape(stage), total=total)
            bars.update(tasks[stage], completed=done, total=total)
            if not console.is_terminal and 20 * done // total > 20 * (done - 1) // total:
                console.print(f"{stage}: step {done} of {total}", markup=False, soft_wrap=True)

        yield report
