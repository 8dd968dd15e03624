import asyncio
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal

import pytest

import golem
from golem.ability.mandate import Mandate
from golem.ability.registry import ABILITIES
from golem.core import events
from golem.core.settings import load_settings
from golem.lab.library import tools as library_tools
from golem.lab.library.plugins import load_plugins
from golem.lab.replay.recording import Recording
from golem.lab.replay.replaying import replay
from golem.lab.run import Run, carry_out
from tests.support.evaluating import evaluate, write
from tests.support.mock_api import call
from tests.support.mock_openai import MockOpenAI
from tests.support.trials import NEVER, has, logged, step, trial

PAGE = Path(__file__).parents[2] / "docs" / "library.md"
HELLO = {"type": "said", "includes": "hello"}
PLUGIN = '''
from __future__ import annotations
from typing import Literal
import golem

@golem.add_ability
async def greet(tools: golem.Tools, word: Literal["hello", "bye"] = "hello") -> golem.Outcome:
    """Say a word."""
    return await tools.call("send_chat", {"message": word})
'''


@pytest.fixture(autouse=True)
def usual_abilities(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = dict(ABILITIES)
    yield
    ABILITIES.clear()
    ABILITIES.update(before)


def task(success=HELLO, world=(), **more):
    world = {"terrain": "flat", **dict(world)}
    return {"goal": "Greet.", "time_limit": "30s", "success": success, "world": world, **more}


async def greeter(tools):
    await tools.call("send_chat", {"message": "hello"})


def outcome_of(ability, **arguments):
    golem.add_ability(ability)
    plan = [step(ability.__name__, **arguments), step("give_up")]
    result = golem.run_task(task(NEVER, plan=plan), "scripted")
    return logged(result, events.ToolFinished)[0][1].outcome, result


@pytest.mark.parametrize("example", range(3))
def test_the_examples_in_the_manual(example):
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) == 3
    exec(examples[example], names := {"__name__": "example"})
    assert names["result"].status == "success"


def test_importing_it_loads_only_its_version_and_every_name_is_there():
    code = "import golem, sys; print([m for m in sys.modules if m.startswith(('golem.', 'numpy'))])"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert loaded == str(["golem.core", "golem.core.version"])
    assert all(getattr(golem, name) for name in dir(golem))
    assert not hasattr(golem, "carry_out")


def test_a_mind_sees_its_goal_its_tools_and_the_news():
    seen = {}

    async def mind(tools):
        await tools.wait(30)
        seen.update(first=tools.briefing(), second=tools.briefing(), goal=tools.goal)
        seen.update(names=[tool.name for tool in tools.catalogue], where=tools.position)
        seen.update(has=tools.inventory, wrong=await tools.call("obtain", {"item": "stick"}))
        await greeter(tools)

    world = {"setup": ["give {bot} apple 2"], "events": [{"at": "1s", "run": "say Beware."}]}
    result = golem.run_task(task(world=world), mind, conditions={"toolset": "goals"})
    assert (result.status, result.mind, result.decisions) == ("success", "python:mind", 2)
    assert ("Beware" in seen["first"], "Beware" in seen["second"]) == (True, False)
    assert (seen["goal"], seen["has"], seen["where"]) == ("Greet.", {"apple": 2}, (0, 64, 0))
    assert (len(seen["names"]), seen["wrong"].code) == (12, "unknown_tool")


def test_fixed_thinking_gives_one_digest_however_long_it_takes():
    def run(seconds):
        async def mind(tools):
            assert await tools.think(asyncio.sleep(seconds, "answer"), ticks=40) == "answer"
            await greeter(tools)

        return golem.run_task(task(), mind)

    quick, slow = run(0), run(0.2)
    assert (quick.digest, quick.status) == (slow.digest, "success")
    assert 2 <= quick.game_seconds < 2.5


def test_the_world_does_not_race_past_a_mind_that_awaits_on_its_own(tmp_path):
    ticks = []

    async def mind(tools):
        for _ in range(2):
            ticks.append(tools.tick)
            await asyncio.sleep(0.1)
            await tools.wait(1)
        await greeter(tools)

    write(tmp_path / "golem.toml", '[model]\nthinking = "3s"\n')
    assert golem.run_task(task(time_limit="10s"), mind).status == "success"
    assert ticks[1] - ticks[0] == 61


def test_work_that_fails_is_charged_and_its_error_reaches_the_mind():
    async def broken():
        raise KeyError("no answer")

    async def mind(tools):
        with pytest.raises(KeyError):
            await tools.think(broken(), ticks=100)
        await greeter(tools)

    assert 5 <= golem.run_task(task(), mind).game_seconds < 6


@pytest.mark.parametrize("wrap", [lambda tools, work: tools.think(work), lambda _, work: work])
def test_work_that_never_ends_is_cut_off(monkeypatch, wrap):
    async def mind(tools):
        await wrap(tools, asyncio.Event().wait())

    monkeypatch.setattr(library_tools, "MAX_THINKING_SECONDS", 0.05)
    with pytest.raises(TimeoutError):
        golem.run_task(task(), mind)


