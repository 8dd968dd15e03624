import pytest

from tests.support.lan import keep_off_the_network


@pytest.fixture(autouse=True)
def no_real_lan(no_provider_settings, monkeypatch):
    keep_off_the_network(monkeypatch)
