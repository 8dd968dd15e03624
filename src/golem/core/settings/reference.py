"""What each setting means and takes, read from its field and the docstring beneath it."""

import ast
import functools
import inspect
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from golem.core.settings import keys
from golem.core.settings.keys import Key
from golem.core.settings.schema import Settings
from golem.core.validation import Checked, types_in

MAX_BOUND_SHOWN = 10**9


@dataclass(frozen=True)
class Entry:
    """Values are written as TOML."""

    key: Key
    meaning: str
    default: str | None
    example: str | None
    takes: str
    """Such as "1 to 20". Empty where the default and the meaning say enough."""


def entry_of(key: Key) -> Entry:
    field = keys.fields()[key]
    default = field.get_default(call_default_factory=True)
    return Entry(
        key,
        meaning_of(key),
        None if default is None else toml_value(default),
        toml_value(field.examples[0]) if field.examples else None,
        _takes(field),
    )


def tables() -> Iterator[tuple[Key, list[Entry]]]:
    """The top of the file, then each table."""
    for table in ((), *filter(keys.is_table, keys.fields())):
        yield table, [entry_of(key) for key in keys.keys_in(table) if not keys.is_table(key)]


def meaning_of(key: Key) -> str:
    table = type(keys.fields()[key[:-1]].default) if key[:-1] else Settings
    owners = (owner for owner in table.__mro__ if issubclass(owner, Checked))
    return next(filter(None, (_docstrings(owner).get(key[-1]) for owner in owners)), "")


def toml_value(value: Any) -> str:
    value = to_jsonable_python(value)
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{toml_value(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


@functools.cache
def _docstrings(table: type[Checked]) -> dict[str, str]:
    """Pydantic can read them too, but would then do so at every start."""
    (definition,) = ast.parse(inspect.getsource(table)).body
    found = {}
    for pair in itertools.pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found


def _takes(field: FieldInfo) -> str:
    kinds = list(types_in(field.annotation))
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    if words and int not in kinds and float not in kinds:
        return ", ".join(map(toml_value, words))
    bounds = _bounds(field)
    least = bounds.get("ge", bounds.get("gt"))
    if least is None or not 0 < bounds.get("le", 0) <= MAX_BOUND_SHOWN:
        return ""
    return f"{'' if 'ge' in bounds else 'above '}{toml_value(least)} to {toml_value(bounds['le'])}"


def _bounds(field: FieldInfo) -> dict[str, float]:
    rules = list(field.metadata)
    for kind in types_in(field.annotation):
        for note in get_args(kind)[1:] if get_origin(kind) is Annotated else ():
            rules += note.metadata if isinstance(note, FieldInfo) else [note]
    pairs = itertools.product(rules, ("ge", "gt", "le"))
    return {name: bound for rule, name in pairs if (bound := getattr(rule, name, None)) is not None}
