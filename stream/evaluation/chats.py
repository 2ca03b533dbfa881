"""The measures of helpdesk chats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from hearout.models.corpora.dialogues import Chat
from hearout.models.labels import QUALITIES, RATINGS
from hearout.models.measures import cards, estimates
from hearout.models.measures.distributions import nmd
from hearout.models.measures.estimates import Estimate
from hearout.models.measures.statistics import Figure, figure, spearman
from hearout.models.predictor import Predictor
from hearout.stream import offline
from hearout.stream.conversation.settings import Settings
from hearout.stream.document import Document
from hearout.stream.messages import Utterance

_FORECAST_TURNS = 6


@dataclass(frozen=True)
class Played:
    chat: Chat
    document: Document

    def quality(self, name: str, turn: int = -1) -> list[float]:
        return self.document.turns[turn].quality[name]

    def expected(self, name: str, turn: int = -1) -> float:
        return float(np.dot(self.quality(name, turn), RATINGS))

    def estimate(self) -> Estimate:
        """The engine takes labelled turns that one side sends in a row as one, so they share its nuggets."""
        runs = [len(list(run)) for _, run in groupby(turn.sender for turn in self.chat.turns)]
        nuggets = [
            list(found.values())
            for found, run in zip(self.document.nuggets, runs, strict=True)
            for _ in range(run)
        ]
        return Estimate(nuggets, {name: self.quality(name) for name in QUALITIES})


def play(chats: Sequence[Chat], predictor: Predictor, settings: Settings | None = None) -> list[Played]:
    said = [
        [
            Utterance(conversation=chat.id, role=turn.sender, text=text.strip() or "…")
            for turn in chat.turns
            for text in turn.utterances or [""]
        ]
        for chat in chats
    ]
    return list(map(Played, chats, offline.analyze(said, predictor, settings)))


def figures(chats: Sequence[Chat], predictor: Predictor) -> Iterator[Figure]:
    played = play(chats, predictor)
    if rated := [each for each in played if each.chat.quality]:
        yield from rating_figures(rated)
        yield from _forecast_figures(rated)
    if clear := [each for each in played if each.chat.outcome in ("good", "bad")]:
        yield from outcome_figures(clear)
    if judged := [each for each in played if each.chat.success]:
        pairs = [(each.expected("A"), each.chat.success or 0) for each in judged]
        shortness = [(-float(len(each.chat.turns)), each.chat.success or 0) for each in judged]
        yield figure("Spearman of A with task success", spearman, pairs, shortness)


def rating_figures(played: Sequence[Played]) -> Iterator[Figure]:
    """The baseline is the uniform distribution."""
    ours = estimates.errors((each.chat, each.estimate()) for each in played)
    uniform = estimates.errors((each.chat, estimates.uniform(each.chat)) for each in played)
    for name in ours:
        yield figure(name, np.mean, ours[name], uniform[name])


def _forecast_figures(played: Sequence[Played]) -> Iterator[Figure]:
    """The baseline is the prior: the mean rating of these very chats."""
    prior = np.mean([each.chat.quality for each in played], 0)

    def error(forecast: Sequence[Sequence[float]], chat: Chat) -> float:
        return float(np.mean(list(map(nmd, forecast, chat.quality))))

    for turn in range(_FORECAST_TURNS):
        if going := [each for each in played if len(each.document.turns) > turn]:
            ours = [error([each.quality(name, turn) for name in QUALITIES], each.chat) for each in going]
            yield figure(
                f"forecast NMD after turn {turn + 1}",
                np.mean,
                ours,
                [error(prior, each.chat) for each in going],
            )


def outcome_figures(played: Sequence[Played]) -> Iterator[Figure]:
    """The baseline takes every chat for one that ends badly."""
    bad = [each.chat.outcome == "bad" for each in played]
    signs = [(each.expected("S") < 0) == failed for each, failed in zip(played, bad, strict=True)]
    yield figure("satisfaction has the right sign", np.mean, signs, bad)
    yield figure(
        "looks failed after one turn (S under -1)", np.mean, [each.expected("S", 0) < -1 for each in played]
    )
    alerted = [bool(each.document.alerts) for each in played]
    counted = [
        (hit and failed, hit and not failed, failed and not hit)
        for hit, failed in zip(alerted, bad, strict=True)
    ]
    always = [(failed, not failed, False) for failed in bad]
    yield figure("alert precision", cards.precision, counted, always)
    yield figure("alert recall", cards.recall, counted, always)
    warnings = [
        len(each.document.turns) - 1 - min(alert.turn for alert in each.document.alerts.values())
        for each, failed in zip(played, bad, strict=True)
        if failed and each.document.alerts
    ]
    if warnings:
        yield figure("turns of warning, mean", np.mean, warnings)
