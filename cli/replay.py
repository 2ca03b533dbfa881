def replay() -> None:
    raise NotImplementedError
