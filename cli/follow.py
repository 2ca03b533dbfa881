def follow() -> None:
    raise NotImplementedError
