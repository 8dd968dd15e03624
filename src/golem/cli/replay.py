"""`golem replay`."""


def replay() -> None:
    pass
