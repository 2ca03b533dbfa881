"""Cherng and Chang (2019): nugget detection and dialogue quality on NTCIR-14 STC-3."""
