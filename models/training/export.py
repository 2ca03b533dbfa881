"""Writes the network as ONNX graphs, and checks that they compute what torch does."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from hearout.models import bundle
from hearout.models.errors import HearoutError
from hearout.models.labels import WINDOW
from hearout.models.training.network import VECTOR, ChatHead, Encoder, MeetingHead
from hearout.models.training.quantisation import quantise

_LEAST_COSINE = 0.97
_HEAD_TOLERANCE = 1e-4


class _Probabilities(nn.Module):
    """A head as it is served: stored rows in, probabilities out."""

    def __init__(self, head: MeetingHead | ChatHead) -> None:
        super().__init__()
        self.head = head

    def forward(self, vector: Tensor, speaker: Tensor) -> tuple[Tensor, ...]:
        logits = self.head(torch.cat([vector.float(), speaker[..., None].float()], -1))
        return (
            tuple(each.softmax(-1) for each in logits) if isinstance(logits, tuple) else (logits.sigmoid(),)
        )


@torch.no_grad()
def export_encoder(encoder: Encoder, texts: list[str], folder: Path) -> float:
    """Calibrates on half of the texts. Returns the mean cosine between int8 and torch on the other half."""
    encoder = encoder.cpu().eval()
    samples = [np.array([encoder.tokenizer.encode(text).ids]) for text in texts]
    graph = _graph(encoder, {"tokens": torch.ones(2, 7, dtype=torch.long)}, {0: "batch", 1: "length"})
    graph.graph.output[0].type.tensor_type.shape.dim[1].dim_value = VECTOR
    onnx.save(quantise(graph, samples[::2]), folder / bundle.ENCODER)
    (folder / bundle.TOKENIZER).write_text(encoder.tokenizer.to_str(), encoding="utf-8")
    session = onnxruntime.InferenceSession(folder / bundle.ENCODER)
    served = np.concatenate([session.run(None, {"tokens": tokens})[0] for tokens in samples[1::2]])
    cosine = float(torch.cosine_similarity(torch.from_numpy(served), encoder.encode(texts[1::2])).mean())
    if cosine < _LEAST_COSINE:
        raise HearoutError(
            f"This encoder does not survive int8 (cosine {cosine:.3f} with torch). Try another."
        )
    return cosine


@torch.no_grad()
def export_head(head: MeetingHead | ChatHead, path: Path) -> None:
    served = _Probabilities(head).cpu().eval()

    def inputs(batch: int) -> dict[str, Tensor]:
        speakers = torch.randint(6, (batch, WINDOW), dtype=torch.int32)
        return {"vector": torch.randn(batch, WINDOW, VECTOR).half(), "speaker": speakers}

    onnx.save(_graph(served, inputs(1), {0: "batch"}), path)
    probe = inputs(5)
    found = onnxruntime.InferenceSession(path).run(None, {name: each.numpy() for name, each in probe.items()})
    for theirs, ours in zip(found, served(**probe), strict=True):
        if (error := np.abs(theirs - ours.numpy()).max()) > _HEAD_TOLERANCE:
            raise HearoutError(f"{path.name} differs from torch by {error:.2g}.")


def _graph(module: nn.Module, inputs: dict[str, Tensor], axes: dict[int, str]) -> onnx.ModelProto:
    """Uses torch's tracing exporter, which keeps an LSTM as one operator and records no source paths."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=dict.fromkeys(inputs, axes),
            opset_version=20,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
