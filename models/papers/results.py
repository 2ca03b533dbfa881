"""What an experiment gives: tables, and perhaps a plot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

PRODUCT = "hearout"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        """Its columns line up, so that it also reads well in a terminal."""
        rows = [self.columns, ["---"] * len(self.columns), *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
        return "\n".join([f"## {self.title}", "", *lines, ""])


Result = Table | Figure


def write(results: Sequence[Result], stem: Path, settings: str) -> list[Path]:
    """The tables as Markdown, and the plot if there is one. Returns their paths."""
    tables = [each.markdown() for each in results if isinstance(each, Table)]
    paths = [stem.with_suffix(".md")]
    footer = f"Figures in *italics* are published ones. Ours are from {settings}.\n"
    paths[0].write_text("\n".join([*tables, footer]), encoding="utf-8")
    for plot in (each for each in results if isinstance(each, Figure)):
        paths.append(stem.with_suffix(".png"))
        plot.savefig(paths[-1], dpi=100)
    return paths


def decimal(value: float, places: int = 3, sign: str = "") -> str:
    """Without a leading zero, as the papers print them."""
    return re.sub(r"\b0\.", ".", f"{value:{sign}z.{places}f}")


def beside(published: str | None, ours: Sequence[str]) -> Sequence[str]:
    """Puts each published figure, in italics, before ours. Spaces part the published ones."""
    if not published:
        return ours
    return [f"*{theirs}* / {each}" for theirs, each in zip(published.split(), ours, strict=True)]
