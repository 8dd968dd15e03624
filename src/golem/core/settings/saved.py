"""What editors do to a file's name."""

import contextlib
from pathlib import Path

from golem.core.errors import BadInput


def lookalike(path: Path) -> Path | None:
    """The file that was meant to be `path`, if that is absent."""
    name = path.name.lower()
    meant = (name, f"{name}.txt", f"{name}.rtf", f"{name}{path.suffix}")
    with contextlib.suppress(OSError):
        if not path.exists():
            others = (other for other in sorted(path.parent.iterdir()) if other.is_file())
            return next((other for other in others if other.name.lower() in meant), None)
    return None


def misnamed(found: Path, path: Path) -> BadInput:
    cure = f"Rename it to {path.name}."
    if found.suffix.lower() == ".rtf":
        cure = f"Save it as plain text, named {path.name}."
    elif found.name.lower() != path.name.lower():
        cure = f"An editor added {found.suffix}, which Windows may hide. {cure}"
    return BadInput(f"There is no {path}, but there is {found}. {cure}")
