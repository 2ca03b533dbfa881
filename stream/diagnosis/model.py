"""Whether the bundle computes here what it computed for its trainer."""

from collections.abc import Iterator

from hearout.models.predictor import Predictor
from hearout.stream.diagnosis import Finding

_SOUND = 0.05


def check(predictor: Predictor) -> Iterator[Finding]:
    version, drift = predictor.manifest.version, predictor.drift()
    if drift < _SOUND:
        yield Finding("ok", f"Model {version} gives its reference scores, to within {drift:.3f}.")
    else:
        yield Finding(
            "problem",
            f"Model {version} is {drift:.2f} away from its reference scores. Install its files again. "
            "If that doesn't help, try another --device or another release of onnxruntime.",
        )
