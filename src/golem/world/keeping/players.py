"""Players to records and back. Each is restored as if it had logged out."""

from collections.abc import Mapping

from golem.core.faults import NO_FAULTS
from golem.game.blocks import block_of, with_properties
from golem.game.geometry import Cell, cell_of, shifted
from golem.game.terrain import ColumnKey
from golem.protocol.inputs import LeaveBed
from golem.world.blocks.beds import leave_bed
from golem.world.blocks.changes import write_block
from golem.world.columns import columns_in
from golem.world.connection import Connection
from golem.world.drops import pop
from golem.world.entity import Entity
from golem.world.keeping import records
from golem.world.keeping.blocks import restore_slots, restore_stack
from golem.world.keeping.records import put, taken
from golem.world.level import Level
from golem.world.player import Player, Session, Sleep
from golem.world.riding import landing_place

ELBOW_ROOM_BLOCKS = 3


def columns_around(cell: Cell) -> list[ColumnKey]:
    reach = ELBOW_ROOM_BLOCKS
    return list(columns_in(shifted(cell, -reach, 0, -reach), shifted(cell, reach, 0, reach)))


def record_player(player: Player) -> records.Player:
    windows = dict.fromkeys((player.window, player.own_window))
    return records.Player(
        taken(records.Body, player, age=0),  # injected faults count a player's ticks in each run
        taken(records.Motion, player.motion),
        taken(records.Living, player),
        taken(records.Life, player),
        taken(records.Inventory, player.inventory),
        loose=[stack for window in windows for stack in window.loose()],
        opened=[block.cell for block in player.window.blocks],
        bed=player.sleep.head if player.sleep else None,
        vehicle=player.seat.vehicle.uuid if player.seat else None,
    )


def restore_player(level: Level, record: records.Player) -> Player:
    session = Session(Connection(NO_FAULTS, ""), moves_itself=False)
    session.connection.close()
    player = Player(record.body.name, record.motion.position, session)
    level.number(player)
    put(record.motion, player.motion)
    for part in (record.body, record.living, record.life):
        put(part, player)
    kept, inventory = record.inventory, player.inventory
    stored = kept.hotbar, kept.storage, kept.armour, kept.offhand
    for slots, contents in zip(inventory.parts, stored, strict=True):
        slots[:] = restore_slots(contents)
    inventory.selected = kept.selected
    return player


def log_out(
    level: Level, player: Player, record: records.Player, by_uuid: Mapping[str, Entity]
) -> None:
    """What leaving would have done. A save cannot do it, because play goes on afterwards."""
    if vehicle := by_uuid.get(record.vehicle or ""):
        _load_around(level, cell_of(vehicle.position))
        player.motion.position = landing_place(level, vehicle)
    if record.bed:
        _load_around(level, record.bed)
        player.sleep = Sleep(record.bed, level.age, player.damage_taken, player.absorption)
        level.sleepers.append(player)
        leave_bed(level, player, LeaveBed())
    for cell in record.opened:
        _load_around(level, cell)
        if block_of(state := level.terrain.get(cell)).name == "barrel":
            write_block(level, cell, with_properties(state, open="false"))
    for stack in record.loose:
        if left := player.inventory.add(restore_stack(stack)):
            pop(level, cell_of(player.eye), left)


def _load_around(level: Level, cell: Cell) -> None:
    for key in columns_around(cell):
        level.terrain.column(key)
