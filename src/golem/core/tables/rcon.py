"""The `[rcon]` table of the settings."""

from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr

from golem.core.errors import BadInput
from golem.core.validation import Checked

DEFAULT_PORT = 25575
MAX_PASSWORD_CHARACTERS = 256


def _password(value: object) -> object:
    """The error does not quote it, as the usual ones would."""
    text = value.get_secret_value() if isinstance(value, SecretStr) else value
    if not (isinstance(text, str) and text.isprintable()) or not (
        0 < len(text) <= MAX_PASSWORD_CHARACTERS
    ):
        raise BadInput(f"Give 1 to {MAX_PASSWORD_CHARACTERS} characters on one line, in quotes.")
    return text


class RconSettings(Checked):
    port: Annotated[int, Field(ge=0, le=65535)] | None = Field(default=None, examples=[25575])
    """Of the server's remote console. Unset: as found in the data folder, else 25575."""
    password: Annotated[SecretStr, BeforeValidator(_password)] | None = None
    """Unset: the one that `golem world` or `golem server` keeps in the data folder."""
