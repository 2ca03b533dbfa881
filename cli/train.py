"""`hearout train`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from hearout.cli.evaluate import Labelled, show
from hearout.cli.options import needs_train_extra, option
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.models.corpora import Corpora


def train(
    data: Labelled,
    out: Annotated[Path, option("--out", "The folder to write the bundle to.")] = Path("bundle"),
    encoder: Annotated[
        str | None, option("--encoder", "A sentence-transformers model to start from.")
    ] = None,
    base: Annotated[
        Path | None,
        option("--base", "A bundle to tune. With only your own data, the shipped one is the default."),
    ] = None,
    epochs: Annotated[int | None, option("--epochs", "Passes of fine-tuning.", min=1)] = None,
    depth: Annotated[
        int | None, option("--depth", "Layers to distil the encoder to. 0 keeps it whole.", min=0)
    ] = None,
    width: Annotated[
        float | None,
        option("--width", "The share of feed-forward neurons that distilling keeps.", min=0.1, max=1),
    ] = None,
    rate: Annotated[float | None, option("--rate", "The encoder's learning rate.", min=0)] = None,
    hold_out: Annotated[
        list[str] | None, option("--hold-out", "Leave out meetings whose organisation holds this.")
    ] = None,
    seed: Annotated[int, option("--seed", "Seeds every random choice.")] = 0,
    threads: Annotated[int | None, option("--threads", "Processor threads. By default, all.", min=1)] = None,
) -> None:
    """Train a bundle from labelled meetings and chats. Run it again to resume."""
    import shutil

    from hearout.models import bundle
    from hearout.models.corpora import load

    if encoder and base:
        raise InputError("Give --encoder to train a new bundle, or --base to tune one, but not both.")
    if out.exists() and not (out / bundle.MANIFEST).exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not a bundle. Choose another --out.")
    corpora = load(data)
    corpora.meetings = [
        each for each in corpora.meetings if not any(n in each.organisation for n in hold_out or [])
    ]
    with needs_train_extra():
        import torch

        from hearout.models.training import recipe
    torch.set_num_threads(threads or torch.get_num_threads())
    given = {"encoder": encoder, "epochs": epochs, "depth": depth, "width": width, "rate": rate, "seed": seed}
    chosen = recipe.Recipe(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    own = all(each.corpus == "own" for kind in (corpora.meetings, corpora.chats) for each in kind)
    work = out.resolve().with_name(f"{out.resolve().name}.checkpoints")
    tuning = base or (own and not encoder)
    if tuning and (
        unused := [name for name in ("epochs", "rate", "depth", "width") if given[name] is not None]
    ):
        raise InputError(
            f"--{unused[0]} sets how an encoder is trained, and tuning keeps the bundle's. Add --encoder."
        )
    with _progress() as progress:
        if tuning:
            folder = recipe.tune(corpora, base or bundle.DEFAULT, chosen, work, progress)
        else:
            folder = recipe.train(corpora, chosen, work, progress)
    _validate(corpora, folder, bool(tuning))
    shutil.copytree(folder, out, dirs_exist_ok=True)
    print(f"Wrote {out}. Use it with --model {out}. The checkpoints in {work} can be deleted.")


def _validate(corpora: "Corpora", folder: Path, tuned: bool) -> None:
    """Calibrates the cards on the validation data, and records the bundle's scores on it."""
    from msgspec.structs import replace

    from hearout.models.bundle import write_manifest
    from hearout.models.predictor import Predictor
    from hearout.stream.evaluation.calibration import calibrate
    from hearout.stream.evaluation.report import report

    predictor = Predictor(folder)
    scores: dict[str, float] = {}
    validation = [each for each in corpora.meetings if each.split == "validation"]
    # Tuning moves the scores, and leaves the encoder fresh to its meetings, so they can stand in.
    known = validation or (corpora.meetings if tuned else [])
    cards = calibrate([each for each in known if each.split != "test"], predictor)
    predictor.manifest = replace(predictor.manifest, cards=cards)
    for title, count, figures in report(corpora, predictor, ["validation"]):
        show(f"{title} ({count})", figures)
        scores |= {f"{title}: {each.name}": round(each.value, 4) for each in figures}
    write_manifest(folder, replace(predictor.manifest, scores=scores))


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """Bars on a terminal, and a line for each twentieth of a stage anywhere else."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, disable=not console.is_terminal) as bars:
        tasks = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done)
            if not console.is_terminal and 20 * done // total > 20 * (done - 1) // total:
                console.print(f"{stage}: step {done} of {total}")

        yield report
