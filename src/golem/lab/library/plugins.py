"""Imports the user's files and modules that add abilities.

Only the user's own settings name them. Nothing on the way from a log to its replay calls this.
"""

import hashlib
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from golem.core.errors import BadInput, quoted


def load_plugins(plugins: Iterable[str]) -> None:
    """Each is imported once in a process."""
    for plugin in plugins:
        try:
            if plugin.endswith(".py"):
                _load_file(Path(plugin))
            else:
                _load_module(plugin)
        except BadInput as error:
            raise BadInput(f"The plugin {plugin}: {error}") from None
        except Exception as error:
            raise BadInput(f"The plugin {plugin} raised {blame(error)}.") from error


def blame(error: Exception) -> str:
    """The error, and the line that raised it."""
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} at {Path(frame.filename).name}:{frame.lineno}"


def _load_file(path: Path) -> None:
    if not path.is_file():
        raise BadInput("There is no such file. Correct `plugins` in the settings.")
    path = path.resolve()
    # Its own name might hide another module's.
    name = f"golem_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise


def _load_module(name: str) -> None:
    cure = "Name an installed module, or a file that ends in .py."
    if not all(part.isidentifier() for part in name.split(".")):
        raise BadInput(f"{quoted(name)} is no module's name. {cure}")
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise BadInput(f"There is no such module. {cure}") from None
