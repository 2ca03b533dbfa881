"""The figures in the slides of Cherng and Chang (2019), as they are printed."""

QUALITY = {
    "BL-uniform": ".1677 .2478 .1580 .2162 .1987 .2681",
    "BL-popularity": ".1855 .2532 .1950 .2774 .1499 .2326",
    "BL-lstm": ".0896 .1320 .0824 .1220 .0838 .1310",
    "BL-BERT": ".0934 .1379 .0881 .1344 .0842 .1337",
    "MeHGCNN": ".0862 .1307 .0814 .1225 .0787 .1241",
    "MeGCBERT": ".0823 .1255 .0791 .1202 .0758 .1245",
    "Without gating": ".0885 .1322 .0813 .1214 .0815 .1289",
    "Without memory": ".0913 .1364 .0808 .1235 .0799 .1273",
    "Without nugget features": ".0963 .1388 .0802 .1204 .0774 .1247",
}
"""NMD and RSNOD for each of A, E and S."""

NUGGETS = {
    "BL-uniform": ".2304 .3708",
    "BL-popularity": ".1665 .2653",
    "BL-lstm": ".0248 .0952",
    "BL-BERT": ".0341 .1171",
    "HCNN-LSTM": ".0246 .0962",
    "BERT-LSTM": ".0228 .0933",
    "BERT-LSTM, 100%": ".0228 .0933",
    "Without the second LSTM": ".0246 .0951",
    "With gating": ".0244 .0960",
    "With memory": ".0234 .0941",
}
"""JSD and RNSS."""

LABELLERS = {"HCNN-skipGram": "88.8% 75.6% 74.8% 75.2%", "HCNN-BERT": "89.9% 83.4% 74.6% 78.7%"}
"""Accuracy, and macro precision, recall and F."""

CONFUSION = {
    "CNUG0": {"CNUG0": 374, "CNUG": 0, "CNUG*": 0, "CNaN": 12},
    "CNUG": {"CNUG0": 1, "CNUG": 431, "CNUG*": 9, "CNaN": 43},
    "CNUG*": {"CNUG0": 0, "CNUG": 16, "CNUG*": 19, "CNaN": 10},
    "CNaN": {"CNUG0": 0, "CNUG": 23, "CNUG*": 3, "CNaN": 57},
    "HNUG": {"HNUG": 619, "HNUG*": 17, "HNaN": 31},
    "HNUG*": {"HNUG": 14, "HNUG*": 27, "HNaN": 2},
    "HNaN": {"HNUG": 21, "HNUG*": 0, "HNaN": 70},
}
"""By prediction and then label. The slides name no system, but these give HCNN-skipGram's figures."""

ANNOTATORS = {
    ("CNUG0", "CNUG*"): ".842 13 0%",
    ("CNUG0", "CNUG"): ".731 242 3%",
    ("CNUG0", "CNaN"): ".696 1,508 22%",
    ("CNUG*", "CNUG"): ".348 232 3%",
    ("CNUG*", "CNaN"): ".339 36 1%",
    ("CNUG", "CNaN"): ".455 1,793 26%",
    ("HNUG*", "HNUG"): ".307 865 13%",
    ("HNUG*", "HNaN"): ".118 8 0%",
    ("HNUG", "HNaN"): ".401 2,220 32%",
}
"""The mean gap between a turn's two commonest labels, the count of such turns, and their share."""
