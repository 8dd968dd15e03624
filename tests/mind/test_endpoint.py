import subprocess
import sys

import pytest

from golem.core.errors import BadInput
from golem.core.settings import Settings
from golem.mind.model import model_mind
from golem.mind.model.endpoint import find_endpoint


@pytest.mark.parametrize(
    ("provider", "model", "environment", "words"),
    [
        ("anthropic", "m", {}, "GOLEM_ANTHROPIC_API_KEY or ANTHROPIC_API_KEY"),
        ("openai", "m", {"OPENAI_API_KEY": " "}, "needs a key. Set OPENAI_API_KEY"),
        ("openai", "m", {"OPENAI_BASE_URL": "https://api.openai.com/v1/"}, "needs a key"),
        ("openai", "m", {"OPENAI_API_KEY": "sk-secret…"}, "Copy the key again"),
        ("openai", "m", {"OPENAI_BASE_URL": "secret@localhost:80"}, "OPENAI_BASE_URL is not a web"),
        ("ollama", "m", {"OLLAMA_HOST": "localhost:secret"}, "OLLAMA_HOST is not a web"),
        ("ollama", "", {}, "such as ollama:"),
        ("olama", "m", {}, "Did you mean 'ollama'"),
    ],
)
def test_a_bad_setup_is_refused_at_once(monkeypatch, provider, model, environment, words):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(BadInput, match=words) as error:
        model_mind(f"{provider}:{model}", Settings())
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:8080", "http://127.0.0.1:8080"),
        (":8080", "http://127.0.0.1:8080"),
        ("localhost", "http://localhost:11434"),
        ("[::1]:8080", "http://[::1]:8080"),
        ("https://localhost/ollama/v1/", "https://localhost/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert find_endpoint("ollama", "m").url == url


def test_golems_own_key_comes_first_and_no_key_goes_to_another_provider(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "general")
    monkeypatch.setenv("GOLEM_ANTHROPIC_API_KEY", "golems-own\n")
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    assert find_endpoint("anthropic", "m").key == "golems-own"
    assert "golems-own" not in repr(find_endpoint("anthropic", "m"))
    assert find_endpoint("ollama", "m").key == ""


def test_a_custom_openai_server_needs_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:hunter2@127.0.0.1:8000/v1")
    assert find_endpoint("openai", "m").address == "http://127.0.0.1:8000"


def test_the_slow_libraries_wait_until_a_model_is_named():
    code = "import sys, golem.mind.model; sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
