"""Backups have one format, so a backup of either shape can be restored to either."""
