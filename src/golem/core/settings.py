"""Every setting. It comes from a flag, else a variable, else the file, else its default."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from golem.core.errors import BadInput, quoted
from golem.core.faults import NO_FAULTS, Faults
from golem.core.players import player_name
from golem.core.tables.budget import BudgetSettings
from golem.core.tables.chat import ChatSettings
from golem.core.tables.connection import ConnectionSettings
from golem.core.tables.control import ControlSettings
from golem.core.tables.drive import DriveSettings
from golem.core.tables.local_server import LocalServerSettings
from golem.core.tables.memory import MemorySettings
from golem.core.tables.model import ModelSettings
from golem.core.tables.perception import PerceptionSettings
from golem.core.tables.reflexes import ReflexSettings
from golem.core.tables.screenshot import ScreenshotSettings
from golem.core.toml import read_toml
from golem.core.validation import Checked, explain

DEFAULT_FILE = Path("golem.toml")
VARIABLE_PREFIX = "GOLEM_"
KEYED_MIND = "anthropic:claude-sonnet-4-6"
SPEEDS = (0.05, 10_000)

Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Players = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=64)]], Field(max_length=1000)
]
Difficulty = Literal["peaceful", "easy", "normal", "hard"]


def _default_mind() -> str:
    """Golem's own key asks for a model. A provider's key that merely lies about does not."""
    return KEYED_MIND if os.environ.get("GOLEM_ANTHROPIC_API_KEY") else "instinct"


def _speed(value: object) -> float | None:
    text = str(value).strip().lower()
    if text == "max":
        return None
    try:
        if SPEEDS[0] <= float(text) <= SPEEDS[1]:
            return float(text)
    except ValueError:
        pass
    raise BadInput(f"{quoted(text)} is not a speed. Give max, or {SPEEDS[0]} to {SPEEDS[1]}.")


class Region(Checked):
    start: tuple[int, int, int] = Field(alias="from")
    end: tuple[int, int, int] = Field(alias="to")


class Settings(Checked):
    name: Annotated[str, AfterValidator(player_name)] = "Clay"
    mind: str = Field(default_factory=_default_mind)
    goal: Annotated[str, Field(max_length=4000)] | None = None
    persona: Annotated[str, Field(max_length=4000)] | None = None
    """Who the character is, in a few sentences."""
    owners: Players = []
    """Players who may stop it, set its goals and get its items."""
    trusted: Players = []
    """Players who may set its goals and get its items."""
    ignored: Players = []
    """Players whose chat it never hears."""
    pvp: bool = False
    """Whether it may attack players. It never attacks an owner or a trusted player."""
    sight: Literal["exposed", "all"] = "exposed"
    server: str | None = None
    seed: Seed = 1
    difficulty: Difficulty = "normal"
    """Of the embedded world. A task sets its own."""
    speed: Annotated[float | None, BeforeValidator(_speed)] = 1.0
    """Of the embedded world, in multiples of real time. None is as fast as it can."""
    save_world: bool = True
    """Whether the embedded world is kept from one run to the next."""
    view_distance: Annotated[int, Field(ge=2, le=16)] = 6
    spawn_protection: Annotated[int, Field(ge=0, le=64)] = 0
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Path(".golem")
    gap_jumps: bool = False
    protected: Annotated[list[Region], Field(max_length=1000)] = []
    reflexes: ReflexSettings = ReflexSettings()
    model: ModelSettings = ModelSettings()
    budget: BudgetSettings = BudgetSettings()
    perception: PerceptionSettings = PerceptionSettings()
    screenshot: ScreenshotSettings = ScreenshotSettings()
    memory: MemorySettings = MemorySettings()
    drive: DriveSettings = DriveSettings()
    chat: ChatSettings = ChatSettings()
    connection: ConnectionSettings = ConnectionSettings()
    control: ControlSettings = ControlSettings()
    local_server: LocalServerSettings = LocalServerSettings()
    faults: Faults = NO_FAULTS


def load_settings(file: Path | None = None, **flags: object) -> Settings:
    """A flag that was not given is None. Only the default file may be absent."""
    file = file or Path(os.environ.get("GOLEM_CONFIG") or DEFAULT_FILE)
    layers = [(str(file), read_toml(file))] if file != DEFAULT_FILE or file.exists() else []
    layers += _variables(Settings, VARIABLE_PREFIX)
    layers += [(f"--{k.replace('_', '-')}", {k: v}) for k, v in flags.items() if v is not None]
    merged: dict[str, Any] = {}
    for origin, layer in layers:
        try:
            Settings.model_validate(layer)
        except ValidationError as error:
            raise BadInput(f"{origin}: {explain(error)}") from None
        merged = _overlay(merged, layer)
    return Settings.model_validate(merged)


def _variables(table: type[Checked], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """`max_tokens` under `[model]` is GOLEM_MODEL_MAX_TOKENS."""
    for key, field in table.model_fields.items():
        variable = prefix + key.upper()
        if isinstance(field.default, Checked):
            for name, layer in _variables(type(field.default), f"{variable}_"):
                yield name, {key: layer}
        elif value := os.environ.get(variable):
            yield variable, {key: value}


def _overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    tables = {k: _overlay(under.get(k, {}), v) for k, v in over.items() if isinstance(v, Mapping)}
    return {**under, **over, **tables}
