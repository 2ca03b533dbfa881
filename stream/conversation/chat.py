"""Keeps a helpdesk chat's turns, nuggets and quality right as its messages arrive, change and go."""

from itertools import groupby

from msgspec.structs import replace

from hearout.models.labels import ALL_NUGGETS, NUGGETS, OPENING, QUALITIES, RATINGS, WINDOW, Role
from hearout.models.windows import chat_window
from hearout.stream.conversation import alerts
from hearout.stream.conversation.context import Context, pieces_of
from hearout.stream.conversation.state import State
from hearout.stream.events import Emptied, Line, Stage, Turned

_RESCORED = 16
"""The newest pieces, whose turns get their nuggets again with each message."""
_LISTED = 32
"""Up to this many utterances, each event lists its turn whole. After that it gives only the new ones."""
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
        if line.role != context.state.role:
            finish_turn(context)
        _extend(context, line, line.role)
        _take_in(context, line)
        _review(context, _score(context, line.role), now)


def rebuild(context: Context, since: tuple[float, int], now: float) -> None:
    """Follows a change to an earlier message, which may have split or joined the turns after it."""
    state, summary, document = context.state, context.state.summary, context.history()
    lines = [line for line in document.transcript() if line.role]
    unchanged = sum(line.order < since for line in lines) - _RESCORED
    state.window, state.role, state.turn, state.earlier, state.whole_after = [], None, [], 0, 0
    summary.turns, summary.trend, summary.risk, summary.stage, summary.problem = 0, [], None, "opening", None
    unseen = range(OPENING, unchanged - WINDOW)  # no window that is scored again holds these
    context.model.encode([line.text for at, line in enumerate(lines) if at not in unseen])
    likeliest: list[str] = []
    at = 0
    for role, grouped in groupby(lines, key=lambda line: line.role):
        assert role
        run = list(grouped)
        inner = range(_RESCORED, len(run) - _RESCORED)  # the rest of the turn overwrites their scores
        for place, line in enumerate(run):
            _extend(context, line, role)
            if at not in unseen:
                _take_in(context, line)
            if at < unchanged:
                _shorten(state)
            elif place not in inner:
                likeliest = _score(context, role)
            at += 1
        if at > unchanged and (at < len(lines) or summary.ended):
            finish_turn(context)
    if not lines:
        context.emit(Emptied())
    _review(context, likeliest, now)


def finish_turn(context: Context) -> None:
    """Gives the last turn whole, if it has come in parts."""
    state = context.state
    if not state.earlier:
        return
    recent = context.since(state.whole_after)
    parts = [
        event for event in recent if isinstance(event, Turned) and event.index == state.summary.turns - 1
    ]
    if parts and parts[-1].earlier:
        said: list[str] = []
        for part in parts:
            said[part.earlier :] = part.utterances
        _emit(context, replace(parts[-1], utterances=said, earlier=0))


def _emit(context: Context, turn: Turned) -> None:
    if not turn.earlier:
        context.state.whole_after = context.state.summary.number
    context.emit(turn)


def _shorten(state: State) -> None:
    """Lets go of a long turn's utterances, once events hold them."""
    if state.earlier or len(state.turn) >= _LISTED:
        state.earlier, state.turn = state.earlier + len(state.turn), []


def _take_in(context: Context, line: Line) -> None:
    state = context.state
    pieces = pieces_of([line], context.model)
    for piece in pieces:
        piece.turn = state.summary.turns - 1
    state.window = chat_window(state.window + pieces)


def _extend(context: Context, line: Line, role: Role) -> None:
    state, summary = context.state, context.state.summary
    if role != state.role:
        state.role, state.turn, state.earlier = role, [], 0
        summary.turns += 1
    state.turn.append(line.id)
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
    forecast = dict(zip(QUALITIES, quality, strict=True))
    _emit(context, Turned(summary.turns - 1, role, list(state.turn), forecast, nuggets, state.earlier))
    if state.earlier + len(state.turn) > 1:
        del summary.trend[-1:]
    _shorten(state)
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
