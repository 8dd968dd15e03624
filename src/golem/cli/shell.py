"""`golem shell`."""


def shell() -> None:
    pass
