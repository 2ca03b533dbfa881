"""The errors that hearout raises on purpose. Each message names the cause and the way out."""


class HearoutError(Exception):
    """The root of them all."""


class InputError(HearoutError):
    """A file, message or option is not acceptable. Trying again will not help."""


class UnavailableError(HearoutError):
    """A store or broker can't be reached, or is full. Trying again later may help."""
