"""Which model plays, and which does each other job, as full "provider:model" specs."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import replace

from golem.core.errors import BadInput
from golem.core.settings.layers import Layer, Stated

PROVIDER_NAMES = ("anthropic", "openai", "ollama")
ROLES = ("player", "writer", "workhorse", "deep", "planner")
KEYED_ROLES = {
    "player": "anthropic:claude-sonnet-4-6",
    "writer": "anthropic:claude-sonnet-4-6",
    "workhorse": "anthropic:claude-haiku-4-5",
    "deep": "anthropic:claude-opus-4-7",
}
"""For someone who set Golem's own key and named no mind."""
MIND, PLAYER = ("mind",), ("model", "player")
_MODELLESS = ("instinct", "scripted")
_FAMILIES = {"anthropic": r"claude-[^:/]+", "openai": r"(gpt-|o\d)[^:/]*"}


def merged_with_roles(layers: Sequence[Layer], *, has_own_key: bool) -> Layer:
    """`layers` run from the lowest to the highest."""
    merged: Layer = {}
    mind = provider = None
    for layer in layers:
        merged |= layer
        mind = _mind_in(layer, provider) or mind
        provider = (mind and _provider_of(mind)) or provider
    if mind is None and has_own_key:
        keyed = {("model", role): Stated(spec, role) for role, spec in KEYED_ROLES.items()}
        merged, mind, provider = keyed | merged, KEYED_ROLES["player"], "anthropic"
    for key in (("model", role) for role in ROLES[1:]):
        if key in merged:
            merged[key] = replace(merged[key], value=_full_spec(merged[key], provider))
    if mind is not None:
        merged[MIND] = Stated(mind, "mind")
        merged[PLAYER] = Stated(mind if _provider_of(mind) else None, "mind")
    return merged


def _mind_in(layer: Layer, provider_below: str | None) -> str | None:
    named = set()
    if mind := layer.get(MIND):
        named.add(_modelless(mind) or _full_spec(mind, None) or mind.value.strip())
    if player := layer.get(PLAYER):
        if not (spec := _modelless(player) or _full_spec(player, provider_below)):
            raise BadInput(
                f"{player.origin}: Put the provider before the model's name: "
                f"{', '.join(f'{name}:MODEL' for name in PROVIDER_NAMES)}."
            )
        named.add(spec)
    if mind and player and len(named) > 1:
        raise BadInput(f"{mind.origin} and {player.origin} name different minds. Keep one.")
    return next(iter(named), None)


def _modelless(stated: Stated) -> str | None:
    word: str = stated.value.strip().lower()
    return word if word in _MODELLESS else None


def _provider_of(spec: str) -> str | None:
    prefix = spec.partition(":")[0].strip().lower()
    return prefix if prefix in PROVIDER_NAMES else None


def _full_spec(stated: Stated, players_provider: str | None) -> str | None:
    """None for a name that could be anyone's, while no model plays."""
    text = stated.value.strip()
    prefix, colon, model = (part.strip() for part in text.partition(":"))
    if provider := _provider_of(text):
        if not model:
            raise BadInput(f"{stated.origin} needs a model's name, as in {provider}:MODEL.")
        return f"{provider}:{model}"
    # Ollama's own names hold colons, and "llama3:8b" is no slip for "ollama:".
    slips = difflib.get_close_matches(prefix.lower(), PROVIDER_NAMES, 1, 0.8)
    if colon and slips and not prefix.lower().startswith("llama"):
        raise BadInput(f"{stated.origin}: Unknown provider. Did you mean {slips[0]!r}?")
    provider = next((p for p, form in _FAMILIES.items() if re.fullmatch(form, text)), None)
    if players_provider == "ollama" and text.startswith("gpt-oss"):  # OpenAI does not host it
        provider = None
    provider = provider or players_provider
    return f"{provider}:{text}" if provider and text else None
