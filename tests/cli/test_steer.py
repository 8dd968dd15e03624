import asyncio
import io
import socket
import sys
from pathlib import Path

import pytest

from golem.cli import chat, steer
from golem.cli.whereabouts import DEFAULT_DATA_DIR, find_data_dir
from golem.core.errors import BadInput, GolemError
from golem.core.events import BudgetReached, Said
from golem.core.settings import Settings
from golem.fleet.control import client
from golem.fleet.control.access import published
from tests.support.steered import steered, until

in_thread = asyncio.to_thread


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chat, "PAUSE_SECONDS", 0.5)


@pytest.fixture
async def clay():
    async with steered(DEFAULT_DATA_DIR, "Clay") as run:
        yield run.parrots["Clay"]


@pytest.fixture
async def three(clay):
    """In two runs that share a data folder."""
    async with steered(DEFAULT_DATA_DIR, "Flora", "Forge") as run:
        yield {"Clay": clay, **run.parrots}


async def test_talk_shows_the_answer_and_no_control_characters(clay, capsys):
    clay.record(Said("old news"))
    await in_thread(steer.talk, "say one\x1b[2J|two\nthree")
    assert capsys.readouterr().out == "<Clay> one [2J\n<Clay> two\n<Clay> three\n"


async def test_talk_explains_a_silence(clay, capsys):
    talking = asyncio.create_task(in_thread(steer.talk, "hello", wait=1))
    await until(lambda: clay.told)
    clay.record(BudgetReached("The budget is used up."))
    await talking
    out, err = capsys.readouterr()
    assert out == ""
    assert "The budget is used up." in err
    assert "said nothing in 1 s" in err


async def test_talk_ends_when_the_game_does():
    async with steered(DEFAULT_DATA_DIR, "Clay") as run:
        talking = asyncio.create_task(in_thread(steer.talk, "hello", wait=3600))
        await until(lambda: run.parrots["Clay"].told)
    with pytest.raises(GolemError, match="Clay has left"):
        await talking


async def test_a_chat_from_a_pipe_waits_for_each_answer(clay, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("say hi\r\n\npause\n"))
    await in_thread(steer.talk)
    assert capsys.readouterr().out == "<Clay> hi\n<Clay> Did pause.\n"


async def test_a_typed_chat_outlives_a_bad_line(clay, capsys, monkeypatch):
    keyboard = io.StringIO(f"{'a' * 5000}\nhello\nmet\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    await in_thread(steer.talk, wait=3600)
    assert clay.told == ["hello", "met"]
    assert "1 to 4000" in capsys.readouterr().err


async def test_prompt_reaches_the_one_who_is_meant(three, capsys):
    await in_thread(steer.prompt, "dig", to="forge")
    await in_thread(steer.prompt, "get iron", to="Clay", goal=True)
    assert [p.told for p in three.values()] == [["goal get iron"], [], ["dig"]]
    assert capsys.readouterr().out == "Told Forge.\n<Clay> Did goal get iron.\n"
    with pytest.raises(BadInput, match=r"Clay, Flora, Forge.*--to"):
        await in_thread(steer.prompt, "dig")
    with pytest.raises(BadInput, match="Did you mean 'Flora'"):
        await in_thread(steer.prompt, "dig", to="Floar")


async def test_met_stops_those_named_though_one_name_is_wrong(three):
    with pytest.raises(BadInput, match="Unknown character 'Forje'"):
        await in_thread(steer.met, ["clay", "Forje", "FLORA"])
    assert [p.told for p in three.values()] == [["met"], ["met"], []]


async def test_met_stops_the_others_while_one_process_hangs(clay, monkeypatch):
    await in_thread(steer.met)
    monkeypatch.setattr(client, "ANSWER_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        port = deaf.getsockname()[1]
        with (
            published(DEFAULT_DATA_DIR, port, "token"),
            pytest.raises(GolemError, match=f"does not answer on port {port}"),
        ):
            await in_thread(steer.met)
    assert clay.told == ["met", "met"]


async def test_the_met_command_is_light_and_stops_all_despite_a_broken_file(three, tmp_path):
    (tmp_path / "golem.toml").write_text("[[[")
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-X", "importtime", "-m", "golem", "met"),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    out, imports = (stream.decode() for stream in await process.communicate())
    assert process.returncode == 0
    assert sorted(out.splitlines()) == [f"<{name}> Did met." for name in three]
    assert "http.client" in imports
    assert not [heavy for heavy in ("fastapi", "core.settings", "numpy") if heavy in imports]


@pytest.mark.parametrize("command", [steer.met, steer.talk, lambda: steer.prompt("dig")])
def test_with_nothing_running_each_says_how_to_start(command):
    with pytest.raises(GolemError, match=r"No character is running.*golem up"):
        command()


@pytest.mark.parametrize(
    ("file", "text", "encoding", "folder"),
    [
        ("golem.toml", '# data_dir = "no"\n', "utf-8", Settings().data_dir),
        ("golem.toml", 'data_dir = "caf\\u00e9"\n', "utf-8", "café"),
        ("golem.toml", 'data_dir = "my café"\r\nname = \r\n', "utf-16", "my café"),
        ("golem.toml", "Data_Dir = unquoted # here\n", "utf-8-sig", "unquoted"),
        (".env", "GOLEM_SEED=x\nexport GOLEM_DATA_DIR='there'\n", "utf-8", "there"),
    ],
)
def test_the_data_folder_is_found_in_sound_and_broken_settings(file, text, encoding, folder):
    Path(file).write_bytes(text.encode(encoding))
    assert find_data_dir(None, None) == Path(folder)
    assert find_data_dir(None, Path("flag")) == Path("flag")


def test_the_data_folder_is_not_guessed():
    with pytest.raises(BadInput, match=r"absent\.toml"):
        find_data_dir(Path("absent.toml"), None)
    Path("golem.toml").write_text('data_dir = "unclosed\n')
    with pytest.raises(BadInput, match=r"golem\.toml"):
        find_data_dir(None, None)


@pytest.mark.parametrize(
    ("file", "text", "folder"),
    [
        ("golem.toml", "", ".golem"),
        ("golem.toml", "sede = 1", ".golem"),
        ("golem.toml", 'data_dir = "kept"', "kept"),
        ("golem.toml", 'data_dir = "kept"\nsede = 1', "kept"),
        (".env", "GOLEM_DATA_DIR=kept", "kept"),
    ],
)
def test_the_data_folder_goes_with_the_settings_and_not_the_terminal(file, text, folder):
    config = Path("elsewhere/golem.toml")
    config.parent.mkdir()
    config.touch()
    config.with_name(file).write_text(text)
    assert find_data_dir(config, None) == config.parent / folder
