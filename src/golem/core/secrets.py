"""The keys that must not reach a log, whoever says them."""

import os
import re

SECRET_VARIABLE = re.compile(r"\w+_API_KEY|GOLEM_\w+_(TOKEN|PASSWORD)")
SECRET = re.compile(r"(?=.*[0-9-])(?=.*[A-Za-z])[!-~]{8,}")
"""Hiding a placeholder such as "none" or "position" would garble the log."""


def known_secrets() -> list[str]:
    """Longest first, since one may hold another."""
    values = (v.strip(" \"'") for k, v in os.environ.items() if SECRET_VARIABLE.fullmatch(k))
    return sorted(filter(SECRET.fullmatch, values), key=len, reverse=True)
