def write_live(*a: object) -> None:
    raise NotImplementedError
