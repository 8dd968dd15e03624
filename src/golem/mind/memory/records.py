"""The JSON files of a world: lists of things at positions, and the blocks that it placed."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError

from golem.ability.arguments import BlockId, Position
from golem.core.errors import BadInput, quoted
from golem.core.validation import Checked, explain
from golem.game.geometry import Cell
from golem.mind.memory.shelf import Form

_DIMENSIONS = {"nether": "the_nether", "end": "the_end"}


def _plain_dimension(text: str) -> str:
    name = "_".join(text.lower().split()).removeprefix("minecraft:")
    return _DIMENSIONS.get(name, name)


Dimension = Annotated[str, AfterValidator(_plain_dimension)]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class Located(Checked):
    position: Position
    dimension: Dimension = "overworld"
    date: Text = ""

    @property
    def where(self) -> str:
        elsewhere = "" if self.dimension == "overworld" else f" in {self.dimension}"
        return f"{list(self.position)}{elsewhere}"


class Place(Located):
    name: str
    note: Text = ""

    def __str__(self) -> str:
        return f"{self.name} at {self.where}" + (f": {self.note}" if self.note else "")


class Death(Located):
    cause: Text = ""

    def __str__(self) -> str:
        return f"Died at {self.where}: {json.dumps(self.cause, ensure_ascii=False)}"


class Sighting(Located):
    """`position` is one of the `count` blocks."""

    kind: str
    count: int = 1
    own: bool = False

    def __str__(self) -> str:
        return f"{'my ' * self.own}{self.kind} at {self.where}, {self.count} seen"


Record = TypeVar("Record", bound=Located)
Placed = dict[str, dict[Cell, str]]
"""By dimension, oldest first."""


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_table)
    except json.JSONDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip()
        raise BadInput(
            f"line {error.lineno} is not valid JSON ({error.msg}): {quoted(line)}. "
            "JSON takes straight double quotes, no comments, and no comma after a last entry."
        ) from None
    except BadInput:
        raise
    except (RecursionError, ValueError):
        raise BadInput("It nests too deeply, or holds too long a number.") from None


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key.strip().lower() in table:
            raise BadInput(f"{quoted(key)} is given twice in one entry. Remove one.")
        table[key.strip().lower()] = value
    return table


def _validated(adapter: TypeAdapter[Any], text: str) -> Any:
    try:
        return adapter.validate_python(parse_json(text))
    except ValidationError as error:
        raise BadInput(explain(error)) from None


def _list_of(kind: type[Record]) -> Form[list[Record]]:
    def parse(text: str) -> list[Record]:
        return _validated(TypeAdapter(list[kind]), text) if text.strip() else []  # type: ignore[valid-type]

    def render(records: list[Record]) -> str:
        return f"[{_lines(map(_row, records), '  ')}]\n"

    return Form(parse, render)


def _row(record: Located) -> str:
    """What it is comes before where it is."""
    fields = sorted(record, key=lambda field: field[0] in Located.model_fields)
    told = {key: value for key, value in fields if value != "" and value is not False}
    return json.dumps(told, ensure_ascii=False)


def _lines(rows: Iterable[str], indent: str) -> str:
    body = ",\n".join(indent + row for row in rows)
    return f"\n{body}\n{indent[2:]}" if body else ""


def _parse_placed(text: str) -> Placed:
    if not text.strip():
        return {}
    tables = _validated(TypeAdapter(dict[Dimension, dict[BlockId, list[Position]]]), text)
    return {
        dimension: {cell: name for name, cells in table.items() for cell in cells}
        for dimension, table in tables.items()
    }


def _render_placed(placed: Placed) -> str:
    parts = []
    for dimension, blocks in placed.items():
        cells: dict[str, list[Cell]] = {}
        for cell, name in blocks.items():
            cells.setdefault(name, []).append(cell)
        rows = (f'"{name}": {json.dumps(cells[name], separators=(",", ":"))}' for name in cells)
        parts.append(f"{json.dumps(dimension)}: {{{_lines(rows, '    ')}}}")
    return f"{{{_lines(parts, '  ')}}}\n"


PLACES = _list_of(Place)
DEATHS = _list_of(Death)
SIGHTINGS = _list_of(Sighting)
PLACED = Form(_parse_placed, _render_placed)
