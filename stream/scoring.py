"""Lets the rules ask the model about one window at a time, while the model runs in batches."""

from collections.abc import Iterable, Sequence

from hearout.models.labels import ROLE_CODES, WINDOW
from hearout.models.predictor import Floats, Predictor
from hearout.models.text import pieces
from hearout.models.windows import Window, chat_window, row, speaker_code
from hearout.stream.conversation.context import Table
from hearout.stream.conversation.state import Piece
from hearout.stream.messages import Utterance


class Scorer:
    """Serves one batch. `expect` works out in bulk what the rules will probably ask.

    A wrong guess only costs time: whatever was not expected is computed when it is asked for.
    """

    def __init__(self, predictor: Predictor) -> None:
        self.manifest = predictor.manifest
        self._predictor = predictor
        self._encoded: dict[str, list[tuple[str, bytes]]] = {}
        self._meetings: dict[Window, Table] = {}
        self._chats: dict[Window, tuple[Table, Table]] = {}

    def expect(self, arrivals: Sequence[tuple[list[Piece], list[Utterance]]]) -> None:
        """Takes each conversation's window, and the utterances that will probably extend it."""
        self.encode([utterance.text for _, utterances in arrivals for utterance in utterances])
        meetings: list[Window] = []
        chats: list[Window] = []
        for window, utterances in arrivals:
            rows = [piece.row for piece in window]
            for utterance in utterances:
                code = ROLE_CODES[utterance.role] if utterance.role else speaker_code(utterance.speaker)
                for _, vector in self._encoded[utterance.text]:
                    rows.append(row(vector, code))
                    if not utterance.role:
                        meetings.append(tuple(rows[-WINDOW:]))
                if utterance.role:
                    chats.append(tuple(chat_window(rows)))
        self._score_meetings(meetings)
        self._score_chats(chats)

    def encode(self, texts: Sequence[str]) -> list[list[tuple[str, bytes]]]:
        if fresh := {text: pieces(text) for text in texts if text not in self._encoded}:
            vectors = iter(self._predictor.encode([piece for parts in fresh.values() for piece in parts]))
            self._encoded.update(
                {text: [(piece, next(vectors)) for piece in parts] for text, parts in fresh.items()}
            )
        return [self._encoded[text] for text in texts]

    def meetings(self, windows: Sequence[Window]) -> list[Table]:
        self._score_meetings(windows)
        return [self._meetings[window] for window in windows]

    def chat(self, window: Window) -> tuple[Table, Table]:
        self._score_chats([window])
        return self._chats[window]

    def _score_meetings(self, windows: Iterable[Window]) -> None:
        if fresh := [window for window in windows if window not in self._meetings]:
            self._meetings.update(zip(fresh, _rounded(self._predictor.score_meetings(fresh)), strict=True))

    def _score_chats(self, windows: Iterable[Window]) -> None:
        if fresh := [window for window in windows if window not in self._chats]:
            nuggets, quality = map(_rounded, self._predictor.score_chats(fresh))
            self._chats.update(zip(fresh, zip(nuggets, quality, strict=True), strict=True))


def _rounded(probabilities: Floats) -> list[Table]:
    tables: list[Table] = probabilities.astype(float).round(4).tolist()
    return tables
