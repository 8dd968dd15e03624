"""Making any text fit on one line of a file, and comparing it as people would."""

import json
import unicodedata

MAX_SPEECH_CHARACTERS = 256
_UNSHOWABLE = ("Cc", "Cs", "Zl", "Zp")


def one_line(text: str, most: int) -> str:
    """With no line break, it can be no heading and no second entry."""
    line = " ".join(_showable(text).split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def within_bytes(text: str, most: int) -> str:
    data = text.encode(errors="replace")
    return text if len(data) <= most else data[: max(most - 3, 0)].decode(errors="ignore") + "…"


def quote(words: str, most: int = MAX_SPEECH_CHARACTERS) -> str:
    """Someone's words as a JSON string, which they cannot close early."""
    return json.dumps(one_line(words, most), ensure_ascii=False)


def unquote(text: str) -> str:
    """A person who edits a file need not keep the quotes."""
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        return text


def folded(text: str) -> str:
    """Without case, accents and underscores."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text.casefold())
        text = "".join(part for part in parts if not unicodedata.combining(part))
    return text.lower().replace("_", " ")


def key_of(name: str) -> str:
    """The same for "Iron farm", "iron_farm" and "**IRON FARM:**"."""
    return " ".join(folded(name).strip("*#:` \t").split())


def _showable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(c) in _UNSHOWABLE else c for c in text)
