"""`hearout evaluate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.options import ModelOptions, needs_extra, option
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.models.measures.statistics import Figure

Labelled = Annotated[
    list[Path], typer.Argument(help="Labelled files, or folders of them.", metavar="DATA...")
]


def evaluate(
    data: Labelled,
    split: Annotated[
        list[str] | None,
        option("--split", "train, validation or test. By default, all but train where there are any."),
    ] = None,
    organisation: Annotated[
        str | None, option("--organisation", "Only meetings whose organisation holds this.")
    ] = None,
    plot: Annotated[
        Path | None, option("--plot", "Draw precision, recall and calibration to this file.")
    ] = None,
    json: Annotated[bool, option("--json", "Print one JSON document for each data set.")] = False,
    *,
    model: ModelOptions,
) -> None:
    """Measure a bundle through the engine, beside trivial baselines."""
    import msgspec

    from hearout.models.corpora import Corpora, load
    from hearout.stream.evaluation.report import report, sets

    corpora, predictor = load(data), model.predictor()
    if organisation:
        corpora = Corpora([each for each in corpora.meetings if organisation in each.organisation])
    present = {each.split for each in corpora.meetings} | {each.split for each in corpora.chats}
    splits = split or sorted(present - {"train"} or present)
    if not present.intersection(splits):
        raise InputError("No conversation in this data fits --split and --organisation.")
    for title, count, figures in report(corpora, predictor, splits):
        if json:
            print(
                msgspec.json.encode({"set": title, "conversations": count, "figures": figures}).decode(),
                flush=True,
            )
        else:
            show(f"{title} ({count})", figures)
    if plot:
        with needs_extra("train"):
            from hearout.stream.evaluation import plots
        plots.plot(sets(corpora.meetings, splits, "meetings"), predictor, plot)


def show(title: str, figures: "list[Figure]") -> None:
    from rich import box, print
    from rich.table import Table
    from rich.text import Text

    table = Table("measure", "value", "95% interval", "baseline", title=Text(title), box=box.SIMPLE)
    for each in figures:
        baseline = "" if each.baseline is None else f"{each.baseline:.4f}"
        table.add_row(each.name, f"{each.value:.4f}", f"{each.low:.4f} to {each.high:.4f}", baseline)
    print(table)
