import json

import pytest

from golem.core.settings import Settings
from golem.lab.conditions import Conditions
from golem.lab.run import Run, carry_out
from golem.lab.task import Task
from tests.support.mock_anthropic import MockAnthropic
from tests.support.mock_api import Say, call

TASK = Task.model_validate(
    {"name": "t", "goal": "Wait.", "success": [{"type": "died"}], "world": {"terrain": "flat"}}
)


@pytest.mark.parametrize(
    ("memory", "kept"),
    [
        ("full", ["Old plan", "New plan", "Waited 1 s", "Waited 3 s", '"recall"']),
        ("plan", ["New plan", "Waited 3 s"]),
        ("none", ["Waited 3 s"]),
    ],
)
async def test_what_the_last_prompt_still_holds(monkeypatch, tmp_path, memory, kept):
    texts = enumerate(["Old plan", "New plan", ""], 1)
    waits = [Say(text, call("wait", seconds=seconds).calls) for seconds, text in texts]
    with MockAnthropic([*waits, call("give_up")]) as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        settings, conditions = Settings(data_dir=tmp_path), Conditions(memory=memory)
        await carry_out(
            Run(TASK, f"anthropic:{api.model}", settings=settings, conditions=conditions)
        )
    prompt = json.dumps(api.requests[3])
    traces = ["Old plan", "New plan", "Waited 1 s", "Waited 3 s", '"recall"']
    assert [trace for trace in traces if trace in prompt] == kept
    assert not api.violations