@pytest.mark.parametrize(
    ("misuse", "cure"),
    [
        (lambda tools: tools.think(tools.call("jump")), "without tools.think"),
        (lambda tools: tools.think("answer"), "asyncio.to_thread"),
        (lambda tools: tools.wait(0.5), "whole number"),
        (lambda tools: tools.call("obtain", "stick"), "a dictionary"),
        (lambda tools: tools.call("obtain", {"item": object()}), "as in JSON"),
    ],
)
def test_a_minds_error_is_raised_with_its_log_closed(misuse, cure):
    async def mind(tools):
        await misuse(tools)

    with pytest.raises(golem.BadInput, match=cure) as raised:
        golem.run_task(task(), mind)
    log = Path(raised.value.__notes__[0].removeprefix("The run's log is "))
    assert Recording.read(log).ending.status == "error"


class Plain:
    def play(self, tools): ...


class Forgetful:
    async def play(self): ...


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mind": Plain()}, "not async"),
        ({"mind": Plain}, r"an instance: Plain\(\)"),
        ({"mind": Forgetful()}, "with the tools alone"),
        ({"mind": 7}, "of the type int"),
        ({"mind": "instict"}, "Did you mean 'instinct'"),
        ({"mind": [greeter, greeter]}, "names 2 minds"),
        ({"mind": []}, "list of minds is empty"),
        ({"task": "iron-pickax"}, "Did you mean 'iron-pickaxe'"),
        ({"task": "suite"}, "Name one"),
        ({"task": None}, "A task is a name"),
        ({"task": {"goal": "Go."}}, "success is missing"),
        ({"conditions": {"sigt": "all"}}, "Did you mean 'sight'"),
        ({"limits": {"time": "soon"}}, "not a duration"),
        ({"seed": "x"}, "seed"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tmp_path, arguments, message):
    with pytest.raises(golem.BadInput, match=message):
        golem.run_task(**{"task": task(), **arguments})
    assert not list(tmp_path.rglob("*.jsonl"))


async def test_in_a_running_loop_and_replayed_without_the_mind():
    async def mind(tools):
        await asyncio.sleep(0.06)
        await tools.call("navigate_to", {"position": (4, 64, 0)})
        await tools.think(asyncio.sleep(0.06))
        await greeter(tools)

    with pytest.raises(golem.BadInput, match="run_task_async"):
        golem.run_task(task(), mind)
    result = await golem.run_task_async(task(), mind)
    replayed = await replay(Recording.read(Path(result.log)))
    assert (replayed.verdict, replayed.result.digest) == ("same", result.digest)


def test_one_mind_for_all_agents_or_one_for_each():
    async def echo(tools):
        if tools.name == "Ada":
            await tools.call("send_chat", {"message": re.search('"(.*)"', tools.goal)[1]})
        elif words := re.search('Ada .* says "(.*)"', await tools.wait(40) or tools.briefing()):
            await tools.call("send_chat", {"message": words[1]})

    def status(minds, **conditions):
        limits = {"time": "5s"}
        return golem.run_task("pass-the-word", minds, conditions=conditions, limits=limits).status

    assert [status(echo), status(["scripted", echo])] == ["success", "success"]
    assert status(echo, chat=False) == "timeout"


def test_a_model_is_offered_an_ability_and_its_arguments_are_checked(monkeypatch):
    @golem.add_ability
    async def shout(tools, word: Literal["hello", "bye"]):
        """Say it."""
        return await tools.call("send_chat", {"message": word})

    with MockOpenAI([call("shout", word="hullo"), call("shout", word="hello")]) as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        result = golem.run_task(task(), "openai:gpt-4o-mini")
    offered = {t["function"]["name"]: t["function"] for t in api.requests[0]["tools"]}["shout"]
    assert (offered["description"], offered["parameters"]["required"]) == ("Say it.", ["word"])
    assert "Did you mean 'hello'" in str(api.requests[1]["messages"])
    assert (result.status, result.decisions) == ("success", 2)


def test_an_ability_passes_on_a_failure():
    async def make(tools, item: str):
        """Craft."""
        return await tools.call("craft_item", {"item": item})

    outcome, result = outcome_of(make, item="stick")
    assert (outcome.status, outcome.code, result.decisions) == ("unmet", "missing_item", 2)


def test_an_ability_cannot_decide_for_the_mind_split_the_body_or_recur_for_ever():
    async def overreach(tools, again: bool = False):
        """Try."""
        if again:
            return await tools.call("overreach", {"again": True})
        walks = await asyncio.gather(*(tools.call("wait", {"seconds": 1}) for _ in range(2)))
        others = [await tools.call("finish"), await tools.call("overreach", {"again": True})]
        return " ".join(str(outcome.code) for outcome in (*walks, *others))

    assert outcome_of(overreach)[0].message.startswith("None busy refused refused")


