"""The measures of meetings."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures import cards
from hearout.models.measures.acts import labelled
from hearout.models.measures.cards import Target
from hearout.models.measures.statistics import Figure, average_precision, figure
from hearout.models.perturbation import Perturber
from hearout.models.predictor import Predictor
from hearout.models.text import bare
from hearout.stream import events, offline
from hearout.stream.conversation.settings import Settings
from hearout.stream.document import Document
from hearout.stream.events import Card, CardKind, Event
from hearout.stream.messages import Utterance

TARGETS: dict[CardKind, Callable[[Meeting], list[Target] | None]] = {
    "decision": cards.decision_targets,
    "action_item": cards.action_targets,
    "question": cards.question_targets,
}
_NAMES: dict[CardKind, str] = {"decision": "card", "action_item": "action item", "question": "open question"}
_BASELINE_SECONDS = 90


@dataclass(frozen=True)
class Played:
    """A meeting after the engine has heard it. An utterance's id is its index."""

    meeting: Meeting
    history: list[Event]
    document: Document

    def cards(self, kind: CardKind, statuses: Sequence[str] = ("decided", "open")) -> list[Card]:
        """The most confident first."""
        found = [
            card for card in self.document.cards.values() if card.kind == kind and card.status in statuses
        ]
        return sorted(found, key=lambda card: -card.confidence)

    def anchors(self, found: list[Card]) -> list[float]:
        times = cards.starts(self.meeting)
        return [times[int(card.anchor if card.kind == "decision" else card.utterances[0])] for card in found]

    def acts(self) -> NDArray[np.float64]:
        """Each utterance's probabilities. A meeting that is not understood has none, which counts as 0."""
        found = self.document.acts
        return np.array([found.get(str(at), [0.0] * len(ACTS)) for at in range(len(self.meeting.utterances))])

    def counts(self, kind: CardKind) -> tuple[int, int, int]:
        return cards.counts(self.anchors(self.cards(kind)), TARGETS[kind](self.meeting) or [])


def play(meetings: Sequence[Meeting], predictor: Predictor, settings: Settings | None = None) -> list[Played]:
    said = [
        [
            Utterance(
                conversation=meeting.id, id=str(at), speaker=line.speaker, text=line.text.strip() or "…"
            )
            for at, line in enumerate(meeting.utterances)
        ]
        for meeting in meetings
    ]
    histories = offline.histories(said, predictor, settings)
    return [
        Played(meeting, history, Document(history))
        for meeting, history in zip(meetings, histories, strict=True)
    ]


def rewritten(meeting: Meeting, rewrite: Callable[[list[str]], list[str]]) -> Meeting:
    texts = rewrite([line.text for line in meeting.utterances])
    timed = zip(meeting.utterances, texts, cards.starts(meeting), strict=True)
    return replace(meeting, utterances=[replace(line, text=text, start=start) for line, text, start in timed])


def figures(meetings: Sequence[Meeting], predictor: Predictor) -> Iterator[Figure]:
    played = play(meetings, predictor)
    yield from card_figures(played)
    yield from act_figures(played)
    if delays := list(filter(None, map(_delays, played))):
        yield figure(
            "utterances from agreement to card, median", lambda all_: np.median(np.concatenate(all_)), delays
        )
    plain = play(
        [rewritten(meeting, lambda texts: [bare(text) for text in texts]) for meeting in meetings], predictor
    )
    yield figure("card F1 without case or punctuation", cards.f1, [each.counts("decision") for each in plain])
    perturber = Perturber(
        ([line.text for line in each.utterances] for each in meetings), predictor.manifest.words.split()
    )
    swap = partial(perturber.on_another_topic, chance=random.Random(0))
    swapped = play([rewritten(meeting, swap) for meeting in meetings], predictor)
    yield figure("card F1 with topic words swapped", cards.f1, [each.counts("decision") for each in swapped])
    stayed = [
        cards.counts(
            after.anchors(after.cards("decision")),
            [Target([at]) for at in before.anchors(before.cards("decision"))],
        )
        for before, after in zip(played, swapped, strict=True)
    ]
    yield figure("cards that stay with topic words swapped", cards.recall, stayed)
    for field in ("owner", "due"):
        if right := list(filter(None, (_details(each, field) for each in played))):
            yield figure(
                f"action items found whose {field} is right", lambda all_: np.concatenate(all_).mean(), right
            )


def card_figures(played: Sequence[Played]) -> Iterator[Figure]:
    """The baseline shows a card every minute and a half."""
    for kind, name in _NAMES.items():
        if marked := [
            (each, targets) for each in played if (targets := TARGETS[kind](each.meeting)) is not None
        ]:
            counted = [each.counts(kind) for each, _ in marked]
            clockwork = [cards.counts(_regularly(each.meeting), targets) for each, targets in marked]
            yield figure(f"{name} F1", cards.f1, counted, clockwork)
            yield figure(f"{name} precision", cards.precision, counted, clockwork)
            yield figure(f"{name} recall", cards.recall, counted, clockwork)


def act_figures(played: Sequence[Played]) -> Iterator[Figure]:
    """The baseline is chance."""
    both = [np.stack([labelled(each.meeting), each.acts()], -1) for each in played]
    for column, act in enumerate(ACTS):
        scored = [rows[:, column] for rows in both]
        chance = [rows * (1, 0) for rows in scored]
        yield figure(f"{act} AP", lambda all_: average_precision(*np.concatenate(all_).T), scored, chance)


def _regularly(meeting: Meeting) -> list[float]:
    times = cards.starts(meeting)
    first = times[0] + min(_BASELINE_SECONDS, times[-1] - times[0]) / 2
    return [float(at) for at in np.arange(first, times[-1] + 1e-9, _BASELINE_SECONDS)]


def _delays(played: Played) -> list[int]:
    """For each right card, the utterances between the first agreement and its showing as decided."""
    shown: dict[str, int] = {}
    heard = -1
    for event in played.history:
        heard += isinstance(event, events.Said)
        if isinstance(event, events.Carded) and event.card.status == "decided":
            shown.setdefault(event.card.id, heard)
    found = played.cards("decision")
    matched = cards.match(played.anchors(found), cards.decision_targets(played.meeting))
    pairs = [(found[card], played.meeting.decisions[at]) for card, at in matched.items()]
    return [shown[card.id] - min(decision.agreement) for card, decision in pairs if decision.agreement]


def _details(played: Played, field: str) -> list[bool]:
    """For each right action item whose label gives the field, whether one's words hold the other's."""
    found, items = played.cards("action_item"), played.meeting.action_items or []
    matched = cards.match(played.anchors(found), cards.action_targets(played.meeting) or [])
    pairs = [(getattr(found[card], field), getattr(items[at], field)) for card, at in matched.items()]
    return [
        bool(ours) and (bare(ours) in bare(gold) or bare(gold) in bare(ours)) for ours, gold in pairs if gold
    ]
