"""A bundle is a folder: three ONNX graphs, a tokenizer, and a manifest that says what they are."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from hearout.models.errors import InputError

FORMAT = 1
DEFAULT = Path(__file__).parent / "default"
MANIFEST, TOKENIZER = "manifest.json", "tokenizer.json"
ENCODER, MEETING, CHAT = "encoder.onnx", "meeting.onnx", "chat.onnx"
HEADS = "heads.npz"
"""The heads' weights again, in the form from which the trainer can tune them."""


class Calibration(Struct, frozen=True):
    """How one kind of card is weighed: a logistic curve over its evidence, and where it is shown."""

    weights: list[float]
    bias: float = 0.0
    threshold: float = 0.5


class Reference(Struct, frozen=True):
    """A short meeting and its final scores, to prove that the graphs compute the same thing here."""

    texts: list[str]
    signals: list[list[float]]


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    version: str
    encoder: str
    labels: dict[str, list[str]]
    cards: dict[str, Calibration]
    words: str
    """The words that the most training conversations share, commonest first."""
    training: dict[str, Any]
    reference: Reference
    scores: dict[str, float] = {}


class _Header(Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    missing = [
        name for name in (MANIFEST, TOKENIZER, ENCODER, MEETING, CHAT) if not (folder / name).is_file()
    ]
    if missing:
        raise InputError(f"{folder} is not a bundle: it has no {missing[0]}. `hearout train` writes one.")
    data = (folder / MANIFEST).read_bytes()
    try:
        if (found := msgspec.json.decode(data, type=_Header).format) > FORMAT:
            raise InputError(
                f"{folder} has bundle format {found}, and this release reads {FORMAT}. Upgrade hearout."
            )
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"{folder / MANIFEST} is damaged: {error}") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")
