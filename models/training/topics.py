"""Topic bias, after Karan et al. (2021): finds words that decisions are about, and hides them in training."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from hearout.models.corpora.dialogues import Meeting
from hearout.models.labels import ACTS
from hearout.models.measures import acts, cards

TOP = 50
LIKELIEST, MOST_TELLING = "likeliest", "most telling"
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_DECIDING = re.compile(
    "accept|adjourn|adopt|agree|amend|approv|aye|cancel|carrie|choos|chose|conclu|confirm|consen|deci[ds]|defer"
    "|object|oppos|postpon|prefer|propos|recommend|reject|resol|second|settl|suggest|unanim|vot[ei]|withdr"
)


def words(text: str) -> list[str]:
    """In lower case, and whichever apostrophe was typed."""
    return [word.lower().replace("’", "'") for word in _WORD.findall(text)]


def guessed(meetings: Sequence[Meeting], general: Collection[str]) -> set[str]:
    """Every word but the general ones and those of deciding.

    Labels play no part: if only decisions lost their rare words, having one would come to mean no decision.
    """
    said = {word for each in meetings for line in each.utterances for word in words(line.text)}
    return {word for word in said.difference(general) if not _DECIDING.match(word)}


def masked(meeting: Meeting, topic_words: Collection[str], mask: str = "") -> Meeting:
    """The meeting with the mask in place of each topic word. Every utterance keeps its place and time."""

    def hide(match: re.Match[str]) -> str:
        word = words(match[0])[0]
        return mask if word in topic_words or word.removesuffix("'s") in topic_words else match[0]

    lines = [
        replace(line, text=" ".join(_WORD.sub(hide, line.text).split()), start=start)
        for line, start in zip(meeting.utterances, cards.starts(meeting), strict=True)
    ]
    return replace(meeting, utterances=lines)


def top_words(meetings: Sequence[Meeting]) -> dict[tuple[str, str], list[str]]:
    """For each act that is labelled, the first 50 words of a Naive Bayes classifier, ranked in two ways.

    The "likeliest" are the most probable in the act. The "most telling" add most to its log-odds in all.
    """
    counter = CountVectorizer(analyzer=words, binary=True)
    counts = counter.fit_transform(line.text for each in meetings for line in each.utterances)
    vocabulary = counter.get_feature_names_out()
    ranked = {}
    for act, gold in zip(ACTS, np.concatenate(list(map(acts.labelled, meetings))).T, strict=True):
        if gold.any() and not gold.all():
            bayes = MultinomialNB().fit(counts, gold)
            outside, inside = bayes.feature_log_prob_
            telling = bayes.feature_count_[1] * (inside - outside)
            for ranking, weights in {LIKELIEST: inside, MOST_TELLING: telling}.items():
                order = np.argsort(-weights, kind="stable")
                ranked[act, ranking] = vocabulary[order[bayes.feature_count_[1, order] > 0][:TOP]].tolist()
    return ranked
