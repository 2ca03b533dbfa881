"""The stages that make a bundle, in order."""

import hashlib
import random
import shutil
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from torch import nn

from hearout.models import bundle
from hearout.models.bundle import Calibration, Manifest, Reference
from hearout.models.corpora import Corpora, nxt
from hearout.models.errors import InputError
from hearout.models.labels import ALL_NUGGETS, QUALITIES, SIGNALS
from hearout.models.perturbation import Perturber
from hearout.models.predictor import Predictor
from hearout.models.text import normalise
from hearout.models.training import heads
from hearout.models.training.distillation import distil, shrunk
from hearout.models.training.examples import Example, from_chat, from_meeting
from hearout.models.training.export import export_encoder, export_head
from hearout.models.training.finetuning import excerpts, finetune
from hearout.models.training.loop import Progress, Run
from hearout.models.training.network import ChatHead, MeetingHead, Network
from hearout.models.training.pretraining import pretrain

_SAMPLE = 1000
_REFERENCE = [
    "Should we move the launch?",
    "Let's move it to Monday.",
    "Agreed.",
    "I'll tell the client today.",
]
_UNCALIBRATED = {
    "decision": Calibration([0.4, 0.2, 0.0, 0.4]),
    "action_item": Calibration([0.6, 0.4]),
    "question": Calibration([1.0]),
}


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 5
    rate: float = 1.5e-4
    depth: int = 3
    """The layers of the smaller encoder that is served. With 0, the fine-tuned one is served as it is."""
    width: float = 0.5
    distil_epochs: int = 3
    seed: int = 0


def train(corpora: Corpora, recipe: Recipe, work: Path, progress: Progress) -> Path:
    """Trains from a pretrained encoder. Returns the bundle's folder, which is under `work`."""
    remarks = corpora.remarks()
    examples = _examples(corpora) + [from_meeting(each) for each in nxt.meetings(remarks)]
    run, folder = _begin(corpora, recipe, work, progress)
    chance = random.Random(recipe.seed)
    sample = [normalise(chance.choice(example.texts)) for example in chance.choices(examples, k=_SAMPLE)]
    try:
        network = Network(recipe.encoder).to("cuda" if torch.cuda.is_available() else "cpu").eval()
    except OSError as error:
        raise InputError(f"Could not load the encoder {recipe.encoder}: {error}") from error
    if remarks:
        pretrain(run, network.encoder, remarks, recipe.rate / 1.5)
    perturber = Perturber(example.texts for example in examples if example.corpus != "stc3")
    finetune(run, "fine-tuning", network, examples, perturber, recipe.epochs, recipe.rate)
    if recipe.depth:
        teacher, network.encoder = (
            network.encoder,
            shrunk(network.encoder, sample, recipe.depth, recipe.width),
        )
        distil(run, teacher, network.encoder, examples, perturber, recipe.distil_epochs)
    finetune(run, "polishing", network, examples + excerpts(examples, chance), perturber, 1, recipe.rate / 2)
    cosine = export_encoder(network.encoder, sample, folder)
    both = nn.ModuleDict({"meeting": network.meeting, "chat": network.chat}).cpu()
    if all(example.quality is None for example in examples):
        network.chat.abstain()
    if all(example.quality is not None for example in examples):
        network.meeting.abstain()
    _export_heads(both, folder)
    manifest = Manifest(
        version="",
        encoder=recipe.encoder,
        labels={"meeting": list(SIGNALS), "nuggets": list(ALL_NUGGETS), "quality": list(QUALITIES)},
        cards=_UNCALIBRATED,
        words=" ".join(perturber.general),
        training={**asdict(recipe), "int8_cosine": round(cosine, 4), **_counts(examples)},
        reference=Reference([], []),
    )
    bundle.write_manifest(folder, manifest)
    # Not the meeting head: the encoder knows these meetings by now, so it would learn too much trust.
    _train_heads(run, both, [example for example in examples if example.quality is not None], folder)
    return folder


def tune(corpora: Corpora, base: Path, recipe: Recipe, work: Path, progress: Progress) -> Path:
    """Goes on training a bundle's heads, and keeps its encoder. This suits a few dozen conversations."""
    examples, manifest = _examples(corpora), bundle.read_manifest(base)
    run, folder = _begin(corpora, replace(recipe, encoder=manifest.version), work, progress)
    shutil.copytree(base, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    both = nn.ModuleDict({"meeting": MeetingHead(), "chat": ChatHead()})
    both.load_state_dict(
        {name: torch.from_numpy(array) for name, array in np.load(base / bundle.HEADS).items()}
    )
    tuned = msgspec.structs.replace(
        manifest, training={"tuned_from": manifest.version, **_counts(examples)}, scores={}
    )
    bundle.write_manifest(folder, tuned)
    _train_heads(run, both, examples, folder)
    return folder


def _examples(corpora: Corpora) -> list[Example]:
    examples = [from_meeting(each) for each in corpora.meetings if each.split == "train"]
    examples += [from_chat(chat) for chat in corpora.chats if chat.split == "train"]
    if not examples:
        raise InputError("Nothing is left to train on: all of this data is for validation or testing.")
    return examples


def _counts(examples: list[Example]) -> Counter[str]:
    return Counter(f"{each.corpus} {'meetings' if each.quality is None else 'chats'}" for each in examples)


def _begin(corpora: Corpora, recipe: Recipe, work: Path, progress: Progress) -> tuple[Run, Path]:
    """Checkpoints are filed under a digest of the recipe and data, so that no other run resumes from them."""
    trained = [[each for each in kind if each.split == "train"] for kind in (corpora.meetings, corpora.chats)]
    inputs = msgspec.json.encode([recipe, trained, [path.name for path in corpora.archives]])
    run = Run(work / hashlib.sha256(inputs).hexdigest()[:12], recipe.seed, progress)
    (folder := run.checkpoints / "bundle").mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    return run, folder


def _train_heads(run: Run, both: Any, examples: list[Example], folder: Path) -> None:
    predictor = Predictor(folder, torch.get_num_threads())
    perturber = Perturber((example.texts for example in examples), predictor.manifest.words.split())
    meetings = [example for example in examples if example.quality is None]
    chats = [example for example in examples if example.quality is not None]
    if meetings:
        tape = heads.meeting_tape(meetings, perturber, predictor.encode, run.seed)
        heads.train_meeting_head(run, both.meeting, tape)
    if chats:
        tape = heads.chat_tape(chats, perturber, predictor.encode, run.seed)
        heads.train_chat_head(run, both.chat, tape)
    _export_heads(both, folder)
    graphs = b"".join((folder / name).read_bytes() for name in (bundle.ENCODER, bundle.MEETING, bundle.CHAT))
    manifest = msgspec.structs.replace(
        predictor.manifest,
        version=hashlib.sha256(graphs).hexdigest()[:12],
        reference=Reference(
            _REFERENCE, Predictor(folder).reference(_REFERENCE).astype(float).round(4).tolist()
        ),
    )
    bundle.write_manifest(folder, manifest)


def _export_heads(both: Any, folder: Path) -> None:
    export_head(both.meeting, folder / bundle.MEETING)
    export_head(both.chat, folder / bundle.CHAT)
    np.savez(folder / bundle.HEADS, **{name: tensor.numpy() for name, tensor in both.state_dict().items()})
