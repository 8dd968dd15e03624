"""What the instinct mind sees to before its goal: food, cover at night, and its gear."""

import statistics
from collections.abc import Collection

from golem.ability.actor import Actor
from golem.core.clock import TICKS_PER_MINUTE
from golem.core.outcome import Outcome
from golem.game.blocks import BLOCK_TAGS, BLOCKS
from golem.game.daylight import TICKS_PER_DAY
from golem.game.items import ITEM_TAGS
from golem.game.meals import LEAST_FOOD_TO_HEAL
from golem.game.shelter import is_sheltered
from golem.nav.footing import surface_cell
from golem.skills.planning.steps import Call
from golem.skills.reflexes.upkeep import next_to_wear
from golem.skills.respect import is_someones
from golem.skills.survival.eating import food_points
from golem.skills.survival.sheltering import WALLING

DUSK, SAFE_MORNING = 12_500, 300
"""Times of day. By the second, the sun has burnt the night's undead."""
NOON, EVENING = 6000, 11_000
HUT_BLOCKS = 12
UNDERGROUND_DEPTH = 5
SHALLOW_DEPTH = 14
EMPTY_LARDER_DEPTH = 30
"""With no food at all it cannot heal, which is worth a longer climb."""
FULL_LARDER_POINTS = 48
LOW_LARDER_POINTS = 20
HUNGRY_FOOD = 8
WOUNDED_HEALTH = 14
SPARE_PLANKS = 32
LOAD_LOGS = 16
TREE_RADIUS = 48
TREES = [BLOCKS[name] for name in BLOCK_TAGS["overworld_natural_logs"]]
RETRY_TICKS = 2 * TICKS_PER_MINUTE
SHELTER_RETRY_TICKS = TICKS_PER_MINUTE // 10
WAIT_SECONDS = 30


