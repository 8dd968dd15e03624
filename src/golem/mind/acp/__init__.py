"""Minds that are coding agents, spoken to over the Agent Client Protocol."""

from golem.core.settings import Settings
from golem.mind.base import Mind
from golem.mind.terms import Terms

__all__ = ["acp_mind", "is_acp"]


def is_acp(spec: str) -> bool:
    return spec.partition(":")[0].strip().lower() == "acp"


def acp_mind(spec: str, settings: Settings, terms: Terms | None = None) -> Mind:
    """Raises BadInput for a command that cannot be found. Starts nothing."""
    from golem.mind.acp.mind import AcpMind

    return AcpMind(spec, settings, terms or Terms())
