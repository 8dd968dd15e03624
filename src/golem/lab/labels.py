"""How a run names its minds: a team as "a + b", and a fork as "a -> b after 2"."""

import itertools
import re

from golem.core.events import RunStarted

BETWEEN_MINDS = " + "
BEFORE_FORK = " -> "
JOINTS = re.compile(r"( \+ | -> | after \d+)")
"""All that stands between the specs of a label."""


def team_leader(label: str) -> str:
    """The first agent's mind. The models for other jobs are those that go with it."""
    return f" {label} ".split(BETWEEN_MINDS)[0].strip()


def first_mind(label: str) -> str:
    """One agent's mind before any fork."""
    return label.partition(BEFORE_FORK)[0].strip()


def minds_by_agent(start: RunStarted) -> dict[str, str]:
    """Empty unless the task has `[[agents]]`."""
    try:
        names = [str(agent["name"]) for agent in (start.recipe or {})["task"]["agents"]]
    except (KeyError, TypeError):
        return {}
    return dict(zip(names, itertools.cycle(start.mind.split(BETWEEN_MINDS))))


def is_free(spec: str) -> bool:
    """Whether it is a model that runs on the user's own machine."""
    return spec.lower().startswith("ollama:")
