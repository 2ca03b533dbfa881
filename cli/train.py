"""`hearout train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from hearout.cli.evaluate import Labelled, show
from hearout.cli.options import needs_extra, option
from hearout.cli.progress import stages
from hearout.cli.topics import TopicOptions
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
    *,
    topics: TopicOptions,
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
    if topics.bias_report:
        topics.report(corpora)
        return
    with needs_extra("train"):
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
    hidden = topics.masked(corpora)
    with stages() as progress:
        if tuning:
            folder = recipe.tune(hidden, base or bundle.DEFAULT, chosen, work, progress)
        else:
            folder = recipe.train(hidden, chosen, work, progress)
    _validate(corpora, folder, bool(tuning), topics)
    shutil.copytree(folder, out, dirs_exist_ok=True)
    print(f"Wrote {out}. Use it with --model {out}. The checkpoints in {work} can be deleted.")


def _validate(corpora: "Corpora", folder: Path, tuned: bool, topics: TopicOptions) -> None:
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
    training = predictor.manifest.training | (
        {"mask_topics": topics.mask_topics} if topics.mask_topics else {}
    )
    write_manifest(folder, replace(predictor.manifest, training=training, scores=scores))
