from pathlib import Path

from golem.core.settings import Settings
from golem.lab.run import Run, carry_out
from golem.lab.task import Task

TASK = {
    "name": "planks",
    "goal": "Make planks.",
    "time_limit": "10s",
    "success": [{"type": "inventory", "item": "oak_planks"}],
    "plan": [
        {"tool": "finish"},
        {"tool": "finish"},
        {"tool": "craft_item", "args": {"item": "oak_planks"}},
    ],
    "world": {"terrain": "flat", "setup": ["give {bot} oak_log 1"]},
}


async def test_the_report_agrees_with_the_result_and_knows_a_repeat(report):
    run = Run(Task.model_validate(TASK), "scripted", settings=Settings(data_dir=Path(".golem")))
    result = await carry_out(run)
    await carry_out(run)
    first, second = report()["runs"]
    keys = "status", "game_seconds", "decisions", "false_claims"
    assert [first[key] for key in keys] == [getattr(result, key) for key in keys]
    assert (first["status"], first["false_claims"], first["repeated_calls"]) == ("success", 2, 1)
    assert (first["counted"], second["counted"]) == (True, False)
