"""Takes out of the terrain whatever a character's sight hides.

Under "exposed", a block without a face open to air or water is replaced by a guess. The guess
depends only on what is in sight and on what paths and hazard checks go by, so two lands that differ
in anything else come out the same.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golem.body.search import SEE_THROUGH, Sight
from golem.game.blocks import BLOCKS
from golem.game.geometry import MIN_Y, WORLD_HEIGHT, Cell
from golem.game.terrain import AIR, COLUMN_SHAPE, UNKNOWN, Column, ColumnKey, States
from golem.game.traits import COLLIDES, FALLS, TRAITS, WATER, states_named

Marks = NDArray[np.bool_]
Face = tuple[slice | int, ...]

SOIL_BLOCKS = 3
"""How deep dirt is taken to lie under turf."""
DEEPSLATE_BELOW_Y = 0
ROCK_OF = {"the_nether": "netherrack", "the_end": "end_stone"}

_GUESS = UNKNOWN
_OPEN, _ON_SOIL, _TREE, _COVERS = 1, 2, 4, 8
_TREES = states_named("#logs #leaves")
_KINDS = (
    SEE_THROUGH["exposed"] * _OPEN
    | states_named("grass_block dirt podzol mycelium farmland dirt_path #logs") * _ON_SOIL
    | _TREES * _TREE
    | ((TRAITS & COLLIDES != 0) & ~_TREES) * _COVERS
).astype(np.uint8)


def _when_buried() -> States:
    """Hollows, fluids, what falls and what cannot be dug stay, as the plainest of their kind."""
    table = np.full(UNKNOWN + 1, _GUESS, np.uint16)
    table[SEE_THROUGH["exposed"]] = AIR
    table[SEE_THROUGH["exposed"] & (TRAITS & WATER != 0)] = BLOCKS["water"].default_state
    table[TRAITS & FALLS != 0] = BLOCKS["gravel"].default_state
    kept = states_named("water lava bedrock sand red_sand magma_block powder_snow")
    table[kept] = np.flatnonzero(kept)
    table[states_named("suspicious_sand")] = BLOCKS["sand"].default_state
    return table


_WHEN_BURIED = _when_buried()


class Plot(NamedTuple):
    """A column without the air above it."""

    layers: States
    biome: str

    def column(self) -> Column:
        states = np.zeros(COLUMN_SHAPE, np.uint16)
        states[: len(self.layers)] = self.layers
        return Column(states, self.biome)


def veiled(
    columns: Mapping[ColumnKey, Column], sight: Sight, dimension: str, known: Mapping[Cell, int]
) -> dict[ColumnKey, Plot]:
    """`known` are the states that it knows without seeing them, such as those that it placed."""
    rock = np.full((WORLD_HEIGHT, 1, 1), BLOCKS[ROCK_OF.get(dimension, "stone")].default_state)
    if dimension not in ROCK_OF:
        rock[: DEEPSLATE_BELOW_Y - MIN_Y] = BLOCKS["deepslate"].default_state
    plots = {}
    for key, column in columns.items():
        layers = column.states[: _height(column.states)]
        if sight != "all":
            layers = _guessed(columns, key, layers, rock[: len(layers)].astype(np.uint16))
        plots[key] = Plot(layers, column.biome)
    for (x, y, z), state in known.items() if sight != "all" else ():
        if (plot := plots.get((x >> 4, z >> 4))) and 0 <= y - MIN_Y < len(plot.layers):
            plot.layers[y - MIN_Y, z & 15, x & 15] = state
    return plots


def _height(states: States) -> int:
    filled = np.flatnonzero(states.reshape(WORLD_HEIGHT, -1).max(axis=1))
    return int(filled.max(initial=0)) + 1


def _guessed(
    columns: Mapping[ColumnKey, Column], key: ColumnKey, layers: States, rock: States
) -> States:
    kinds = _KINDS.take(layers)
    seen = _exposed(columns, key, kinds & _OPEN != 0)
    if (trees := kinds & _TREE != 0).any():  # a crown hides its trunk, but everyone knows of it
        seen |= trees & ~np.logical_or.accumulate((kinds & _COVERS != 0)[::-1])[::-1]
    turf, soil = seen & (kinds & _ON_SOIL != 0), np.zeros_like(seen)
    for depth in range(1, SOIL_BLOCKS + 1):
        soil[:-depth] |= turf[depth:]
    states = _WHEN_BURIED.take(layers)
    unknown = states == _GUESS
    np.copyto(states, rock, where=unknown)
    np.copyto(states, BLOCKS["dirt"].default_state, where=unknown & soil)
    np.copyto(states, layers, where=seen)
    return states


def _exposed(columns: Mapping[ColumnKey, Column], key: ColumnKey, is_open: Marks) -> Marks:
    (x, z), height = key, len(is_open)
    exposed = np.zeros_like(is_open)
    exposed[-1] = True
    for axis in range(3):
        these, those = exposed.swapaxes(0, axis), is_open.swapaxes(0, axis)
        these[1:] |= those[:-1]
        these[:-1] |= those[1:]
    sides: dict[ColumnKey, tuple[Face, Face]] = {
        (x + 1, z): (np.s_[:, :, 15], np.s_[:height, :, 0]),
        (x - 1, z): (np.s_[:, :, 0], np.s_[:height, :, 15]),
        (x, z + 1): (np.s_[:, 15, :], np.s_[:height, 0, :]),
        (x, z - 1): (np.s_[:, 0, :], np.s_[:height, 15, :]),
    }
    for near, (own, facing) in sides.items():
        if column := columns.get(near):
            exposed[own] |= SEE_THROUGH["exposed"].take(column.states[facing])
    return exposed
