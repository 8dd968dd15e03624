"""tp, summon, kill, damage and effect."""

from golem.game.entities import ENTITY_KINDS
from golem.game.geometry import WORLD_RADIUS, Vec, angles_toward
from golem.protocol.commands import model
from golem.world import effects, health, movement
from golem.world.commands import targets
from golem.world.commands.failures import CommandFailed, NothingChanged
from golem.world.commands.targets import titled
from golem.world.entity import DroppedItem, Entity, Living
from golem.world.level import Level
from golem.world.mobs.birth import release, summoned_mob
from golem.world.mobs.mob import Mob
from golem.world.projectiles import Projectile
from golem.world.species import VEHICLE_HEALTH, VEHICLES
from golem.world.tracking import show
from golem.world.trading import set_up_merchant

MAX_ENTITIES = 10_000


def teleport(level: Level, command: model.Teleport) -> str:
    moved, rotation = targets.entities(level, command.targets), command.rotation
    if isinstance(command.destination, model.Selector):
        [host] = targets.entities(level, command.destination)
        point, rotation = host.position, (host.motion.yaw, host.pitch)
    else:
        point = _point(level, command.destination)
    if isinstance(command.facing, model.Selector):
        [faced] = targets.entities(level, command.facing)
        rotation = angles_toward(point, faced.eye if command.facing_eyes else faced.position)
    elif command.facing:
        rotation = angles_toward(point, _point(level, command.facing))
    for entity in moved:
        movement.teleport(level, entity, point, *rotation or (entity.motion.yaw, entity.pitch))
    return "Teleported {} to {:f}, {:f}, {:f}".format(targets.described(moved), *point)


def _point(level: Level, position: model.Position) -> Vec:
    point = position.point(targets.origin(level))
    if max(map(abs, point)) >= WORLD_RADIUS:
        raise CommandFailed("Invalid position for teleport", "It is outside the world.")
    return point


def summon(level: Level, command: model.Summon) -> str:
    kind, data, point = ENTITY_KINDS[command.kind], command.data, _point(level, command.position)
    if kind.hostile and level.difficulty == "peaceful":
        raise CommandFailed("Monsters cannot be summoned in Peaceful difficulty")
    if len(level.entities) >= MAX_ENTITIES:
        raise CommandFailed("Unable to summon entity", f"The world holds {MAX_ENTITIES} already.")
    if kind.name == "item" and data.stack:
        entity: Entity = DroppedItem(data.stack, point, data.pickup_delay)
    elif kind.living:
        entity = summoned_mob(level, kind.name, point, data)
    elif kind.name in ("arrow", "trident"):
        entity = Projectile(kind.name, point)
    else:
        entity = Entity(kind, point, VEHICLE_HEALTH if kind.name in VEHICLES else 1)
    entity.health = min(data.health or entity.health, entity.max_health)
    entity.name, entity.tags = data.name or entity.name, data.tags
    entity.floats, entity.invulnerable = data.floats, data.invulnerable
    entity.motion.velocity = data.velocity
    entity.motion.yaw, entity.pitch = data.rotation
    entity.saddled = data.saddled
    if isinstance(entity, Mob):
        release(level, entity)
    else:
        level.add(entity)
    if data.name:
        show(level, entity, name=data.name)
    if kind.name == "villager":
        set_up_merchant(level, entity, data.villager)
    return f"Summoned new {entity.name}"


def kill(level: Level, command: model.Kill) -> str:
    doomed = targets.entities(level, command.targets)
    for entity in doomed:
        health.kill(level, entity)
    return f"Killed {targets.described(doomed)}"


def damage(level: Level, command: model.Damage) -> str:
    [target] = targets.entities(level, command.target)
    attacker = targets.entities(level, command.attacker)[0] if command.attacker else None
    if not health.hurt(level, target, command.amount, command.cause, attacker):
        raise CommandFailed(
            "Target is invulnerable to the given damage type",
            "Or it was hurt as much a moment ago.",
        )
    return f"Applied {command.amount} damage to {target.name}"


def give_effects(level: Level, command: model.GiveEffect) -> str:
    affected = [
        living
        for living in _living(level, command.targets)
        if effects.give_effect(level, living, command.effect, command.level, command.ticks)
    ]
    if not affected:
        raise NothingChanged(
            "Unable to apply this effect (target is either immune to effects, "
            "or has something stronger)"
        )
    return f"Applied effect {titled(command.effect)} to {targets.described(affected, 'targets')}"


def clear_effects(level: Level, command: model.ClearEffect) -> str:
    ended = [
        (living, effect)
        for living in _living(level, command.targets)
        for effect in living.effects
        if command.effect in (None, effect)
    ]
    if not ended:
        lack = "doesn't have the requested effect" if command.effect else "has no effects to remove"
        raise NothingChanged(f"Target {lack}")
    for living, effect in ended:
        effects.clear_effect(living, effect)
    which = f"effect {titled(command.effect)}" if command.effect else "every effect"
    cured = list(dict.fromkeys(living for living, _ in ended))
    return f"Removed {which} from {targets.described(cured, 'targets')}"


def _living(level: Level, selector: model.Selector) -> list[Living]:
    return [entity for entity in targets.entities(level, selector) if isinstance(entity, Living)]
