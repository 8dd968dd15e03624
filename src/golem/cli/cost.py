"""`golem cost`."""


def cost() -> None:
    pass
