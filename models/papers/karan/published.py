"""The figures in Karan et al. (2021)."""

COUNTS = {"issue": "138 0.9%", "resolution": "209 1.3%", "agreement": "324 2.1%"}
TOPIC_WORDS_IN_TOP = {"issue": "14", "resolution": "6", "agreement": "3"}

SCORES = {
    "TF-IDF": [(0.152, 0.440, 0.209), (0.210, 0.713, 0.304), (0.175, 0.845, 0.283), (0.337, 0.885, 0.527)],
    "TF-IDF, removed": [
        (0.140, 0.530, 0.210),
        (0.174, 0.769, 0.271),
        (0.165, 0.844, 0.270),
        (0.355, 0.906, 0.510),
    ],
    "BERT-LSTM": [(0.221, 0.314, 0.232), (0.236, 0.490, 0.292), (0.257, 0.658, 0.352), (0.419, 0.761, 0.540)],
    "BERT-LSTM, removed": [
        (0.237, 0.361, 0.263),
        (0.294, 0.527, 0.333),
        (0.255, 0.627, 0.343),
        (0.427, 0.770, 0.547),
    ],
}
"""Precision, recall and F1 for issues, resolutions, agreements and segments."""

EXPLAINED = ({"next", "decision", "chip", "print"}, {"are", "we", "going", "to", "backup"})
"""Words of the two utterances in its second figure."""
