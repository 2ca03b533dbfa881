def token() -> None:
    raise NotImplementedError
