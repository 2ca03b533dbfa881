"""Sentence vectors from a frozen, pretrained encoder."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor

from hearout.models.errors import InputError
from hearout.models.papers.study import Study
from hearout.models.training.loop import Run, mixed_precision

MASK = "[MASK]"
"""Stands for the encoder's own mask token."""
_CHUNK = 512


class Embedder:
    """The mean of the last layer's token vectors. The encoder is loaded only if the cache lacks them."""

    def __init__(self, study: Study, name: str) -> None:
        self.study = study
        self.name = study.encoder or name

    def vectors(self, texts: Iterable[str]) -> dict[str, Tensor]:
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        found: dict[str, Tensor] = {}
        for at in range(0, len(ordered), _CHUNK):
            chunk = ordered[at : at + _CHUNK]
            rows = self.study.cached("embeddings", [self.name, chunk], partial(self._encode, chunk))
            found.update(zip(chunk, rows, strict=True))
            self.study.progress(f"Embedding with {self.name}", len(found), len(ordered))
        return found

    def _encode(self, texts: list[str], _: Run) -> Tensor:
        spelt = [text.replace(MASK, self._model.tokenizer.mask_token) for text in texts]
        with mixed_precision(self._model.device):
            vectors: Tensor = self._model.encode(spelt, batch_size=16, convert_to_tensor=True)
        return vectors.to("cpu", torch.float32)

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer  # slow to import

        try:
            return SentenceTransformer(self.name)
        except OSError as error:
            raise InputError(f"Could not load the encoder {self.name}: {error}") from error
