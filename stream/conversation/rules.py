"""What each kind of message does to a conversation."""

from hearout.models.labels import PROVISIONAL
from hearout.models.windows import with_vector
from hearout.stream import events, messages
from hearout.stream.conversation import alerts, chat, meeting, restatements
from hearout.stream.conversation.context import Context
from hearout.stream.conversation.settings import Settings
from hearout.stream.conversation.state import Piece, State, Summary
from hearout.stream.conversation.vocabulary import understood, vocabulary
from hearout.stream.events import Interim, Line

_INTERIM_LINES = 32


def begin(message: messages.Message, now: float, model: str) -> State:
    chatting = isinstance(message, messages.Utterance) and message.role
    kind: events.Kind = "helpdesk" if chatting else "meeting"
    return State(
        Summary(id=message.conversation, kind=kind, team=message.team, started=now, updated=now), model
    )


def upgrade(context: Context) -> None:
    """One model's vectors mean nothing to another, so after an upgrade the window is encoded again."""
    state, model = context.state, context.model
    if state.model != model.manifest.version:
        for piece, encoded in zip(
            state.window, model.encode([piece.text for piece in state.window]), strict=True
        ):
            piece.row = with_vector(piece.row, encoded[0][1])


def needs_tick(summary: Summary, settings: Settings, now: float) -> bool:
    """Whether a `Tick` would change anything."""
    silent = now - summary.updated >= settings.end_after
    return not summary.ended and (silent or alerts.overdue(summary, settings, now))


def apply(context: Context, message: messages.Message, now: float, known: bool) -> None:
    """`known` says that the conversation has had a final utterance with the message's id."""
    state, summary = context.state, context.state.summary
    if not summary.number or state.model != context.model.manifest.version:
        state.model = context.model.manifest.version
        _describe(context)
    match message:
        case messages.Utterance(final=True):
            _hear(context, message, now, known)
        case messages.Utterance() if not known:
            _wake(context, now)
            others = [each for each in state.interim if not _supersedes(message, each)]
            shown = [Interim(message.id, message.speaker, message.text)] if message.text.strip() else []
            _show_interim(context, (others + shown)[-_INTERIM_LINES:])
        case messages.Retract():
            _show_interim(context, [each for each in state.interim if each.id != message.id])
            if known and (old := context.find(message.id)):
                context.emit(events.Retracted(message.id))
                _rescore(context, old, None, now, corrected=True)
        case messages.End():
            _end(context)
        case messages.Tick() if now - summary.updated >= context.settings.end_after:
            _end(context)
        case messages.Tick():
            alerts.tick(context, now)
        case messages.Edit():
            _edit(context, message.card.id, message.card)
        case messages.Discard():
            _edit(context, message.card, None)
        case messages.Rename():
            context.emit(events.Renamed(message.speaker, message.name))
        case messages.Retitle() if message.title != summary.title:
            summary.title = message.title
            _describe(context)
        case messages.Acknowledge():
            alerts.acknowledge(context, message.alert)
        case messages.Delete() if message.silent_since is None or summary.updated <= message.silent_since:
            context.emit(events.Deleted())
            remains = Summary(
                id=summary.id, team=summary.team, started=now, updated=now, number=summary.number
            )
            remains.ended = remains.deleted = True
            context.state = State(remains, state.model)


def _hear(context: Context, utterance: messages.Utterance, now: float, known: bool) -> None:
    state, summary = context.state, context.state.summary
    old = context.find(utterance.id) if known and utterance.id else None
    if old:  # a correction is not speech, so it reopens nothing
        order = (old.order[0] if utterance.start is None else utterance.start, old.order[1])
    else:
        _wake(context, now)
        state.arrivals += 1
        order = (state.clock if utterance.start is None else utterance.start, state.arrivals)
        _weigh_language(context, utterance.text)
    state.clock = max(state.clock, order[0])
    role = None if utterance.private else utterance.role
    id_ = utterance.id or f"_{state.arrivals}"
    line = Line(id_, utterance.speaker or None, utterance.start, utterance.end, utterance.text, role, order)
    _show_interim(context, [each for each in state.interim if not _supersedes(utterance, each)])
    if role and summary.kind == "meeting" and not any(card.locked for card in state.cards.values()):
        for card in list(context.history().cards.values()):
            context.change_card(card, None)
        summary.kind, state.window = "helpdesk", []
        _describe(context)
    context.emit(events.Said(line))
    _rescore(context, old, line, now, corrected=known)


def _rescore(
    context: Context, old: Line | Piece | None, new: Line | None, now: float, corrected: bool
) -> None:
    state = context.state
    state.summary.utterances += bool(new) - bool(old)
    if state.summary.kind == "meeting":
        replaced = meeting.change(context, old, new)
        if corrected:
            restatements.follow(context, replaced)
    elif new and not old and (not state.window or new.order > state.window[-1].order):
        chat.append(context, new, now)
    else:
        chat.rebuild(context, min(line.order for line in (old, new) if line), now)


def _edit(context: Context, id_: str, new: events.Card | None) -> None:
    old = context.state.cards.get(id_) or context.history().cards.get(id_)
    context.change_card(old, new)
    if context.state.summary.kind == "meeting":
        restatements.follow(context, [(old, new)])


def _weigh_language(context: Context, text: str) -> None:
    state = context.state
    words, familiar = vocabulary(context.model.manifest.words).familiarity(text)
    state.words += words
    state.familiar_words += familiar
    if understood(state.words, state.familiar_words) != state.summary.understood:
        state.summary.understood = not state.summary.understood
        _describe(context)
        if state.summary.kind == "meeting":
            meeting.redraw(context)


def _supersedes(utterance: messages.Utterance, interim: Interim) -> bool:
    return interim.id == utterance.id if interim.id else interim.speaker == utterance.speaker


def _show_interim(context: Context, interim: list[Interim]) -> None:
    if interim != context.state.interim:
        context.state.interim = interim
        context.emit(events.Hearing(interim))


def _describe(context: Context) -> None:
    summary = context.state.summary
    context.emit(
        events.Described(summary.kind, context.state.model, summary.title, summary.team, summary.understood)
    )


def _wake(context: Context, now: float) -> None:
    summary = context.state.summary
    summary.updated = max(summary.updated, now)
    if summary.ended:
        summary.ended = False
        context.emit(events.Reopened())


def _end(context: Context) -> None:
    summary = context.state.summary
    if not summary.ended:
        summary.ended, summary.waiting_since = True, None
        _show_interim(context, [])
        if summary.kind == "meeting":
            meeting.redraw(context, PROVISIONAL)
        else:
            chat.finish_turn(context)
        alerts.clear(context, "waiting")
        context.emit(events.Ended())
