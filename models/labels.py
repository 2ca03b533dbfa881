"""What the model reads and predicts. The trainer and the engine share these."""

from typing import Final, Literal

Role = Literal["customer", "helpdesk"]

WINDOW: Final = 32
"""Pieces that the LSTM sees at once."""
PROVISIONAL: Final = 8
"""The newest pieces of a meeting's window, which each arrival rescores."""
OPENING: Final = 4
"""Pieces from the start of a chat that never leave its window, so its problem is remembered."""

# The window's last column says who spoke. Larger codes stand for named speakers.
PADDING, UNKNOWN_SPEAKER, CUSTOMER, HELPDESK = range(4)
ROLE_CODES: Final[dict[Role, int]] = {"customer": CUSTOMER, "helpdesk": HELPDESK}

SIGNALS: Final = (
    "issue",
    "resolution",
    "agreement",
    "action",
    "question",  # raises a matter that is left open
    "recap",  # restates a decision
    "near_decision",  # a resolution or agreement lies within two pieces
    "near_action",
    "same_decision",  # given that it is part of a decision: that decision began earlier
    "same_action",
)
ACTS: Final = SIGNALS[:3]
(
    ISSUE,
    RESOLUTION,
    AGREEMENT,
    ACTION,
    QUESTION,
    RECAP,
    NEAR_DECISION,
    NEAR_ACTION,
    SAME_DECISION,
    SAME_ACTION,
) = range(len(SIGNALS))

NUGGETS: Final[dict[Role, tuple[str, ...]]] = {
    "customer": ("CNUG0", "CNUG", "CNUG*", "CNaN"),
    "helpdesk": ("HNUG", "HNUG*", "HNaN"),
}
ALL_NUGGETS: Final = NUGGETS["customer"] + NUGGETS["helpdesk"]
NUGGET_COLUMNS: Final = {role: [ALL_NUGGETS.index(name) for name in names] for role, names in NUGGETS.items()}

QUALITIES: Final = ("A", "E", "S")
"""Task accomplishment, dialogue effectiveness and customer satisfaction."""
RATINGS: Final = (-2, -1, 0, 1, 2)
