import socket
import subprocess
import sys

import pytest

from golem.core.errors import GolemError
from golem.core.tables.model import ModelSettings
from golem.mind.model.endpoint import find_endpoint
from golem.mind.model.probe import probe
from tests.support.mock_anthropic import MockAnthropic
from tests.support.mock_api import Hang, Raw, Refusal
from tests.support.mock_openai import MockOllama, MockOpenAI

every_provider = pytest.mark.parametrize("mock", [MockAnthropic, MockOpenAI, MockOllama])


@pytest.fixture
def verdict(monkeypatch):
    async def verdict(api, model=None, seconds=3, **variables):
        for name, value in (api.environment | variables).items():
            monkeypatch.setenv(name, value)
        endpoint = find_endpoint(api.provider, model or api.model)
        try:
            with api:
                await probe(endpoint, ModelSettings(timeout_seconds=seconds))
        except GolemError as error:
            return str(error)
        finally:
            assert (api.requests, api.violations) == ([], [])
        return None

    return verdict


@every_provider
async def test_a_good_setup_passes_without_a_model_call(verdict, mock):
    assert await verdict(mock()) is None


async def test_an_alias_that_the_listing_lacks_passes(verdict):
    assert await verdict(api := MockAnthropic(), "claude-haiku-4-5") is None
    assert api.lookups == ["/v1/models/claude-haiku-4-5"]


@pytest.mark.parametrize("mock", [MockAnthropic, MockOpenAI])
async def test_a_bad_key(verdict, mock):
    variable = f"{mock.provider.upper()}_API_KEY"
    message = await verdict(mock(), **{variable: "sk-wrong-4321"})
    assert f"rejected the key in {variable}" in message
    assert "4321" not in message


@every_provider
async def test_an_unknown_model_gets_a_suggestion(verdict, mock):
    message = await verdict(mock(), mock.model[1:])
    assert f"has no model '{mock.model[1:]}'" in message
    assert f"Did you mean '{mock.provider}:{mock.model}'?" in message


@every_provider
async def test_nothing_listens(verdict, mock):
    variable = f"{mock.provider.upper()}_BASE_URL"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        message = await verdict(mock(), **{variable: url})
    assert f"Cannot reach {url}" in message
    assert variable in message


@pytest.mark.parametrize(
    "listing",
    [
        Refusal(404, "No such path: /v1/models/unlisted", code="model_not_found"),
        Refusal(401, "Missing scopes: api.model.read."),
        Refusal(403, "Forbidden."),
        Refusal(429, "Slow down."),
        Raw(b'{"data": [{"id": "other"}]}'),
        Raw(b'{"data": [{"id": "other"}], "error": "no"}', status=404),
        Raw(b"<h1>Sign in</h1>", "text/html", 401),
        Raw(b"[" * 100_000, status=404),
        Raw(None),
        Hang(),
    ],
    ids=lambda listing: type(listing).__name__,
)
async def test_an_odd_answer_is_no_verdict(verdict, listing):
    api = MockOpenAI()
    api.listing = listing
    assert await verdict(api, "unlisted", 0.2 if isinstance(listing, Hang) else 3) is None


def test_it_does_not_load_the_slow_libraries():
    code = "import sys, golem.mind.model.probe; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
