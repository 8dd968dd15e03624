"""What one source says about the settings, checked so that an error can name that source."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationError

from golem.core.errors import BadInput, quoted
from golem.core.settings.keys import Key, fields
from golem.core.settings.schema import Settings
from golem.core.validation import Checked, cause_of, types_in

PROVIDER_KEY = re.compile(r"(?<![\w-])sk-(?:ant-|proj-|[\w-]{16})")
KEYS_BELONG = (
    "A provider's key goes in a file named .env, beside golem.toml, on a line such as "
    "ANTHROPIC_API_KEY=... or OPENAI_API_KEY=..., or in a variable of that name."
)


@dataclass(frozen=True)
class Stated:
    value: Any = field(repr=False)
    origin: str
    """Such as "--seed", "GOLEM_SEED" or "golem.toml: seed"."""
    is_secret: bool = False


Layer = dict[Key, Stated]


def checked(key: Key, value: Any, origin: str, *, is_secret: bool = False) -> Stated:
    """A wrong value is an error even where a higher layer would hide it."""
    kinds = list(types_in(fields()[key].annotation))
    if SecretStr not in kinds and any(map(PROVIDER_KEY.search, _texts(value))):
        raise BadInput(f"{origin} holds what looks like a key. Take it out. {KEYS_BELONG}")
    if Path not in kinds:  # a file system may tell the two forms of an accent apart
        value = _composed(value)
    stated = Stated(value, origin, is_secret or SecretStr in kinds)
    try:
        Settings.model_validate(nested({key: stated}))
    except ValidationError as error:
        for problem in error.errors():
            if problem["loc"][: len(key)] == key:  # others concern several keys, and come later
                cause = _discreet(problem) if stated.is_secret else cause_of(problem)
                raise BadInput(f"{origin}: {cause}") from None
    return stated


def nested(layer: Layer) -> dict[str, Any]:
    top: dict[str, Any] = {}
    for key, stated in layer.items():
        table = top
        for depth, name in enumerate(key[:-1], 1):
            table = table.setdefault(name, _preset(fields()[key[:depth]].default))
        table[key[-1]] = stated.value
    return top


def _preset(default: Checked) -> dict[str, Any]:
    """What a table's default states holds even if some of its other keys are set."""
    return default.model_dump(exclude_unset=True)


def _texts(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items]


def _composed(value: Any) -> Any:
    if isinstance(value, list):
        return [unicodedata.normalize("NFC", v) if isinstance(v, str) else v for v in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _discreet(problem: Mapping[str, Any]) -> str:
    """The cause, without the value."""
    if problem["type"] != "value_error":
        return f"{problem['msg']}."
    cause = cause_of(problem)
    texts = _texts(problem["input"])
    for text in texts:
        for form in (text, text.strip(), text.strip().lower()):
            cause = cause.replace(quoted(form), "Its value")
    quotes_more = re.search(r"(?<!\w)'", cause)
    return "It cannot take that value." if quotes_more else cause
