"""Every measure that some labelled data allows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from hearout.models.corpora import Corpora
from hearout.models.corpora.dialogues import Chat, Meeting
from hearout.models.measures.statistics import Figure
from hearout.models.predictor import Predictor
from hearout.stream.evaluation import chats, meetings

Labelled = TypeVar("Labelled", Meeting, Chat)


def sets(labelled: Sequence[Labelled], splits: Sequence[str], noun: str) -> dict[str, list[Labelled]]:
    """The conversations of each corpus and split, under a title."""
    grouped = defaultdict(list)
    for each in labelled:
        if each.split in splits:
            grouped[f"{each.corpus} {noun}, {each.split}"].append(each)
    return grouped


def report(
    corpora: Corpora, predictor: Predictor, splits: Sequence[str]
) -> Iterator[tuple[str, int, list[Figure]]]:
    """A title, a count of conversations and the figures, for each corpus and split."""
    for title, held in sets(corpora.meetings, splits, "meetings").items():
        yield title, len(held), list(meetings.figures(held, predictor))
    for title, chatted in sets(corpora.chats, splits, "chats").items():
        yield title, len(chatted), list(chats.figures(chatted, predictor))
