"""Turns messages into events, and keeps them."""