class Needs:
    def __init__(self, actor: Actor, tools: Collection[str]) -> None:
        self.long_haul = False
        """Whether it will be at it for days, so that stocking up and hiding by night pay."""
        self.is_hurried = False
        """Others wait for its work, so it stocks up only after noon."""
        self._actor, self._body, self._tools = actor, actor.body, tools
        self._retry_at: dict[str, int] = {}
        self._was_underground = False
        self._driven_under_tick = -TICKS_PER_DAY

    @property
    def dangerous(self) -> bool:
        return self._body.mirror.spawned.difficulty != "peaceful"

    @property
    def is_confined(self) -> bool:
        """This night has driven it under cover, and would again wherever it was going."""
        return self.is_night and self._body.clock.tick - self._driven_under_tick < TICKS_PER_DAY / 2

    def most_pressing(self) -> Call | None:
        if not self.dangerous:
            return None
        calls = (
            self._cover(),
            self._things(),
            self._gear(),
            self._walling(),  # before the errands that it would break off
            self._food(),
            self._wood(),
        )
        return next((call for call in calls if call and self.may_call(call[0])), None)

    def note(self, call: Call, outcome: Outcome) -> None:
        """What has just failed would fail again, so other things come first for a while."""
        tool, _ = call
        is_errand = (
            tool in ("harvest_block", "get_food", "gather") and outcome.status != "cancelled"
        )
        if tool == "build_shelter" and self.is_night:
            self._driven_under_tick = self._body.clock.tick
        if is_errand or (outcome.status in ("failed", "unmet") and outcome.code != "died"):
            pause_ticks = SHELTER_RETRY_TICKS if tool == "build_shelter" else RETRY_TICKS
            self._retry_at[tool] = self._body.clock.tick + pause_ticks
        if tool == "recover_items":
            self._body.death_site = None

    def outweigh(self, tool: str) -> bool:
        """Whether a call under way should be broken off."""
        if self._actor.team.role and not self._body.death_site:
            self._was_underground = not self._is_on_the_surface()
        if tool in ("build_shelter", "sleep", "wait", "recover_items"):
            return False
        # By night a hunt is worse than hunger, so then it breaks that off too.
        may_help = tool != "get_food" or (self.long_haul and self.is_night)
        starving = may_help and self._is_starving() and self.may_call("get_food")
        if tool != "gather" and self._walling() and self.may_call("gather"):
            return True
        return starving or (self._is_benighted() and self.may_call("build_shelter"))

    def pastime(self) -> Call:
        """With nothing left to get, it is safest under cover."""
        exposed = self.dangerous and not self._is_sheltered() and self.may_call("build_shelter")
        return ("build_shelter", {}) if exposed else ("wait", {"seconds": WAIT_SECONDS})

    def may_call(self, tool: str) -> bool:
        return tool in self._tools and self._retry_at.get(tool, 0) <= self._body.clock.tick

    @property
    def is_night(self) -> bool:
        day_time = self._body.mirror.day_time
        return day_time >= DUSK and not SAFE_MORNING <= day_time % TICKS_PER_DAY < DUSK

    def _is_sheltered(self) -> bool:
        return is_sheltered(self._body.terrain, self._body.position)

    def _is_on_the_surface(self, within: int = UNDERGROUND_DEPTH) -> bool:
        terrain, (x, y, z) = self._body.terrain, self._body.feet
        tops = (
            surface_cell(terrain, x + dx, z + dz) for dx, dz in ((3, 0), (-3, 0), (0, 3), (0, -3))
        )
        heights = [top[1] for top in tops if top]
        return not heights or statistics.median_low(heights) - y < within

    def _is_benighted(self) -> bool:
        return self.long_haul and self.is_night and self._is_on_the_surface()

    def _is_starving(self) -> bool:
        vitals = self._body.mirror.vitals
        unhealing = vitals.health <= WOUNDED_HEALTH and vitals.food < LEAST_FOOD_TO_HEAL
        return (vitals.food <= HUNGRY_FOOD or unhealing) and not food_points(self._body)

    def _cover(self) -> Call | None:
        if not self._is_benighted():
            return None
        if any(map(self._body.inventory.count, BLOCK_TAGS["beds"])) and self.may_call("sleep"):
            return "sleep", {}
        can_hide = self._is_sheltered() or self.may_call("build_shelter")
        return self.pastime() if can_hide else None

    def _things(self) -> Call | None:
        """By night it would only die there again, and so in a cave, if a team can equip it."""
        if self._body.death_site and self._actor.team.role and self._was_underground:
            self._body.death_site = None
        may_go = not (self.long_haul and self.is_night)
        return ("recover_items", {}) if self._body.death_site and may_go else None

    def _walling(self) -> Call | None:
        """Sand and water give no cover, so it does not meet the dusk without blocks for a hut."""
        body = self._body
        is_late = self.long_haul and EVENING <= body.mirror.day_time % TICKS_PER_DAY < DUSK
        if not is_late or sum(map(body.inventory.count, WALLING)) >= HUT_BLOCKS:
            return None
        if self._is_starving() and self.may_call("get_food"):
            return None
        has_pickaxe = any(map(body.inventory.count, ITEM_TAGS["pickaxes"]))
        return "gather", {"item": "cobblestone" if has_pickaxe else "dirt", "count": HUT_BLOCKS}

    def _gear(self) -> Call | None:
        item = next_to_wear(self._body.inventory)
        if item is None:
            return None
        return "equip_item", {"item": item}

    def _can_forage(self, depth: int = SHALLOW_DEPTH) -> bool:
        """It stocks up by day, once it has a sword."""
        armed = any(map(self._body.inventory.count, ITEM_TAGS["swords"]))
        is_put_off = self.is_hurried and self._body.mirror.day_time % TICKS_PER_DAY < NOON
        by_day = self.long_haul and armed and not self.is_night and not is_put_off
        return by_day and self._is_on_the_surface(depth)

    def _food(self) -> Call | None:
        starving = self._is_starving()
        if starving and self.long_haul and self.is_night:
            return self.pastime()  # at rest it uses no food, and the night is worse than hunger
        carried = food_points(self._body)
        depth = SHALLOW_DEPTH if carried else EMPTY_LARDER_DEPTH
        running_low = carried < LOW_LARDER_POINTS and self._can_forage(depth)
        points = FULL_LARDER_POINTS if self.long_haul else LOW_LARDER_POINTS
        return ("get_food", {"points": points}) if starving or running_low else None

    def _wood(self) -> Call | None:
        """Underground, every new tool and every furnace load takes wood."""
        body, counts = self._body, self._body.inventory.counts()
        planks, logs = (sum(counts[item] for item in ITEM_TAGS[tag]) for tag in ("planks", "logs"))
        if planks + 4 * logs >= SPARE_PLANKS or not self._can_forage():
            return None
        for tree in body.find(TREES, TREE_RADIUS, accept=lambda cell: not is_someones(body, cell)):
            return "harvest_block", {"block": body.block_at(tree).name, "count": LOAD_LOGS}
        return None
