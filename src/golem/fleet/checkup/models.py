"""Checks of each role's key and model."""

import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

from golem.core.errors import GolemError
from golem.core.prompt import Message, Preamble, Prompt
from golem.core.settings import Settings
from golem.core.settings.roles import ROLES
from golem.core.tables.model import ModelSettings
from golem.fleet.checkup.finding import Finding
from golem.mind.model.endpoint import Endpoint, find_endpoint
from golem.mind.model.probe import probe

ANSWER_LIMIT_SECONDS = 60  # a local model must load first
TRIAL = Prompt(Preamble("Answer in one word.", max_tokens=16), (Message("user", "Say OK."),))
_OUT_OF_TOKENS = re.compile(r"output limit was reached")  # how OpenAI ends long reasoning


@dataclass
class _Use:
    settings: ModelSettings
    roles: list[str] = field(default_factory=list)


async def check_models(
    settings: Settings, named: Settings, announce: Callable[[str], None]
) -> AsyncIterator[Finding]:
    """Each model is checked once. Only those in `named` are called."""
    for mind, own in {(own := settings.of(name)).mind: own for name in settings.cast}.items():
        if not own.model.player:
            yield _without_model(mind, own)
    keys: dict[str, Finding] = {}
    for spec, use in _uses(settings).items():
        provider, _, model = spec.partition(":")
        try:
            endpoint = find_endpoint(provider, model)
        except GolemError as error:
            if provider not in keys:
                keys[provider] = Finding("key", "failed", f"{error} A line in .env will do.")
                yield keys[provider]
            continue
        if provider not in keys:
            keys[provider] = _key(endpoint)
            yield keys[provider]
        yield await _model(endpoint, use, announce if spec in _uses(named) else None)


def _uses(settings: Settings) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for name in settings.cast:
        model = settings.of(name).model
        for role in ROLES if model.player else ():
            if spec := getattr(model, role):
                uses.setdefault(spec, _Use(model)).roles.append(role)
    return uses


def _without_model(mind: str, own: Settings) -> Finding:
    if mind == "instinct":
        message = "instinct needs no model, and holds no conversation. Set mind for one that does."
        return Finding("mind", "ok", message)
    from golem.fleet.minds import build_mind

    try:
        build_mind(mind, own)
    except GolemError as error:
        return Finding("mind", "failed", str(error))
    return Finding("mind", "ok", f"{mind} needs no model.")


def _key(endpoint: Endpoint) -> Finding:
    if endpoint.key:
        return Finding("key", "ok", f"{endpoint.key_variable} is set.")
    return Finding("key", "ok", f"None is set for {endpoint.address}, which may need none.")


async def _model(endpoint: Endpoint, use: _Use, announce: Callable[[str], None] | None) -> Finding:
    title = f"{endpoint} ({', '.join(dict.fromkeys(use.roles))})"
    try:
        await probe(endpoint, use.settings)
        if announce is None:
            message = f"{title} was not called, as you did not name it. --mind {endpoint} tries it."
            return Finding("model", "ok", message)
        announce(f"Sending {endpoint} one request, of about 30 tokens.")
        await _try(endpoint, use.settings)
    except GolemError as error:
        if not _OUT_OF_TOKENS.search(str(error)):
            return Finding("model", "failed", f"{title}: {error}")
    return Finding("model", "ok", f"{title} answers.")


async def _try(endpoint: Endpoint, settings: ModelSettings) -> None:
    from golem.mind.model.client import Client, open_http

    seconds = min(settings.timeout_seconds, ANSWER_LIMIT_SECONDS)
    once = settings.model_copy(update={"retries": 0, "timeout_seconds": seconds})
    async with open_http(endpoint, once) as http:
        await Client(endpoint, once, http, lambda _: None).ask(TRIAL)
