"""The `hearout` command: a module for each subcommand."""
