"""Rewrites the reference in docs/settings.md from the settings' fields."""

from pathlib import Path

from golem.core.settings import keys
from golem.core.settings.reference import Entry, meaning_of, tables

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
MARK = "<!-- What follows is written by scripts/settings_doc.py. -->\n"


def page() -> str:
    """The page as it should be."""
    lines = []
    for table, entries in tables():
        if table:
            shared = " All characters share it." if keys.why_shared(table) else ""
            lines += ["", f"### `[{'.'.join(table)}]`", "", meaning_of(table) + shared]
        else:
            lines += ["", "### At the top of the file"]
        lines += ["", "| Key | Default | Takes | Meaning |", "|---|---|---|---|"]
        lines += map(_row, entries)
    prose = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return prose + MARK + "\n".join(lines) + "\n"


def _row(entry: Entry) -> str:
    is_shared = len(entry.key) == 1 and entry.key != ("name",) and keys.why_shared(entry.key)
    cells = (
        f"`{entry.key[-1]}`",
        f"`{entry.default}`" if entry.default else "unset",
        entry.takes,
        entry.meaning + (" Shared." if is_shared else ""),
    )
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
