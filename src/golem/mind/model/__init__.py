"""Minds that ask a language model what to do."""

from typing import get_args

from golem.core.errors import BadInput
from golem.core.events import Role
from golem.core.settings import Settings
from golem.mind.base import Mind
from golem.mind.model.endpoint import PROVIDERS, Endpoint, find_endpoint

__all__ = ["PROVIDERS", "endpoints_of", "model_mind"]


def endpoints_of(player: str, settings: Settings) -> dict[Role, Endpoint]:
    """Of the roles that have a model. Raises BadInput for a missing key or a malformed address."""
    specs = {role: getattr(settings.model, role) for role in get_args(Role)}
    specs["player"] = player
    return {role: _endpoint(spec) for role, spec in specs.items() if spec}


def model_mind(player: str, settings: Settings) -> Mind:
    """It blocks for seconds while the providers' libraries load: call it before play starts."""
    endpoints = endpoints_of(player, settings)

    from golem.mind.model.mind import ModelMind

    return ModelMind(endpoints, settings)


def _endpoint(spec: str) -> Endpoint:
    provider, _, model = (part.strip() for part in spec.partition(":"))
    if not model:
        raise BadInput(f"The mind {provider} needs a model's name, as in {provider}:MODEL.")
    return find_endpoint(provider.lower(), model)
