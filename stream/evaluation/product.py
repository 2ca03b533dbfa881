"""A bundle as the papers' experiments compare with it: through the engine, at its own thresholds."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hearout.models.corpora.dialogues import Chat, Meeting
from hearout.models.measures.acts import Heard
from hearout.models.measures.estimates import Estimate
from hearout.models.predictor import Predictor
from hearout.stream.evaluation import chats, meetings
from hearout.stream.evaluation.calibration import calibrate


class Product:
    def __init__(self, folder: Path, known: Sequence[Meeting] = ()) -> None:
        """Its cards are calibrated afresh on the known meetings, if they hold enough."""
        self.predictor = Predictor(folder)
        self.predictor.manifest = replace(self.predictor.manifest, cards=calibrate(known, self.predictor))

    def rate(self, rated: Sequence[Chat]) -> list[Estimate]:
        return [each.estimate() for each in chats.play(rated, self.predictor)]

    def hear(self, held: Sequence[Meeting]) -> list[Heard]:
        played = meetings.play(held, self.predictor)
        return [Heard(each.acts(), each.anchors(each.cards("decision"))) for each in played]
