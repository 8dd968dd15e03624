"""The `[shem]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked

MAX_RUN_SECONDS = 3600


class ShemSettings(Checked):
    """The limits of one run of a script. A run that breaks one ends; no `catch` can stop that."""

    run_seconds: Annotated[float, Field(gt=0, le=MAX_RUN_SECONDS)] = 600
    """Game time for a run that asks for no other. An hour is the most."""
    grace_seconds: Annotated[float, Field(ge=0, le=60)] = 5
    """How long `finally` blocks may go on after a timeout, a cancellation or a lost race."""
    blocking_calls: Annotated[int, Field(ge=1, le=100_000)] = 2000
    """Actions and other calls that take game time. A `wait` is not counted."""
    iterations: Annotated[int, Field(ge=1, le=10_000_000)] = 100_000
    """Passes of all loops together. It also scales how much a run may compute without a pause."""
    depth: Annotated[int, Field(ge=1, le=1000)] = 64
    """Calls within calls."""
    parallel_blocks: Annotated[int, Field(ge=1, le=64)] = 8
    """Blocks of one `parallel` or `race`."""
    spawns: Annotated[int, Field(ge=0, le=128)] = 16
    """`spawn` blocks under way at once."""
    string_characters: Annotated[int, Field(ge=1000, le=1_000_000)] = 100_000
    """The length of any string."""
    collection_items: Annotated[int, Field(ge=100, le=100_000)] = 10_000
    """The length of any list, and the size of any map."""
    memory_mb: Annotated[int, Field(ge=1, le=256)] = 8
    """What all of a run's values may take together, in megabytes."""
