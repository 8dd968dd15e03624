"""`golem init`."""


def init() -> None:
    pass
