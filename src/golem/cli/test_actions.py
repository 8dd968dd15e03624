"""`golem test-actions`."""


def test_actions() -> None:
    pass
