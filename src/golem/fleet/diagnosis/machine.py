"""Checks of this computer: the data folder, Node and its packages."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from golem.core.cache import cache_folder
from golem.core.node import (
    NODE_FOLDER,
    OLDEST_NODE,
    VERSION_LIMIT_SECONDS,
    installed_node,
    installed_packages,
)
from golem.fleet.diagnosis.finding import Finding

DATA_ROOM_MB = 50
INSTALL_ROOM_MB = 1000


def check_data_folder(folder: Path) -> Finding:
    if obstacle := _obstacle(folder, DATA_ROOM_MB):
        message = f"{obstacle} Make room, or choose another folder with data_dir or --data-dir."
        return Finding("data folder", "failed", message)
    return Finding("data folder", "ok", f"{folder} can be written.")


def check_node(*, is_needed: bool) -> list[Finding]:
    node, packages = installed_node(), installed_packages()
    findings = [
        _node(node) if node else _absent("node", f"Node {OLDEST_NODE} or later, with npm,"),
        _packages(packages) if packages else _absent("packages", "Mineflayer (600 MB)"),
    ]
    if is_needed:
        return findings
    unneeded = "Not ready, and needed only to play on a server."
    return [f if f.status == "ok" else Finding(f.check, "ok", unneeded) for f in findings]


def _node(node: Path) -> Finding:
    try:
        answer = subprocess.run(
            [node, "--version"], capture_output=True, timeout=VERSION_LIMIT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        folder = cache_folder() / NODE_FOLDER
        message = f"{node} does not run. Delete {folder}, and Golem will install it again."
        return Finding("node", "failed", message)
    return Finding("node", "ok", f"{answer.stdout.decode(errors='replace').strip()} at {node}.")


def _packages(folder: Path) -> Finding:
    if not (folder / "node_modules" / "mineflayer" / "package.json").is_file():
        message = f"Mineflayer is damaged. Delete {folder}, and Golem will install it again."
        return Finding("packages", "failed", message)
    return Finding("packages", "ok", f"Mineflayer is in {folder}.")


def _absent(check: str, title: str) -> Finding:
    if obstacle := _obstacle(cache_folder(), INSTALL_ROOM_MB):
        cure = "Set GOLEM_CACHE_DIR to a folder that is writable and has 1 GB free."
        return Finding(check, "failed", f"{title} cannot be installed. {obstacle} {cure}")
    cure = f"`golem up` will download it into {cache_folder()}, which needs the network."
    return Finding(check, "warning", f"{title} is not installed yet. {cure}")


def _obstacle(folder: Path, room_mb: int) -> str | None:
    """Why the folder cannot be made or written. It leaves nothing behind."""
    folder = folder.absolute()
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    try:
        with tempfile.TemporaryFile(dir=nearest):
            free_mb = shutil.disk_usage(nearest).free // 10**6
    except OSError as error:
        return f"Cannot write in {nearest}: {error.strerror}."
    return f"{nearest} has only {free_mb} MB free." if free_mb < room_mb else None
