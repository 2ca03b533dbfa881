"""Keeps a helpdesk chat's turns, nuggets and quality right as its messages arrive, change and go."""

from hearout.models.labels import ALL_NUGGETS, NUGGETS, QUALITIES, RATINGS, WINDOW, Role
from hearout.models.windows import chat_window
from hearout.stream.conversation import alerts
from hearout.stream.conversation.context import Context, pieces_of
from hearout.stream.events import Emptied, Line, Stage, Turned

_RESCORED = 16
"""The newest pieces, whose turns get their nuggets again with each message."""
_TREND = 12
_PROBLEM_CHARACTERS = 160
_STAGES: dict[str, Stage] = {
    "CNUG0": "problem stated",
    "CNUG": "working",
    "HNUG": "working",
    "HNUG*": "solution offered",
    "CNUG*": "confirmed",
}


def append(context: Context, line: Line, now: float) -> None:
    if line.role:
        _extend(context, line, line.role)
        _review(context, _score(context, line.role), now)


def rebuild(context: Context, since: tuple[float, int], now: float) -> None:
    """Follows a change to an earlier message, which may have split or joined the turns after it."""
    state, summary, document = context.state, context.state.summary, context.history()
    lines = [line for line in document.transcript() if line.role]
    unchanged = sum(line.order < since for line in lines) - _RESCORED
    state.window, state.role, state.turn = [], None, []
    summary.turns, summary.trend, summary.risk, summary.stage, summary.problem = 0, [], None, "opening", None
    context.model.encode([line.text for line in lines])
    likeliest: list[str] = []
    for at, line in enumerate(lines):
        assert line.role
        _extend(context, line, line.role)
        if at >= unchanged:
            likeliest = _score(context, line.role)
    if not lines:
        context.emit(Emptied())
    _review(context, likeliest, now)


def _extend(context: Context, line: Line, role: Role) -> None:
    state, summary = context.state, context.state.summary
    if role != state.role:
        state.role, state.turn = role, []
        summary.turns += 1
    else:
        del summary.trend[-1:]
    state.turn = [*state.turn, line.id]
    pieces = pieces_of([line], context.model)
    for piece in pieces:
        piece.turn = summary.turns - 1
    state.window = chat_window(state.window + pieces)
    if role == "helpdesk":
        summary.agent = line.speaker or summary.agent
    elif len(summary.problem or "") < _PROBLEM_CHARACTERS // 4:  # the first words may be only a greeting
        summary.problem = f"{summary.problem or ''} {line.text}".strip()[:_PROBLEM_CHARACTERS]


def _score(context: Context, role: Role) -> list[str]:
    """Scores the newest turn, rescores those before it, and returns the likeliest nugget of each."""
    state, summary = context.state, context.state.summary
    table, quality = context.model.chat(tuple(piece.row for piece in state.window))
    recent = state.window[-_RESCORED:]
    last_rows = {
        piece.turn: found for piece, found in zip(recent, table[WINDOW - len(recent) :], strict=True)
    }
    other: Role = "helpdesk" if role == "customer" else "customer"
    nuggets = [
        {
            name: found[ALL_NUGGETS.index(name)]
            for name in NUGGETS[role if (summary.turns - turn) % 2 else other]
        }
        for turn, found in last_rows.items()
    ]
    context.emit(
        Turned(summary.turns - 1, role, state.turn, dict(zip(QUALITIES, quality, strict=True)), nuggets)
    )
    expected = [
        round(sum(p * rating for p, rating in zip(each, RATINGS, strict=True)), 2) for each in quality
    ]
    summary.trend = [*summary.trend, expected][-_TREND:]
    summary.risk = round(sum(quality[QUALITIES.index("S")][: RATINGS.index(0)]), 3)
    likeliest = [max(turn, key=turn.__getitem__) for turn in nuggets]
    summary.stage = next((_STAGES[name] for name in reversed(likeliest) if name in _STAGES), summary.stage)
    return likeliest


def _review(context: Context, likeliest: list[str], now: float) -> None:
    summary = context.state.summary
    over = summary.ended or (summary.understood and summary.stage == "confirmed")
    waits = context.state.role == "customer" and not over
    summary.waiting_since = (summary.waiting_since or now) if waits else None
    alerts.review(context, likeliest)
