"""Gives roles to utterances that arrive one at a time, as reading them all at once would."""

from msgspec.structs import replace

from hearout.models.errors import InputError
from hearout.models.labels import Role
from hearout.stream.messages import Message, Retract, Utterance
from hearout.stream.transcripts import roles
from hearout.stream.transcripts.cues import ReadOptions


class Casting:
    """For one conversation. Where a new speaker shows that it is a chat, earlier lines are sent again."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._said: dict[str, Utterance] = {}
        self._voices: dict[tuple[str | None, Role | None], Utterance] = {}
        self._roles: dict[tuple[str | None, Role | None], Role | None] = {}
        self.problem: str | None = None

    def __call__(self, message: Message) -> list[Message]:
        if isinstance(message, Retract):
            self._said.pop(message.id, None)
        if not isinstance(message, Utterance):
            return [message]
        revised = self._recast(message) if (message.speaker, message.role) not in self._voices else []
        if message.final and message.id:
            self._said[message.id] = message
        return [
            replace(each, role=self._roles.get((each.speaker, each.role))) for each in (*revised, message)
        ]

    def _recast(self, message: Utterance) -> list[Utterance]:
        before, self._voices[message.speaker, message.role] = self._roles, message
        try:
            assigned, self.problem = roles.assign(list(self._voices.values()), self._options), None
        except InputError as error:  # the customer may not have spoken yet
            self.problem = str(error)
            return []
        self._roles = dict(zip(self._voices, assigned, strict=True))
        changed = {voice for voice, role in self._roles.items() if before.get(voice) != role}
        changed.discard((message.speaker, message.role))
        return (
            [each for each in self._said.values() if (each.speaker, each.role) in changed] if changed else []
        )
