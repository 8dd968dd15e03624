"""Reading the TOML files that people write, however their editor saved them."""

import re
import tomllib
from pathlib import Path
from typing import Any

from golem.core.errors import BadInput, quoted
from golem.core.text import read_text

_LOOKALIKES = {
    "[\u201c\u201d\u2018\u2019]": 'Use straight quotes (").',
    "\u00a0": "It has a no-break space: type a plain one.",
    r'"[A-Za-z]:\\': "Put a Windows path in single quotes.",
}


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.{_hint(text, str(error))}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path} nests too deeply, or holds too long a number.") from None


def _hint(text: str, error: str) -> str:
    place = re.search(r"line (\d+)", error)
    if not place:
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    cures = [cure for pattern, cure in _LOOKALIKES.items() if re.search(pattern, line)]
    return " ".join([f" The line is {quoted(line.strip())}.", *cures])
