"""Keeps one message that breaks the engine from failing the others in its batch."""

import logging
from collections.abc import Sequence

from hearout.models.errors import UnavailableError
from hearout.stream.engine import Engine, Outcome, Refusal
from hearout.stream.messages import Delivery

_log = logging.getLogger(__name__)


def process(engine: Engine, deliveries: Sequence[Delivery], outcome: Outcome) -> None:
    """Adds to `outcome`, which so holds what was committed even if the store then becomes unavailable.

    A batch that raises is halved until the message at fault stands alone. That message is refused.
    """
    try:
        result = engine.process(deliveries)
    except UnavailableError:
        raise
    except Exception as error:
        if half := len(deliveries) // 2:
            process(engine, deliveries[:half], outcome)
            process(engine, deliveries[half:], outcome)
            return
        (delivery,) = deliveries
        _log.exception("A message broke the engine", extra={"delivery": delivery.key})
        reason = f"hearout failed on this message ({type(error).__name__}). Its log says where."
        result = Outcome(refusals=[Refusal(delivery, reason)])
    outcome.changes.extend(result.changes)
    outcome.refusals.extend(result.refusals)
