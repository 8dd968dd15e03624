"""`golem mcp`."""


def mcp() -> None:
    pass
