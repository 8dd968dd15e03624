"""The `[faults]` table: the ways in which the embedded world can act like a struggling server."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationError

from golem.core.clock import TICKS_PER_SECOND, parse_duration
from golem.core.errors import BadInput, quoted
from golem.core.validation import Checked, explain, spelled_as

MAX_INPUT_LAG_TICKS = 5 * TICKS_PER_SECOND
MAX_CHUNK_DELAY_TICKS = 40 * TICKS_PER_SECOND
MAX_DISCONNECTS = 1000


def _ticks(value: object) -> int:
    """A bare number is ticks."""
    text = str(value).strip()
    return parse_duration(f"{text}t" if text.isdecimal() else text)


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else str(value).split(",")


Ticks = Annotated[int, BeforeValidator(_ticks)]
Chance = Annotated[float, Field(ge=0, le=1)]


class Faults(Checked):
    """Each is off at 0."""

    input_lag: Annotated[Ticks, Field(le=MAX_INPUT_LAG_TICKS)] = 0
    """How much later every input reaches the world: ticks, or a time such as "500ms"."""
    lost_confirmations: Chance = 0
    """The chance that an acknowledgement, or the answer to a click, is not sent."""
    push_back: Chance = 0
    """The chance, for each tick in which the player moves, that it is teleported back."""
    late_chunks: Annotated[Ticks, Field(le=MAX_CHUNK_DELAY_TICKS)] = 0
    """How long after it came into view a column is sent: ticks, or a time such as "3s"."""
    disconnect_at: Annotated[
        tuple[Annotated[Ticks, Field(ge=1)], ...],
        BeforeValidator(_listed),
        Field(max_length=MAX_DISCONNECTS),
    ] = ()
    """When the connection drops, in the time that a player has played, such as ["30s", "2m"]."""
    disconnect_every: Ticks = 0
    """How often the connection drops at random, on average, such as "5m"."""

    def over(self, under: "Faults") -> "Faults":
        """The others, changed by what was stated for these."""
        return under.model_copy(update=self.model_dump(exclude_unset=True))

    def active(self) -> dict[str, int | float | list[int]]:
        return self.model_dump(mode="json", exclude_defaults=True)


NO_FAULTS = Faults()


def parse_fault_flags(flags: Iterable[str]) -> dict[str, str]:
    """The table that flags such as `input_lag=2` stand for."""
    table = {}
    for flag in flags:
        name, equals, value = flag.partition("=")
        if not equals:
            raise BadInput(f"--fault: {quoted(flag)} is not NAME=VALUE, such as input_lag=2.")
        table[spelled_as(name, Faults.model_fields) or name.strip()] = value
    try:
        Faults.model_validate(table)
    except ValidationError as error:
        raise BadInput(f"--fault: {explain(error)}") from None
    return table
