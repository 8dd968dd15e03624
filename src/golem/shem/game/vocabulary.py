"""All that a script can name in the game. It needs no world."""

import functools
from collections.abc import Iterable

import golem.skills.abilities  # noqa: F401  (importing them registers them)
from golem.ability.registry import ABILITIES, Ability
from golem.shem.game import acting, building, encounters, moving, records, sensing, social, state
from golem.shem.game.happenings import EVENTS
from golem.shem.game.kinds import IDS
from golem.shem.game.tools import builtin_of, is_builtin
from golem.shem.host import Vocabulary
from golem.shem.runtime.language import LANGUAGE

SHORT_FORMS = tuple(each.FORMS for each in (sensing, moving, acting, building, encounters, social))
RECORDS = {
    "entity": records.ENTITY,
    "sighting": records.SIGHTING,
    "container": records.CONTAINER,
    "stack": records.STACK,
    "place": records.PLACE,
    "message": records.MESSAGE,
    "recipe": records.RECIPE,
    "offer": records.OFFER,
    "inventory": state.INVENTORY,
}


def vocabulary(abilities: Iterable[Ability] | None = None) -> Vocabulary:
    """For one who has these tools: by default all, those that a user added too."""
    return _vocabulary(tuple(ABILITIES.values() if abilities is None else abilities))


@functools.lru_cache(maxsize=8)
def _vocabulary(abilities: tuple[Ability, ...]) -> Vocabulary:
    tools = {"", *(ability.name for ability in abilities)}
    functions = {a.name: builtin_of(a) for a in abilities if is_builtin(a)}
    for forms in SHORT_FORMS:
        functions |= {n: form for n, form in forms.items() if forms.tools.get(n, "") in tools}
    functions = {name: each for name, each in functions.items() if name not in LANGUAGE.functions}
    return LANGUAGE | Vocabulary(functions, state.GLOBALS, RECORDS, EVENTS, IDS)
