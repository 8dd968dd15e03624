"""The real opencode as the mind, with an empty home and a mock model on loopback."""

import json
import os
import platform
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from golem.core import events
from golem.core.cache import Installation
from golem.core.settings import Settings
from golem.lab.replay.recording import Recording
from golem.lab.replay.replaying import replay
from golem.lab.run import Run, carry_out
from golem.lab.task import Task
from tests.support.mock_api import KEY, Raw, Say, call
from tests.support.mock_openai import MockOpenAI

VERSION = "1.19.5"
MACHINES = {"x86_64": "x64", "amd64": "x64", "arm64": "arm64", "aarch64": "arm64"}
SWITCHED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE")
TREE = ["fill 3 67 -1 5 68 1 oak_leaves", "fill 4 64 0 4 67 0 oak_log"]
TASK = {
    "name": "logs-by-script",
    "goal": "Write a script named logs that gets two oak logs, and run it.",
    "time_limit": "10m",
    "success": [
        {"type": "inventory", "item": "oak_log", "count": 2},
        {"type": "script_exists", "name": "logs"},
    ],
    "world": {"terrain": "flat", "setup": ["tp {bot} 0 64 0", *TREE]},
}


class StreamingOpenAI(MockOpenAI):
    """Sends each answer as a stream of one chunk."""

    def check(self, path, headers, body):
        super().check(path, headers, {k: v for k, v in body.items() if k != "stream_options"})

    def respond(self, path, headers, body):
        whole = super().respond(path, headers, body)
        if not isinstance(whole, Raw):
            return whole
        chunk = json.loads(whole.content)
        delta = chunk["choices"][0]["delta"] = chunk["choices"][0].pop("message")
        for index, each in enumerate(delta.get("tool_calls", ())):
            each["index"] = index
        return Raw(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode(), "text/event-stream")


@pytest.fixture
def opencode():
    machine, npm = MACHINES.get(platform.machine().lower()), shutil.which("npm")
    if not machine or not npm or sys.platform not in ("linux", "darwin"):
        pytest.skip("It needs npm, on Linux or macOS.")
    package = f"opencode-{sys.platform}-{machine}"
    installation = Installation(f"{package}-{VERSION}", f"opencode {VERSION}")

    def build(draft):
        flags = ["--prefix", str(draft), "--ignore-scripts", "--no-audit", "--no-fund"]
        command = [npm, "install", *flags, f"{package}@{VERSION}"]
        installation.run(command, draft, os.environ, "Check npm's registry setting.")

    return installation.ensure(build) / "node_modules" / package / "bin" / "opencode"


def isolate(monkeypatch, home, model):
    for name in [name for name in os.environ if name.startswith(("OPENCODE_", "XDG_"))]:
        monkeypatch.delenv(name)
    # As it starts it looks for its plugin package. The mock stands in for the registry too.
    home.mkdir()
    (home / ".npmrc").write_text(f"registry={model.url}/\n")
    limit = {"context": 200_000, "output": 4000}
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.url}/v1", "apiKey": KEY},
        "models": {model.model: {"cost": {"input": 1, "output": 2}, "limit": limit}},
    }
    config = {
        "provider": {"mock": provider},
        "enabled_providers": ["mock"],
        "model": f"mock/{model.model}",
        "permission": {"*": "allow", "bash": "allow"},  # a user's own, which must not count
    }
    variables = {
        "HOME": str(home),
        "OPENCODE_PURE": "1",
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
    }
    for name, value in (variables | {f"OPENCODE_DISABLE_{x}": "1" for x in SWITCHED_OFF}).items():
        monkeypatch.setenv(name, value)


@pytest.mark.wire
async def test_it_writes_checks_and_runs_a_script_and_is_refused_the_rest(
    opencode, tmp_path, monkeypatch
):
    outside = tmp_path / "outside.md"
    misspelt = 'script main() { harvest_blok("oak_log", 2) }'

    def script():
        for attempt in (
            call("bash", command="echo hello > touched", description="Touch"),
            call("write", filePath=str(outside), content="hello"),
            call("write", filePath="opencode.json", content="{}"),
        ):
            seen = yield attempt
            assert "rejected" in seen.results[0], seen
        yield call("write", filePath="shem/logs.shem", content=misspelt)
        seen = yield call("golem_shem_check", name="logs")
        assert "harvest_block" in seen.results[0], seen
        seen = yield call("read", filePath="shem/logs.shem")
        assert "harvest_blok" in seen.results[0], seen
        yield call("edit", filePath="shem/logs.shem", oldString="blok", newString="block")
        seen = yield call("golem_shem_check", name="logs")
        assert seen.results[0].startswith("done"), seen
        yield call("golem_shem_run", name="logs")
        while True:
            yield Say("Done.")

    with StreamingOpenAI(script()) as model:
        isolate(monkeypatch, tmp_path / "home", model)
        mind, settings = f"acp:{shlex.quote(str(opencode))} acp", Settings(data_dir=tmp_path)
        result = await carry_out(Run(Task.model_validate(TASK), mind, settings=settings))
    assert result.status == "success", result.reason
    assert not model.violations
    assert "shem_rehearse it" in model.requests[0]["messages"][0]["content"]  # from AGENTS.md
    workspace = Path(result.log).with_suffix("")
    assert (workspace / "shem/logs.shem").read_text() == misspelt.replace("blok", "block")
    assert not any(map(Path.exists, (outside, workspace / "touched", workspace / "opencode.json")))
    recording = Recording.read(Path(result.log))
    warnings = [e.event.message for e in recording.entries if isinstance(e.event, events.Warned)]
    reasons = ["acp.allow_shell is off", "outside the workspace", "could configure"]
    assert all(reason in warning for reason, warning in zip(reasons, warnings, strict=True))
    assert result.cost_usd > 0
    replayed = await replay(recording)
    assert replayed.verdict == "same", replayed.message
