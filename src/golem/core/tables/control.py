"""The `[control]` table of the settings."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr

from golem.core.errors import BadInput
from golem.core.validation import Checked

DEFAULT_PORT = 8770


def _token(value: object) -> object:
    """The error does not quote it, as the usual ones would."""
    text = value.get_secret_value() if isinstance(value, SecretStr) else value
    if not isinstance(text, str) or not re.fullmatch(r"[!-~]{16,256}", text):
        raise BadInput("Give 16 to 256 ASCII characters, in quotes and without spaces.")
    return text


class ControlSettings(Checked):
    enabled: bool = True
    """Whether the control API is served. `golem talk`, `prompt` and `met` need it."""
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_PORT
    """Of the control API, on loopback. With 0, or if the default is taken, any free port."""
    token: Annotated[SecretStr, BeforeValidator(_token)] | None = None
    """The bearer token that the control API asks for. Unset: a random one for each run."""
