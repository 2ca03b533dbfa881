"""Tells a supervisor which chat needs help, once, and takes it back when the chat recovers."""

from msgspec.structs import replace

from hearout.stream.conversation.context import Context
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Summary
from hearout.stream.events import Alert, Alerted, AlertKind

_FIRST_TURN = 3
"""Before the customer has answered the helpdesk, an angry opening says little about the end."""
_FALL_TURNS = 4
_RECOVERED = 0.6
"""A chat has recovered once its risk is under this share of the risk that raises an alert."""


def review(context: Context, nuggets: list[str]) -> None:
    """Follows each message. `nuggets` has the likeliest nugget of each of the newest turns."""
    summary, settings = context.state.summary, context.settings
    if summary.waiting_since is None:
        clear(context, "waiting")
    if summary.risk is None or not summary.understood or summary.risk < _RECOVERED * settings.alert_risk:
        clear(context, "low", "falling", "stalled")
        return
    if summary.turns < _FIRST_TURN:
        return
    satisfaction = [scores[-1] for scores in summary.trend[-_FALL_TURNS - 1 :]]
    stalled = settings.alert_stalled_turns
    if summary.risk >= settings.alert_risk:
        _raise(context, "low", f"{summary.risk:.0%} likely to end with an unsatisfied customer.")
    elif max(satisfaction) - satisfaction[-1] >= settings.alert_fall:
        _raise(
            context, "falling", f"Satisfaction fell from {max(satisfaction):+.1f} to {satisfaction[-1]:+.1f}."
        )
    if sum(name.endswith("NaN") for name in nuggets[-stalled:]) >= stalled:
        _raise(context, "stalled", f"No progress in the last {stalled} turns.")
    elif not nuggets[-1].endswith("NaN"):
        clear(context, "stalled")


def overdue(summary: Summary, settings: Settings, now: float) -> bool:
    """Whether a customer has waited too long, and no alert says so yet."""
    waited = summary.waiting_since is not None and now - summary.waiting_since >= settings.alert_wait
    return waited and all(alert.kind != "waiting" for alert in summary.alerts)


def tick(context: Context, now: float) -> None:
    if overdue(context.state.summary, context.settings, now):
        wait = context.settings.alert_wait
        span = f"{wait / 60:g} minutes" if wait >= 120 else f"{wait:g} seconds"
        _raise(context, "waiting", f"The customer has waited over {span} for a reply.")


def acknowledge(context: Context, id_: str) -> None:
    alerts = context.state.summary.alerts
    for at, alert in enumerate(alerts):
        if alert.id == id_ and alert.status == "raised":
            alerts[at] = replace(alert, status="acknowledged")
            context.emit(Alerted(alerts[at]))


def clear(context: Context, *kinds: AlertKind) -> None:
    alerts = context.state.summary.alerts
    for alert in [alert for alert in alerts if alert.kind in kinds]:
        alerts.remove(alert)
        context.emit(Alerted(replace(alert, status="cleared")))


def _raise(context: Context, kind: AlertKind, reason: str) -> None:
    summary = context.state.summary
    if all(alert.kind != kind for alert in summary.alerts):
        summary.alerts.append(Alert(context.new_id("alert"), kind, reason, summary.turns - 1))
        context.emit(Alerted(summary.alerts[-1]))
