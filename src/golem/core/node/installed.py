"""What is there of Node and its packages, without installing anything."""

import hashlib
import os
from pathlib import Path

from golem.core.cache import cache_folder
from golem.core.node import OLDEST_NODE, SHIPPED_PACKAGE, _node_on_path


def installed_node() -> Path | None:
    cached = cache_folder() / f"node-{OLDEST_NODE}"
    executable = cached / ("node.exe" if os.name == "nt" else "bin/node")
    return _node_on_path() or (executable if cached.is_dir() else None)


def installed_packages() -> Path | None:
    digest = hashlib.sha256((SHIPPED_PACKAGE / "package-lock.json").read_bytes()).hexdigest()[:16]
    folder = cache_folder() / f"npm-{digest}"
    return folder if folder.is_dir() else None
