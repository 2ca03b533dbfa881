"""Live feeds. A module for each vendor makes a `Reading` of its message, and a `Timeline` places it."""

from hearout.stream.feeds.recordings import Recording, recognise, transcripts
from hearout.stream.feeds.vendors import VENDORS, vendor_of

__all__ = ["VENDORS", "Recording", "recognise", "transcripts", "vendor_of"]
