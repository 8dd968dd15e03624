"""`golem tools`."""

import json as jsonlib
import textwrap

from golem.cli import common


def tools(json: common.Json = False, config: common.Config = None) -> None:
    """List the tools that a mind can call."""
    from golem.tools.catalogue import abilities_in

    common.load_plugins(config)
    abilities = abilities_in("full").values()
    if json:
        catalogue = [
            {"name": a.name, "description": a.description, "parameters": a.parameters}
            for a in abilities
        ]
        print(jsonlib.dumps(catalogue, indent=2))
        return
    for ability in abilities:
        print(ability.usage)
        print(textwrap.indent(textwrap.fill(ability.description, 92), "    "))
