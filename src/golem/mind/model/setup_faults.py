"""The words for a wrong address, key or model, whether the probe or a call finds it."""

from golem.mind.model.endpoint import Endpoint


def unreachable(endpoint: Endpoint) -> str:
    cure = "Run `ollama serve`, or" if endpoint.provider == "ollama" else "Check the network, and"
    return f"Cannot reach {endpoint.address}. {cure} check {endpoint.url_variable}."


def bad_key(endpoint: Endpoint) -> str:
    if not endpoint.key:
        return f"{endpoint.address} wants a key. Set {endpoint.key_variable}."
    return f"{endpoint.address} rejected the key in {endpoint.key_variable}. Set a valid one."


def no_model(endpoint: Endpoint, suggestion: str = "") -> str:
    cure = suggestion or "Check the name, and that your account may use it."
    if endpoint.provider == "ollama":
        cure = f"{suggestion} Run `ollama pull {endpoint.model}`, or see `ollama list`.".lstrip()
    return endpoint.without_secrets(f"{endpoint.address} has no model {endpoint.model!r}. {cure}")
