"""`golem report`."""


def report() -> None:
    pass
