"""How a mind reaches its models. A replay puts the log in their place."""

from contextlib import AbstractAsyncContextManager
from typing import get_args

from golem.core.errors import BadInput
from golem.core.events import Role
from golem.core.settings import Settings
from golem.mind.model.endpoint import Endpoint, find_endpoint
from golem.mind.model.line import HttpLine, Line


class Exchange:
    def endpoints(self, player: str, settings: Settings) -> dict[Role, Endpoint]:
        """Of the roles that have a model."""
        specs = {role: getattr(settings.model, role) for role in get_args(Role)}
        specs["player"] = player
        return {role: self.endpoint(spec) for role, spec in specs.items() if spec}

    def endpoint(self, spec: str) -> Endpoint:
        """Raises BadInput for a missing key or a malformed address."""
        provider, model = split_spec(spec)
        if not model:
            raise BadInput(f"The mind {provider} needs a model's name, such as {provider}:MODEL.")
        return find_endpoint(provider, model)

    def dial(self, endpoint: Endpoint) -> AbstractAsyncContextManager[Line]:
        return HttpLine(endpoint)

    async def successor(self) -> Endpoint | None:
        """Asked before each decision: the model that takes over every role from here on."""
        return None


def split_spec(spec: str) -> tuple[str, str]:
    kind, _, model = spec.partition(":")
    return kind.strip().lower(), model.strip()
