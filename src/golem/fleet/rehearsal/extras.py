"""The mobs, drops and players of a replica, as far as a client can tell what they are."""

import itertools

from golem.body import entities as seen
from golem.core.errors import BadInput
from golem.core.faults import NO_FAULTS
from golem.fleet.rehearsal.knowledge import Knowledge
from golem.game.entities import ENTITY_KINDS
from golem.game.geometry import Vec
from golem.game.items import ITEMS
from golem.game.trades import Listing
from golem.protocol.commands.model import EntityData, VillagerData
from golem.world.connection import Connection
from golem.world.entity import DroppedItem, Entity
from golem.world.mobs.birth import release, summoned_mob
from golem.world.player import Player, Session
from golem.world.species import SPECIES, VEHICLE_HEALTH, VEHICLES
from golem.world.tracking import show
from golem.world.trading import set_up_merchant
from golem.world.world import World

MAX_PLAYERS = 16


def new_player(name: str, uuid: str, number: int, position: Vec) -> Player:
    player = Player(name, position, Session(Connection(NO_FAULTS, ""), moves_itself=False))
    player.uuid, player.entity = uuid or player.uuid, max(number, 0)
    return player


def enter(world: World, player: Player) -> None:
    world.players[player.name] = player
    world.join(player.name)


def add_entities(world: World, known: Knowledge) -> None:
    """Arrows, falling blocks and the like are left out."""
    uuids = {name: uuid for uuid, name in known.players.items()}
    players = (entity for entity in known.entities if entity.kind == "player")
    for other in itertools.islice(players, MAX_PLAYERS):
        _add_bystander(world, other, uuids.get(other.name or "", ""))
    for entity in known.entities:
        if entity.kind != "player" and entity.alive:
            _add_mob(world, entity)
        elif entity.kind == "item" and entity.stack and entity.stack.item in ITEMS:
            world.add(_placed(DroppedItem(entity.stack, entity.position, 0), entity))
        elif entity.kind in VEHICLES:
            vehicle = Entity(ENTITY_KINDS[entity.kind], entity.position, VEHICLE_HEALTH)
            world.add(_placed(vehicle, entity))


def _placed(entity: Entity, original: seen.Entity) -> Entity:
    entity.entity, entity.motion.yaw = max(original.id, 0), original.yaw
    return entity


def _add_bystander(world: World, other: seen.Entity, uuid: str) -> None:
    """It stands where it stood, and picks up what is thrown to it."""
    name = other.name or ""
    if not other.alive or name.lower() in map(str.lower, world.players):
        return
    player = new_player(name, uuid, other.id, other.position)
    player.motion.yaw, player.health = other.yaw, other.looks.health or player.health
    try:
        enter(world, player)
    except BadInput:  # a plugin's figure, with a name that no player can have
        del world.players[name]
        return
    player.session.view.waiting.clear()


def _add_mob(world: World, entity: seen.Entity) -> None:
    looks = entity.looks
    data = EntityData(
        persistent=True, baby=looks.baby, sheared=looks.sheared, colour=looks.colour or "white"
    )
    mob = summoned_mob(world, entity.kind, entity.position, data)
    mob.health = looks.health or mob.health
    mob.max_health, mob.name = max(mob.max_health, mob.health), looks.name or mob.name
    mob.floats = entity.kind not in SPECIES  # it has no will here, and may be one that flies
    _placed(mob, entity)
    release(world, mob)
    show(world, mob, name=looks.name)
    if entity.kind == "villager" or entity.trades:
        offers = tuple(
            (Listing(t.cost, t.second_cost, t.result, t.max_uses, 0, 0.0), t.uses)
            for t in entity.trades
        )
        set_up_merchant(world, mob, VillagerData(looks.profession or "none", offers=offers))
