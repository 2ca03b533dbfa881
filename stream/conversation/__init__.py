"""The rules of one conversation. They are pure: no clock, socket or random number."""
