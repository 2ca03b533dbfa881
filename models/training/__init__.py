"""The batch trainer. It needs the `train` extra."""
