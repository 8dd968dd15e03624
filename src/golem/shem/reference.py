"""The manual of the language, as `shem_doc`, the MCP resource and docs/shem.md give it.

The prose is reference.md. Each `<!-- name -->` line there becomes a table of the vocabulary.
"""

import re
from collections.abc import Iterable, Mapping
from importlib import resources

from golem.shem.game import vocabulary as game
from golem.shem.host import NONE, REQUIRED, Builtin, Event, Parameter, Vocabulary
from golem.shem.runtime.display import brief
from golem.shem.runtime.language import LANGUAGE

_SHARED_TABLES = {"pos": "pos` and `vec", "float": "int` and `float"}
_COVERED = ("vec", "int")


def text(vocabulary: Vocabulary | None = None) -> str:
    """By default with every built-in, those that a user added too."""
    words = vocabulary or game.vocabulary()
    short = {name for forms in game.SHORT_FORMS for name in forms} | set(LANGUAGE.functions)
    functions = sorted(words.functions.values(), key=lambda each: each.name)
    pure = {name for name, each in LANGUAGE.functions.items() if not each.blocks}
    of_the_world = [each for each in functions if each.name not in pure]
    tables = {
        "globals": _table("Global", words.globals.values()),
        "events": _table("Event", words.events.values()),
        "pure": _table("Function", (f for f in functions if f.name in pure)),
        "senses": _table("Function", (f for f in of_the_world if f.name in short and not f.blocks)),
        "actions": _table("Function", (f for f in of_the_world if f.name in short and f.blocks)),
        "tools": _table("Tool", (f for f in of_the_world if f.name not in short)),
        "members": _members(words.members),
    }
    prose = resources.files("golem.shem").joinpath("reference.md").read_text(encoding="utf-8")
    return re.sub(r"^<!-- (\w+) -->$", lambda mark: tables[mark[1]], prose, flags=re.MULTILINE)


def signature(described: Builtin | Event) -> str:
    parameters = described.parameters
    listed = "" if parameters is None else f"({', '.join(map(_parameter, parameters))})"
    result = described.result if isinstance(described, Builtin) else NONE
    return described.name + listed + ("" if result == NONE else f": {result}")


def _parameter(parameter: Parameter) -> str:
    shown = f"{'...' * parameter.is_rest}{parameter.name}: {parameter.type}"
    return shown if parameter.default is REQUIRED else f"{shown} = {brief(parameter.default)}"


def _members(members: Mapping[str, Mapping[str, Builtin]]) -> str:
    return "\n\n".join(
        f"### `{_SHARED_TABLES.get(kind, kind)}`\n\n{_table('Member', table.values())}"
        for kind, table in members.items()
        if kind not in _COVERED
    )


def _table(heading: str, rows: Iterable[Builtin | Event]) -> str:
    cells = [(f"`{signature(row)}`", " ".join(row.doc.split())) for row in rows]
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in cells]
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *(f"| {line} |" for line in lines)])
