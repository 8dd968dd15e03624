"""`golem mcp`, as a client starts it."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from golem.cli.app import app
from golem.core import events
from golem.core.errors import GolemError
from golem.core.files import character_folder, sole_use
from golem.core.log import read_log
from golem.core.settings import Settings
from golem.fleet.backstage import Backstage
from golem.fleet.control.mcp_access import kept_token
from golem.fleet.lent import Lent
from golem.tools.mcp.server import mcp_server

NOISY_PLUGIN = "import os\nprint('noise from a plugin')\nos.write(1, b'noise from below\\n')\n"


async def test_the_official_client_gets_an_iron_pickaxe(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY_PLUGIN)
    (tmp_path / "golem.toml").write_text('plugins = ["noisy.py"]\n[control]\nport = 0\n')
    data, unreadable = tmp_path / ".golem", []
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "golem", "mcp", "Ada", "--speed", "max", "--seed", "2"],
        env=dict(os.environ),
        cwd=tmp_path,
    )

    async def note(message):
        if isinstance(message, Exception):
            unreadable.append(message)

    async with Client(command, mode="legacy", message_handler=note) as client:
        made = await client.call_tool("obtain", {"item": "iron_pickaxe"})
        assert made.structured_content["status"] == "done", made
        await asyncio.sleep(0.5)
        assert "1 iron_pickaxe" in (await client.call_tool("check_inventory")).content[0].text
        shown = CliRunner().invoke(app, ["mcp", "--http", "--data-dir", str(data)])
    assert unreadable == []
    entry = json.loads(shown.stdout)["mcpServers"]["ada"]
    assert entry["url"].endswith("/mcp/Ada")
    assert entry["headers"] == {"Authorization": f"Bearer {kept_token(data, 'Ada')}"}
    assert os.name == "nt" or (data / "mcp" / "ada.json").stat().st_mode & 0o077 == 0

    entries = list(read_log(next((data / "runs").iterdir())))
    assert isinstance(entries[-1].event, events.RunEnded)
    assert any(path.is_file() and path.stat().st_size for path in (data / "worlds").glob("*/*"))
    finished = next(e for e in entries if isinstance(e.event, events.ToolFinished))
    asked = [e for e in entries if isinstance(e.event, events.ToolCalled)][-1]
    assert asked.tick - finished.tick <= 20 * (asked.time - finished.time) + 3


async def test_a_call_says_what_keeps_the_body_out_and_the_next_tries_again(tmp_path):
    settings = Settings(data_dir=tmp_path, control={"enabled": False}, save_world=False)
    with sole_use(character_folder(tmp_path, "Ada"), ""):
        lent = Lent("Ada", lambda: Backstage(settings, "Ada", lambda _: None, lambda _: None))
        async with Client(mcp_server(lent)) as client:
            assert len((await client.list_tools()).tools) > 50
            assert len((await client.list_resources()).resources) == 3
            refused = await client.call_tool("look_around")
    assert refused.is_error
    assert "Ada is already playing" in refused.content[0].text
    try:
        async with Client(mcp_server(lent)) as client:
            assert not (await client.call_tool("look_around")).is_error
    finally:
        lent.backstage.close()
    assert lent.backstage.fault is None


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "is damaged"), ('{"format": 2, "key": 1}', "newer Golem")]
)
def test_a_token_s_file_that_cannot_be_read_is_explained(tmp_path, content, cause):
    (tmp_path / "mcp").mkdir()
    (tmp_path / "mcp" / "ada.json").write_text(content)
    with pytest.raises(GolemError, match=cause):
        kept_token(tmp_path, "Ada")
