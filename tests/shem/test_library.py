import pytest

from golem.ability.predicates import LastOutcome
from golem.core.settings import Settings
from golem.lab.run import Run, carry_out
from golem.lab.task import load_task
from golem.mind.scripted import Call
from golem.shem.game.vocabulary import vocabulary
from golem.shem.program import load
from golem.shem.scripts import library
from scripts.script_tasks.files import (
    FOLDER,
    HELPERS,
    HOMES,
    PAGE,
    PROOFS,
    SCRIPTS,
    page_text,
    task_texts,
)

NAMES = [path.stem for path in sorted(FOLDER.glob("*.toml"))]
WRITE_AGAIN = "Run: uv run python -m scripts.script_tasks"
IDLE_TICKS = 45
"""Past the first time that a scene looks at its mobs."""


async def play(task, folder):
    return await carry_out(Run(task, "scripted", settings=Settings(data_dir=folder)))


def task_named(name):
    return load_task(FOLDER / f"{name}.toml")


def idle(table):
    """With no plan, and judged on the world alone."""
    on_the_world = [each for each in table.success if not isinstance(each, LastOutcome)]
    wait = Call(tool="wait", args={"seconds": 5})
    return table.model_copy(update={"plan": [wait], "success": on_the_world})


def test_the_tasks_and_the_page_are_up_to_date():
    files = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.toml")}
    assert files == task_texts(), WRITE_AGAIN
    assert PAGE.read_text(encoding="utf-8") == page_text(), WRITE_AGAIN


def test_every_script_has_a_name_of_its_own_and_one_task():
    assert len(HOMES) == sum(map(len, SCRIPTS.values()))
    shipped = [name for name, path in HOMES.items() if path != HELPERS]
    assert sorted(proof.script for proof in PROOFS) == sorted(shipped)
    assert len(shipped) >= 57


def test_every_helper_is_used():
    text = "".join(library().values())
    assert [each.name for each in SCRIPTS[HELPERS] if text.count(f"{each.name}(") < 2] == []


@pytest.mark.parametrize("path", SCRIPTS)
def test_checks_without_a_warning(path):
    assert load(library()[path], vocabulary(), library().get, path=path).warnings == ()


@pytest.mark.parametrize("name", NAMES)
async def test_passes(name, tmp_path_factory):
    result = await play(task_named(name), tmp_path_factory.getbasetemp())
    assert result.status == "success", (result.reason, result.last_outcome)
    assert not result.warnings


@pytest.mark.parametrize("name", NAMES)
async def test_is_not_passed_by_doing_nothing(name, tmp_path_factory):
    task = task_named(name)
    changes = {"time_limit": IDLE_TICKS, "agents": [idle(agent) for agent in task.agents]}
    result = await play(idle(task).model_copy(update=changes), tmp_path_factory.getbasetemp())
    assert result.status == "timeout"


@pytest.mark.parametrize(
    ("name", "without", "cause"),
    [
        ("fell-tree", "birch", "No wild tree is in sight"),
        ("build-hut", "spruce_planks", "No stone, dirt or planks are carried"),
        ("craft-with-parts", "iron_block", "iron_pickaxe takes 3 more iron_ingot"),
        ("mine-exposed-ores", "pickaxe", "drops nothing without"),
        ("breed", "cow 5", "only 1 grown cow"),
    ],
)
async def test_fails_with_the_cause(name, without, cause, tmp_path):
    task = task_named(name)
    setup = [command for command in task.world.setup if without not in command]
    changes = {"world": task.world.model_copy(update={"setup": setup}), "success": [LastOutcome()]}
    result = await play(task.model_copy(update=changes), tmp_path)
    assert result.status == "success", result.reason
    assert result.last_outcome.status != "done"
    assert cause in result.last_outcome.message.partition("\n")[2].partition("\n")[0]
