"""Minds that ask a language model what to do."""

from golem.core.tables.model import ModelSettings
from golem.mind.base import Mind
from golem.mind.model.endpoint import PROVIDERS, find_endpoint

__all__ = ["PROVIDERS", "model_mind"]


def model_mind(provider: str, model: str, settings: ModelSettings) -> Mind:
    """Raises BadInput for a missing key or a malformed address, and calls nobody.

    This blocks for seconds while the providers' libraries load: call it before the game starts.
    """
    endpoint = find_endpoint(provider, model)

    from golem.mind.model.mind import ModelMind

    return ModelMind(endpoint, settings)