async def test_an_ability_is_bound_by_the_mandate_of_its_call(tmp_path):
    @golem.add_ability
    async def toss(tools):
        """Throw it away."""
        return await tools.call("drop_item", {"item": "diamond"})

    class Swayed:
        async def play(self, tools):
            await tools.call("toss", {}, Mandate(swayed=True, has_cause=True))

    run = trial(tmp_path, {"success": NEVER}, world={"setup": ["give {bot} diamond"]})
    result = await carry_out(run, minds={"Clay": Swayed()})
    assert "let items go" in result.last_outcome.message


def test_a_death_ends_an_ability_and_frees_the_body():
    @golem.add_ability
    async def dawdle(tools):
        """Wait."""
        return await tools.call("wait", {"seconds": 20})

    plan = [step("dawdle"), step("harvest_block", block="grass_block")]
    world = {"events": [{"at": "1s", "run": "kill {bot}"}]}
    result = golem.run_task(task(has("dirt"), world, plan=plan), "scripted")
    codes = [event.outcome.code for _, event in logged(result, events.ToolFinished)]
    assert (result.status, codes[0]) == ("success", "died")


@pytest.mark.parametrize(
    ("answer", "reason"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: None, "NoneType")]
)
def test_a_bug_in_an_ability_is_an_error_and_no_failure(answer, reason):
    async def buggy(tools):
        """Fail."""
        return answer()

    _, result = outcome_of(buggy)
    assert (result.status, "buggy" in result.reason, reason in result.reason) == ("error", 1, 1)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('def f(tools): "Do."', "not an async function"),
        ("async def f(tools): pass", "needs a docstring"),
        ('async def f(tools, count): "Do."', "gives count no type"),
        ('async def f(count: int): "Do."', "must take the tools"),
        ('async def f(tools, **more: int): "Do."', "plain name"),
        ('async def f(tools, lock: asyncio.Lock): "Do."', "no JSON Schema"),
        ('async def f(tools, x: "Unheard"): "Do."', "Unheard"),
        ('async def Größe(tools): "Do."', "cannot name a tool"),
        ('async def obtain(tools): "Do."', "a tool named obtain already"),
    ],
)
def test_a_function_that_cannot_be_an_ability(source, message):
    before = dict(ABILITIES)
    with pytest.raises(golem.BadInput, match=message):
        exec(f"@golem.add_ability\n{source}", {"golem": golem, "asyncio": asyncio})
    assert before == ABILITIES


def test_a_cell_may_be_run_again_but_another_module_cannot_take_the_name():
    for word in ("a word", "a greeting"):
        exec(PLUGIN.replace("a word", word), {"__name__": "notebook"})
    assert ABILITIES["greet"].description == "Say a greeting."
    with pytest.raises(golem.BadInput, match="already"):
        exec(PLUGIN, {"__name__": "other"})


async def test_plugins_reach_the_workers_and_no_log_loads_one(tmp_path):
    write(tmp_path / "study/mine.py", PLUGIN)
    config = write(tmp_path / "study/golem.toml", 'plugins = ["mine.py"]\n')
    file = write(
        tmp_path / "greet.toml",
        'goal = "Greet."\nsuccess = { type = "said", includes = "hello" }\n'
        'plan = [{ tool = "greet" }]\nworld.terrain = "flat"\n',
    )
    flags = ("--config", config, "--mind", "scripted", "--seeds", "1-2", "--jobs", "2")
    lines, _ = await asyncio.to_thread(evaluate, file, *flags)
    assert [line["status"] for line in lines] == ["success"] * 2
    recording = Recording.read(Path(lines[0]["log"]))
    assert "mine.py" not in str(recording.start.recipe)
    assert (await replay(recording)).verdict == "same"

    other = write(tmp_path / "other.py", "open('loaded', 'w').close()")
    recipe = recording.start.recipe | {"settings": {"plugins": [str(other)]}}
    assert (await carry_out(Run.from_recipe(recipe, tmp_path))).status == "success"
    assert not (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    ("plugin", "source", "message"),
    [
        ("absent.py", "", "no such file"),
        ("absent.module", "", "no such module"),
        ("some folder/", "", "no module's name"),
        ("mine.py", "import absent", r"ModuleNotFoundError.* at mine.py:1"),
        ("mine.py", "def f(:", r"SyntaxError.*line 1"),
        ("mine.py", "import golem\ngolem.add_ability(print)", "mine.py: print is not an async"),
    ],
)
def test_a_plugin_that_cannot_be_loaded(tmp_path, plugin, source, message):
    write(tmp_path / "mine.py", source)
    write(tmp_path / "golem.toml", f"plugins = [{plugin!r}]\n")
    with pytest.raises(golem.BadInput, match=message):
        load_plugins(load_settings().plugins)
