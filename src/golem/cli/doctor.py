"""`golem doctor`."""


def doctor() -> None:
    pass
