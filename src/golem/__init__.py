"""Language models that live in Minecraft as characters.

What this module exports is the public API: `run_task` runs a task with a mind of your own, and
`add_ability` gives every mind a new tool. Each name is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "BadInput",
    "GolemError",
    "Mind",
    "Outcome",
    "Result",
    "Tool",
    "Tools",
    "__version__",
    "add_ability",
    "run_task",
    "run_task_async",
]

from golem.core.version import __version__

if TYPE_CHECKING:
    from golem.core.errors import BadInput, GolemError
    from golem.core.outcome import Outcome
    from golem.lab.library.abilities import add_ability
    from golem.lab.library.minds import Mind
    from golem.lab.library.running import run_task, run_task_async
    from golem.lab.library.tools import Tool, Tools
    from golem.lab.result import Result
else:
    _HOMES = {
        "BadInput": "core.errors",
        "GolemError": "core.errors",
        "Mind": "lab.library.minds",
        "Outcome": "core.outcome",
        "Result": "lab.result",
        "Tool": "lab.library.tools",
        "Tools": "lab.library.tools",
        "add_ability": "lab.library.abilities",
        "run_task": "lab.library.running",
        "run_task_async": "lab.library.running",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'golem' has no attribute {name!r}")
        return getattr(importlib.import_module(f"golem.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
