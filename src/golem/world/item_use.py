"""A right click with an item on nothing, and holding the button down."""

from golem.game.items import ITEMS
from golem.game.meals import MAX_FOOD, MEALS, Meal
from golem.game.stack import Stack
from golem.protocol.inputs import ReleaseItem, UseItem
from golem.world.blocks.buckets import VESSELS, use_vessel
from golem.world.drops import throw
from golem.world.effects import clear_effect, give_effect
from golem.world.fishing import ROD, use_rod
from golem.world.hunger import feed
from golem.world.inventory import less
from golem.world.level import Level
from golem.world.player import Player, Using
from golem.world.projectiles import release_bow
from golem.world.riding import place_boat
from golem.world.species import BOATS
from golem.world.tracking import show


def use_item(level: Level, player: Player, message: UseItem) -> None:
    offhand = message.offhand
    stack = player.inventory.in_hand(offhand)
    if not stack or player.using:
        return
    if _can_be_held_in_use(player, stack.item):
        _set_using(level, player, Using(stack.item, offhand))
    elif stack.item == ROD:
        use_rod(level, player, offhand)
    elif stack.item in VESSELS:
        use_vessel(level, player, offhand)
    elif stack.item in BOATS:
        place_boat(level, player, stack, offhand)
    else:
        _put_on(player, stack, offhand)


def release_item(level: Level, player: Player, message: ReleaseItem) -> None:
    if (using := player.using) and using.item == "bow":
        release_bow(level, player, using.ticks, offhand=using.offhand)
    stop_using(level, player)


def stop_using(level: Level, player: Player) -> None:
    if player.using:
        _set_using(level, player, None)


def tick_item_use(level: Level, player: Player) -> None:
    using = player.using
    if not using:
        return
    stack = player.inventory.in_hand(using.offhand)
    if not stack or stack.item != using.item:
        stop_using(level, player)
        return
    using.ticks += 1
    meal = MEALS.get(using.item)
    if meal and using.ticks >= meal.ticks:
        stop_using(level, player)
        _use_up(level, player, stack, using.offhand, meal.leaves)
        _digest(level, player, using.item, meal)


def _set_using(level: Level, player: Player, using: Using | None) -> None:
    player.using = using
    show(level, player, using_item=using is not None)


def _can_be_held_in_use(player: Player, item: str) -> bool:
    if item in MEALS:
        return player.food < MAX_FOOD or not MEALS[item].needs_hunger
    if item == "bow":
        return any("arrows" in ITEMS[stack.item].tags for stack in player.inventory)
    return item == "shield"


def _use_up(level: Level, player: Player, stack: Stack, offhand: bool, leaves: str | None) -> None:
    rest, remainder = less(stack, 1), Stack(leaves) if leaves else None
    player.inventory.put_in_hand(offhand, rest or remainder)
    if rest and remainder and player.inventory.add(remainder):
        throw(level, player, remainder)


def _digest(level: Level, player: Player, item: str, meal: Meal) -> None:
    if food := ITEMS[item].food:
        feed(player, food.points, food.saturation)
    for effect in [effect for effect in player.effects if meal.cures_all or effect in meal.cures]:
        clear_effect(player, effect)
    for dose in meal.doses:
        if level.rng.random() < dose.chance:
            give_effect(level, player, dose.effect, dose.level, dose.ticks)


def _put_on(player: Player, stack: Stack, offhand: bool) -> None:
    """Armour changes places with what is worn. Pumpkins and heads go on only in the window."""
    window = player.own_window
    slot = window.worn_in(stack)
    if slot is not None and not ITEMS[stack.item].block:
        player.inventory.put_in_hand(offhand, window[slot])
        window[slot] = stack
