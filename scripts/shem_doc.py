"""Writes docs/shem.md from src/golem/shem/reference.md and the vocabulary."""

from pathlib import Path

import golem.tools.catalogue  # noqa: F401  (it registers every tool)
from golem.ability.registry import ABILITIES
from golem.shem import reference
from golem.shem.game.vocabulary import vocabulary

PAGE = Path(__file__).parent.parent / "docs" / "shem.md"
MARK = "<!-- Written by scripts/shem_doc.py. Edit src/golem/shem/reference.md instead. -->\n"


def page() -> str:
    """The page as it should be."""
    shipped = [each for each in ABILITIES.values() if each.function.__module__.startswith("golem.")]
    return MARK + reference.text(vocabulary(shipped))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
