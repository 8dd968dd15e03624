"""`golem talk`, `golem prompt` and `golem met`."""


def talk() -> None:
    pass


def prompt() -> None:
    pass


def met() -> None:
    pass
