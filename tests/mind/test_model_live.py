"""Real models. docs/models.md says how to run these."""

import os
from pathlib import Path

import pytest

from golem.core.events import ModelAnswered, ToolCalled
from golem.core.log import read_log
from golem.core.settings import Settings
from golem.core.tables.model import ModelSettings
from golem.lab.run import Run, carry_out
from golem.lab.task import load_task
from golem.tools.catalogue import abilities_in

pytestmark = [pytest.mark.live, pytest.mark.timeout(1800)]

WORKSHOP = Path(__file__).parents[2] / "tasks" / "workshop.toml"
ENOUGH_TICKS = 10**6  # a slow model's thinking is game time too
OLLAMA_MODELS = os.environ.get("GOLEM_TEST_OLLAMA_MODELS", "smollm2").split(",")


def pass_on(monkeypatch, variable):
    value = os.environ.get(f"GOLEM_TEST_{variable}")
    if not value:
        pytest.skip(f"GOLEM_TEST_{variable} is not set")
    monkeypatch.setenv(variable, value)


async def play(mind, folder, toolset, **settings):
    task = load_task(WORKSHOP).model_copy(update={"toolset": toolset, "time_limit": ENOUGH_TICKS})
    settings = Settings(data_dir=folder, model=ModelSettings(**settings))
    return await carry_out(Run(task, mind, settings=settings))


@pytest.mark.parametrize("toolset", ["full", "goals"])
@pytest.mark.parametrize("model", OLLAMA_MODELS)
async def test_a_small_local_model_makes_valid_calls(monkeypatch, tmp_path, model, toolset):
    pass_on(monkeypatch, "OLLAMA_HOST")
    result = await play(f"ollama:{model}", tmp_path, toolset, max_decisions=10, max_tokens=256)
    assert result.status != "error", result.reason
    events = [entry.event for entry in read_log(Path(result.log))]
    calls = [event for event in events if isinstance(event, ToolCalled)]
    answers = sum(isinstance(event, ModelAnswered) for event in events)
    valid = [call for call in calls if is_valid(call, toolset)]
    print(f"\n{model}, {toolset}: {len(valid)} valid of {len(calls)} calls in {answers} answers")
    assert calls
    assert valid == calls
    assert result.cost_usd == 0


def is_valid(call, toolset):
    try:
        abilities_in(toolset)[call.tool].validate(call.arguments)
    except (KeyError, ValueError):
        return False
    return True


@pytest.mark.parametrize("tool_calls", ["native", "schema"])
@pytest.mark.parametrize(
    ("provider", "default"), [("anthropic", "claude-haiku-4-5"), ("openai", "gpt-5.4-mini")]
)
async def test_a_hosted_model_makes_the_pickaxe(
    monkeypatch, tmp_path, provider, default, tool_calls
):
    pass_on(monkeypatch, f"{provider.upper()}_API_KEY")
    model = os.environ.get(f"GOLEM_TEST_{provider.upper()}_MODEL", default)
    result = await play(
        f"{provider}:{model}", tmp_path, "full", max_decisions=25, tool_calls=tool_calls
    )
    assert result.status == "success", result.reason
    assert result.cost_usd > 0
