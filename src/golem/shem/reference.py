"""The manual of the language, as `shem_doc`, the MCP resource and docs/shem.md give it."""

from importlib import resources


def text() -> str:
    return resources.files("golem.shem").joinpath("reference.md").read_text(encoding="utf-8")
