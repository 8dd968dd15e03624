"""`golem server`."""


def server() -> None:
    pass
