"""A Java that is new enough, found or installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from golem.core.cache import Installation
from golem.core.conda import install_from_conda
from golem.core.errors import GolemError

VERSION_LIMIT_SECONDS = 20
CONDA_FOLDERS = ("lib/jvm/bin", "bin", "Library/lib/jvm/bin", "Library/bin")
"""Where conda-forge's package puts the program, on one system or another."""


def provide_java(oldest: int) -> Path:
    home = os.environ.get("JAVA_HOME")
    own = (shutil.which("java", path=Path(home, "bin")) if home else None, shutil.which("java"))
    for found in own:
        if found and _major_version(found) >= oldest:
            return Path(found).absolute()
    cure = f"put Java {oldest} or later on PATH, or use --docker."
    prefix = install_from_conda(
        Installation(f"java-{oldest}", f"Java {oldest}"),
        f"openjdk {oldest}.*",
        cure=f"Check the network, {cure}",
    )
    found = shutil.which("java", path=os.pathsep.join(str(prefix / f) for f in CONDA_FOLDERS))
    if not found or _major_version(found) < oldest:
        raise GolemError(f"The Java in {prefix} does not run. Delete that folder, {cure}")
    return Path(found)


def _major_version(java: str) -> int:
    """0 for one that does not run, such as the placeholder of macOS. Java 8 calls itself 1.8."""
    try:
        answer = subprocess.run(
            [java, "-version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=VERSION_LIMIT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return 0
    major = re.search(rb'version "(?:1\.)?(\d{1,3})', answer.stderr + answer.stdout)
    return int(major[1]) if major else 0
