"""The options of `hearout train` that measure and lessen topic bias."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hearout.cli.options import needs_extra, option
from hearout.models.errors import InputError

if TYPE_CHECKING:
    from hearout.models.corpora import Corpora
    from hearout.models.corpora.dialogues import Meeting


class Masking(StrEnum):
    REMOVE = "remove"
    REPLACE = "replace"


# The bundle reads lower-case text with no special tokens, and this blank survives every perturbation.
_MASKS = {Masking.REMOVE: "", Masking.REPLACE: "_"}
_topic = partial(option, rich_help_panel="Topic bias")


@dataclass(frozen=True)
class TopicOptions:
    bias_report: Annotated[
        bool,
        typer.Option(
            "--bias-report",
            help="Show how far the labels lean on topic words, and stop.",
            rich_help_panel="Topic bias",
        ),
    ] = False
    mask_topics: Annotated[
        Masking | None, _topic("--mask-topics", "Hide the topic words in the training meetings.")
    ] = None
    topic_words: Annotated[
        Path | None,
        _topic("--topic-words", "A file of them. By default, every uncommon word."),
    ] = None

    def __post_init__(self) -> None:
        if self.topic_words and not (self.bias_report or self.mask_topics):
            raise InputError("--topic-words does nothing alone. Add --mask-topics or --bias-report.")

    def masked(self, corpora: "Corpora") -> "Corpora":
        """Validation and test meetings stay as they were spoken, as live ones will be."""
        if not self.mask_topics:
            return corpora
        from hearout.models.training.topics import masked

        hide = partial(masked, topic_words=self._words(_training(corpora)), mask=_MASKS[self.mask_topics])
        return replace(corpora, meetings=[hide(m) if m.split == "train" else m for m in corpora.meetings])

    def report(self, corpora: "Corpora") -> None:
        with needs_extra("train"):
            from hearout.models.training.topics import top_words

        meetings = _training(corpora)
        topic_words = self._words(meetings)
        print(f"{len(topic_words):,} topic words, in {len(meetings):,} training meetings.")
        for (act, ranking), words in top_words(meetings).items():
            topical = [word for word in words if word in topic_words]
            print(f"\n{act.capitalize()}: {len(topical)} of its {len(words)} {ranking} words are topic words")
            print(f"  topic: {' '.join(topical)}")
            print(f"  other: {' '.join(word for word in words if word not in topic_words)}")

    def _words(self, meetings: "list[Meeting]") -> set[str]:
        from hearout.models import bundle
        from hearout.models.training.topics import guessed, words

        if not self.topic_words:
            return guessed(meetings, bundle.read_manifest(bundle.DEFAULT).words.split())
        try:
            data = self.topic_words.read_bytes()
            listed = set(words(data.decode(json.detect_encoding(data))))
        except (OSError, UnicodeDecodeError) as error:
            raise InputError(f"Could not read {self.topic_words} as UTF-8 text: {error}") from error
        if not listed:
            raise InputError(f"{self.topic_words} holds no words. Put one on each line.")
        return listed


def _training(corpora: "Corpora") -> "list[Meeting]":
    meetings = [each for each in corpora.meetings if each.split == "train"]
    if not any(each.decisions for each in meetings):
        raise InputError("Topic words come from training meetings with decisions, and this data has none.")
    return meetings
