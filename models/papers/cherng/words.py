"""Word vectors by skip-gram word2vec, with the slides' preprocessing and settings."""

import re
from collections.abc import Iterator

import torch
from gensim.models.word2vec import Text8Corpus, Word2Vec
from nltk.tokenize import NLTKWordTokenizer
from torch import Tensor

from hearout.models.papers.study import Study
from hearout.models.text import sentences
from hearout.models.training.loop import Run

_SIZE, _WINDOW = 100, 5
_DROPPED = re.compile(r"[^ -/:-~]")  # digits, and all that is not printable ASCII
_STAGE = "Learning word vectors"


def tokens(text: str) -> list[str]:
    kept = _DROPPED.sub(" ", text.replace("’", "'")).lower()
    return [token for sentence in sentences(kept) for token in NLTKWordTokenizer().tokenize(sentence)]


def vectors(study: Study, texts: list[str]) -> dict[str, Tensor]:
    """For each text, a row for each word. The vectors learn from these texts, and from some general text."""

    def learn(run: Run) -> dict[str, Tensor]:
        run.progress(_STAGE, 0, 1)
        own = list(map(tokens, texts))
        corpus = [*_general_text(study), *own]
        model = Word2Vec(corpus, vector_size=_SIZE, window=_WINDOW, sg=1, min_count=1, workers=1)
        run.progress(_STAGE, 1, 1)
        return {word: torch.tensor(model.wv[word]) for words in own for word in words}

    table = study.cached("words", [texts, general_source(study)], learn)
    return {
        text: torch.stack([table[word] for word in tokens(text)] or [torch.zeros(_SIZE)]) for text in texts
    }


def general_source(study: Study) -> object:
    """Tells one general text from another, without reading it."""
    if study.text8:
        return [study.text8.name, study.text8.stat().st_size]
    return [study.corpora.meetings, [path.name for path in study.corpora.archives]]


def _general_text(study: Study) -> Iterator[list[str]]:
    """text8 as in the slides, or else every meeting in the data."""
    if study.text8:
        yield from Text8Corpus(str(study.text8))
    else:
        yield from (tokens(line.text) for each in study.corpora.meetings for line in each.utterances)
        yield from (tokens(remark.line.text) for remark in study.corpora.remarks())
