"""`hearout reproduce`"""

from pathlib import Path
from typing import Annotated

import typer

from hearout.cli.options import needs_extra, option
from hearout.cli.progress import stages
from hearout.models.errors import InputError
from hearout.models.papers import EXPERIMENTS


def reproduce(
    name: Annotated[str | None, typer.Argument(help="The experiment to run.", metavar="NAME")] = None,
    data: Annotated[
        list[Path] | None, typer.Option("--data", help="The papers' corpora, or a folder that holds them.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="Name the experiments.")] = False,
    out: Annotated[Path, typer.Option("--out", help="The folder for tables, plots and the cache.")] = Path(
        "papers"
    ),
    restarts: Annotated[int, option("--restarts", "Karan's BERT-LSTMs to train for each fold.", min=1)] = 16,
    epochs: Annotated[
        int | None,
        typer.Option("--epochs", help="Stop every network by this epoch, for a quick trial.", min=1),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option("--encoder", help="A sentence-transformers model in place of the paper's BERT."),
    ] = None,
    text8: Annotated[
        Path | None,
        option("--text8", "The text8 file, for word vectors.", exists=True, dir_okay=False),
    ] = None,
    model: Annotated[
        Path | None, option("--model", "A bundle to compare, in place of the shipped one.")
    ] = None,
    seed: Annotated[int, option("--seed", "Seeds the splits and the networks.")] = 0,
    threads: Annotated[int | None, option("--threads", "Processor threads. By default, all.", min=1)] = None,
) -> None:
    """Rerun an experiment from the papers that hearout rests on. Run it again to resume."""
    if list_:
        print("\n".join(f"{each:18}{experiment.summary}" for each, experiment in EXPERIMENTS.items()))
        return
    if name not in EXPERIMENTS:
        raise InputError(f"Name one of these experiments: {', '.join(EXPERIMENTS)}.")
    if not data:
        raise InputError(
            "Give --data, a folder that holds the paper's corpus. docs/papers.md says where from."
        )
    with needs_extra("papers"):
        import torch

        from hearout.models.papers.results import write
        from hearout.models.papers.study import Study

        experiment = EXPERIMENTS[name].load()
    from importlib.metadata import version

    from hearout.models import bundle
    from hearout.models.corpora import load
    from hearout.stream.evaluation.product import Product

    torch.set_num_threads(threads or torch.get_num_threads())
    torch.set_flush_denormal(True)  # late in training, tiny gradients would halve the speed
    corpora, folder = load(data), model or bundle.DEFAULT
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Could not make the folder {out}: {error.strerror}. Choose another --out."
        ) from error
    cache = out / "cache" / version("hearout")  # another release may train differently
    with stages() as progress:
        study = Study(corpora, folder, Product, cache, progress, seed, restarts, epochs, encoder, text8)
        results = list(experiment(study))
    written = write(results, out / name, str(study))
    print(written[0].read_text(encoding="utf-8"))
    print("Wrote", " and ".join(map(str, written)))
