def dead_letters() -> None:
    raise NotImplementedError
