"""Options that commands share. Each is also a HEAROUT_* variable."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hearout.models.errors import InputError
from hearout.stream.conversation.settings import Settings

if TYPE_CHECKING:
    from hearout.models.predictor import Predictor


def option(name: str, help: str, **details: Any) -> Any:
    variable = "HEAROUT_" + name.split("/")[0].removeprefix("--").replace("-", "_").upper()
    return typer.Option(name, help=help, envvar=variable, **details)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Lets a command take a dataclass of options as one keyword parameter."""
    parameters = inspect.signature(command).parameters.values()
    groups = {each.name: each.annotation for each in parameters if is_dataclass(each.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}  # type: ignore[arg-type]
    flat = [each for each in parameters if each.name not in groups]
    flat += [each.replace(kind=each.KEYWORD_ONLY) for group in members.values() for each in group.values()]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        built = {name: groups[name](**{each: values.pop(each) for each in members[name]}) for name in groups}  # type: ignore[operator]
        command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"This needs {error.name}. In a clone, run: pip install '.[{name}]'") from error


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


_model = functools.partial(option, rich_help_panel="Model")
_rule = functools.partial(option, rich_help_panel="Cards and alerts")


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[Path | None, _model("--model", "A bundle's folder, in place of the shipped one.")] = None
    threads: Annotated[int, _model("--threads", "Threads that run the model.", min=1)] = 1
    device: Annotated[Device, _model("--device", "Where the model runs.")] = Device.cpu

    def predictor(self) -> "Predictor":
        from hearout.models.predictor import Predictor

        return Predictor(self.model, self.threads, self.device.value)


@dataclass(frozen=True)
class RuleOptions:
    sensitivity: Annotated[
        float, _rule("--sensitivity", "Higher shows more cards, and more wrong ones.", min=0.01, max=0.99)
    ] = Settings.sensitivity
    alert_risk: Annotated[
        float, _rule("--alert-risk", "Alert at this chance of an unsatisfied customer.", min=0, max=1)
    ] = Settings.alert_risk
    alert_fall: Annotated[
        float, _rule("--alert-fall", "Alert when satisfaction (-2 to 2) falls this far.", min=0.1)
    ] = Settings.alert_fall
    alert_stalled_turns: Annotated[
        int, _rule("--alert-stalled-turns", "Alert after this many turns with no progress.", min=2, max=8)
    ] = Settings.alert_stalled_turns
    alert_wait: Annotated[
        float, _rule("--alert-wait", "Alert when a customer has waited this many seconds.", min=1)
    ] = Settings.alert_wait
    end_after: Annotated[
        float, _rule("--end-after", "End a conversation after this many seconds of silence.", min=1)
    ] = Settings.end_after

    def settings(self) -> Settings:
        return Settings(**vars(self))
