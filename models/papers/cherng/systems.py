"""The networks in the slides, as configuration."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Stack:
    """Convolutions, with a count of filters for each layer. Each kernel size has its own filters."""

    filters: tuple[int, ...]
    kernels: tuple[int, ...] = (2,)
    gated: bool = True


@dataclass(frozen=True)
class System:
    """Its layers, in the order in which they run."""

    embedding: Literal["skip-gram", "bert"]
    utterance: Stack | None = None
    """Without one, a turn's vectors are summed."""
    speaker: bool = True
    nuggets_from: "System | None" = None
    """It learns with the raters' nuggets as features, and is validated and tested with this system's."""
    context: Stack | None = None
    lstm: tuple[int, ...] = ()
    memory: bool = False
    crf: bool = False
    share: float = 1.0
    """Of the training dialogues."""


BL_LSTM = System("skip-gram", lstm=(150, 150, 150))
BL_BERT = System("bert", speaker=False)

HCNN_LSTM = System("skip-gram", Stack((256, 512, 1024), (2, 3), gated=False), lstm=(1024, 1024))
BERT_LSTM = System("bert", lstm=(1024, 1024))

MEHGCNN = System("skip-gram", Stack((512, 1024)), nuggets_from=HCNN_LSTM, context=Stack((1024,)), memory=True)
MEGCBERT = replace(MEHGCNN, embedding="bert", utterance=None, nuggets_from=BERT_LSTM)

QUALITY = {"BL-lstm": BL_LSTM, "BL-BERT": BL_BERT, "MeHGCNN": MEHGCNN, "MeGCBERT": MEGCBERT}
QUALITY_ABLATION = {
    "MeGCBERT": MEGCBERT,
    "Without gating": replace(MEGCBERT, context=Stack((1024,), gated=False)),
    "Without memory": replace(MEGCBERT, memory=False),
    "Without nugget features": replace(MEGCBERT, nuggets_from=None),
}
NUGGETS = {"BL-lstm": BL_LSTM, "BL-BERT": BL_BERT, "HCNN-LSTM": HCNN_LSTM, "BERT-LSTM": BERT_LSTM}
NUGGET_ABLATION = {
    "BERT-LSTM": BERT_LSTM,
    "Without the second LSTM": replace(BERT_LSTM, lstm=(1024,)),
    "With gating": replace(BERT_LSTM, context=Stack((1024,))),
    "With memory": replace(BERT_LSTM, memory=True),
}
LEARNING_CURVE = {
    f"BERT-LSTM, {share:.0%}": replace(BERT_LSTM, share=share) for share in (0.2, 0.4, 0.6, 0.8, 1.0)
}
LABELLERS = {"HCNN-skipGram": replace(HCNN_LSTM, crf=True), "HCNN-BERT": replace(BERT_LSTM, crf=True)}
