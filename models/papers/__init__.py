"""The systems of the two papers that hearout rests on. Nothing that serves imports them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hearout.models.papers.results import Result
    from hearout.models.papers.study import Study


@dataclass(frozen=True)
class Experiment:
    function: str
    """Named and not imported, so that listing the experiments needs no torch."""
    summary: str

    def load(self) -> "Callable[[Study], Iterator[Result]]":
        run: Callable[[Study], Iterator[Result]] = resolve_name(f"{__name__}.{self.function}")
        return run


EXPERIMENTS = {
    "topic-words": Experiment("karan.words:topic_words", "Karan: acts counted, and their top 50 words"),
    "decisions": Experiment("karan.decisions:decisions", "Karan: TF-IDF and BERT-LSTM, masked and not"),
    "explanations": Experiment("karan.explanations:explanations", "Karan: LIME, before and after masking"),
    "quality": Experiment("cherng.distances:quality", "Cherng: MeHGCNN, MeGCBERT and the baselines"),
    "quality-ablation": Experiment("cherng.distances:quality_ablation", "Cherng: gating, memory and nuggets"),
    "nuggets": Experiment("cherng.distances:nuggets", "Cherng: HCNN-LSTM, BERT-LSTM and the baselines"),
    "nugget-ablation": Experiment(
        "cherng.distances:nugget_ablation", "Cherng: multi-stack, gating and memory"
    ),
    "learning-curve": Experiment("cherng.distances:learning_curve", "Cherng: BERT-LSTM with less data"),
    "sequence-labels": Experiment("cherng.confusion:sequence_labels", "Cherng: CRFs, and what they confuse"),
    "annotators": Experiment("cherng.confusion:annotators", "Cherng: the nuggets that annotators confuse"),
}
