"""The paper's baseline: logistic regression on the TF-IDF vectors of an utterance and its neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import eye, hstack, vstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from hearout.models.corpora.dialogues import Meeting
from hearout.models.measures.acts import labelled


class TfIdf:
    def __init__(self, train: Sequence[Meeting]) -> None:
        self._words = TfidfVectorizer().fit(line.text for each in train for line in each.utterances)
        inputs, gold = vstack(list(map(self._windows, train))), np.concatenate(list(map(labelled, train)))
        self._models = [LogisticRegression(class_weight="balanced").fit(inputs, act) for act in gold.T]

    def predict(self, meeting: Meeting) -> NDArray[np.float64]:
        inputs = self._windows(meeting)
        return np.transpose([model.predict_proba(inputs)[:, 1] for model in self._models])

    def _windows(self, meeting: Meeting) -> Any:
        rows = self._words.transform(line.text for line in meeting.utterances)
        return hstack([eye(rows.shape[0], k=offset) @ rows for offset in (-1, 0, 1)])
