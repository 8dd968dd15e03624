"""The `[budget]` table of the settings."""

import contextlib
from typing import Annotated, Final, Literal

from pydantic import BeforeValidator

from golem.core.errors import BadInput, quoted
from golem.core.validation import Checked

UNLIMITED: Final = "unlimited"
MAX_LIMIT = 10**15


def _amount(value: object) -> float | str:
    text = str(value).strip().lower()
    if text == UNLIMITED:
        return UNLIMITED
    with contextlib.suppress(ValueError):
        if 0 <= (amount := float(text.removeprefix("$"))) <= MAX_LIMIT:
            return amount
    raise BadInput(
        f'{quoted(str(value))} is not a limit. Give a number from 0 up, or "{UNLIMITED}".'
    )


def _count(value: object) -> int | str:
    amount = _amount(value)
    if isinstance(amount, str):
        return amount
    if not amount.is_integer() or "$" in str(value):
        raise BadInput(f"{quoted(str(value))} is not a count. Give a whole number.")
    return int(amount)


Dollars = Annotated[float | Literal["unlimited"], BeforeValidator(_amount)]
Count = Annotated[int | Literal["unlimited"], BeforeValidator(_count)]


class BudgetSettings(Checked):
    """Each character's own limits. 0 allows no model call, and "unlimited" lifts a limit."""

    usd_per_hour: Dollars = 2.0
    """Dollars in any hour of wall time. 0 allows no call; "unlimited" lifts this or any limit."""
    usd_total: Dollars = 10.0
    """Dollars over all runs, until `golem cost --reset-budget NAME`."""
    tokens_per_hour: Count = 5_000_000
    """Input and output tokens in any hour, cached ones too. Bounds a model with no known price."""
    tokens_total: Count = UNLIMITED
    """Input and output tokens over all runs."""
    turns_per_hour: Count = 400
    """Model calls in any hour, in all roles together."""
    turns_total: Count = UNLIMITED
    """Model calls over all runs."""
