"""Tells configured receivers of decisions, alerts and the end of each conversation."""
