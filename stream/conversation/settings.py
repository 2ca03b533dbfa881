"""The thresholds that a user may set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    sensitivity: float = 0.5
    """From 0 to 1. At 0.5 cards show at the bundle's own thresholds; higher shows more."""
    alert_risk: float = 0.7
    """Alert when a chat is at least this likely to end with an unsatisfied customer."""
    alert_fall: float = 1.5
    """Alert when expected satisfaction falls this far, on its scale of -2 to 2, within a few turns."""
    alert_stalled_turns: int = 4
    alert_wait: float = 180.0
    """Seconds that a customer may wait for a reply."""
    end_after: float = 1800.0
    """Seconds of silence that end a conversation."""

    def threshold(self, shipped: float) -> float:
        """Sensitivity moves the odds that a card needs."""
        needed = shipped * (1 - self.sensitivity)
        return needed / (needed + (1 - shipped) * self.sensitivity)
