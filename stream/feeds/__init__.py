"""Live feeds. A module for each vendor makes a `Reading` of its message, and a `Timeline` places it."""

from hearout.stream.feeds.recordings import Recording
from hearout.stream.feeds.vendors import vendor_of

__all__ = ["Recording", "vendor_of"]
