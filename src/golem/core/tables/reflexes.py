"""The `[reflexes]` table of the settings."""

from typing import Annotated

from pydantic import Field

from golem.core.validation import Checked

Points = Annotated[int, Field(ge=0, le=20)]
Blocks = Annotated[float, Field(ge=1, le=32)]


class ReflexSettings(Checked):
    auto_respawn: bool = True
    bunker: bool = True
    self_preservation: bool = True
    self_defense: bool = True
    cowardice: bool = False
    auto_eat: bool = True
    unstuck: bool = True
    armor: bool = True
    item_collecting: bool = True
    idle_staring: bool = True

    bunker_health: Points = 8
    eating_food: Points = 14
    defense_radius: Blocks = 4
    cowardice_radius: Blocks = 8

    def all_off(self) -> "ReflexSettings":
        return self.model_copy(update={name: False for name, value in self if value is True})
