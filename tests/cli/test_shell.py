"""`golem shell`: its shorthand, its prompt, and its two ways to a body."""

import _thread
import contextlib

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from typer.testing import CliRunner

from golem.cli.app import app
from golem.cli.repl.links import find_attached
from golem.cli.repl.names import Names
from golem.cli.repl.notebook import Notebook
from golem.cli.repl.prompt import ShemCompleter, prompt_session
from golem.cli.repl.session import Session
from golem.core.settings import Settings
from golem.fleet.backstage import Backstage


@pytest.fixture
def names(tmp_path):
    (tmp_path / "shem").mkdir()
    (tmp_path / "shem" / "mine.shem").write_text("script fetch_some(what: item, at: pos) {}")
    return Names(tmp_path)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    data = tmp_path_factory.mktemp("shell")
    settings = Settings(
        data_dir=data, control={"port": 0}, speed="max", difficulty="peaceful", save_world=False
    )
    with contextlib.closing(Backstage(settings, "Ada", lambda _: None, lambda _: None)) as body:
        body.joined.result()
        yield data
    assert body.fault is None


def shell(data, *arguments, piped=None):
    return CliRunner().invoke(app, ["shell", *arguments, "--data-dir", str(data)], input=piped)


@pytest.mark.parametrize(
    ("typed", "shem"),
    [
        ("goto 100 64 -100; look_around", "goto((100, 64, -100)); look_around()"),
        ("goto 1,2,3 reach=2 timeout 20s", "goto((1, 2, 3), reach: 2) timeout 20s"),
        ("goto (1, 2, 3)", "goto((1, 2, 3))"),
        ("mine ~ ~-1 ~", "mine((here.x + 0, here.y + -1, here.z + 0))"),
        ("obtain minecraft:iron_pickaxe", 'obtain("minecraft:iron_pickaxe")'),
        ("craft stick count=4 // four", 'craft("stick", count: 4) // four'),
        ("place torch here.above()", 'place("torch", here.above())'),
        ("deposit dirt position=1 2 3", 'deposit("dirt", position: (1, 2, 3))'),
        ("say it's 2 + 2 :( ${x}; jump", 'say("it\'s 2 + 2 :( \\${x}"); jump()'),
        ("say food", 'say("food")'),
        ("say 42", 'say("42")'),
        ("whisper Ann good morning", 'whisper("Ann", "good morning")'),
        ("wait 2", "wait 2s"),
        ("fetch_some dirt 1 2 3", 'fetch_some("dirt", (1, 2, 3))\nuse "mine"'),
    ],
)
def test_the_shorthand_becomes_shem(names, typed, shem):
    assert Notebook(names).prepare(typed).source == shem


@pytest.mark.parametrize(
    "typed",
    [
        'say "a; jump" + health',
        "say inventory.items",
        "goto((1, 2, 3), reach: 2)",
        'craft ("stick", 4)',
        "wait until is_day timeout 1m",
        "repeat (2) {\n  jump()\n}",
        "health",
    ],
)
def test_shem_stays_as_it_is(names, typed):
    assert Notebook(names).prepare(typed).source == typed


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("jump; look_a", "look_around", "obtain"),
        ("obtain iron_pi", "iron_pickaxe", "iron_ingot"),
        ("craft stick cou", "count=", "const"),
        ('mine_all("deepslate_d', "deepslate_diamond_ore", "diamond"),
        ("fetch_", "fetch_some", "flee"),
        ('use "mi', "mine", "mine_all"),
        ("inventory.", "free_slots", "above"),
    ],
)
def test_completion(names, typed, offered, not_offered):
    found = ShemCompleter(names, Notebook(names)).get_completions(Document(typed), None)
    texts = [completion.text for completion in found]
    assert offered in texts
    assert not_offered not in texts


def test_an_open_bracket_goes_on_and_history_is_kept(names, tmp_path):
    def ask(keys):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys)
            completer = ShemCompleter(names, Notebook(names))
            prompt = prompt_session("Ada", completer, tmp_path / "history")
            return list(prompt.history.load_history_strings()), prompt.prompt(in_thread=True)

    assert ask("repeat (2) {\rjump()\r}\r") == ([], "repeat (2) {\njump()\n}")
    assert ask("say :(\r") == (["repeat (2) {\njump()\n}"], "say :(")


def test_lines_share_variables_and_scripts_and_the_first_failure_ends_them(running):
    lines = [
        'let seen = [(1, 2, 3), "a\\${b}"]; let twice = (n) => 2 * n',
        "seen.push(90s)",
        "script plus_one(n: int) {\n  return n + 1\n}",
        'str(seen) + " " + plus_one(twice(20))',
        "let who = me",
        "let again: entity = who; jump",
        "look_around; check_inventory",
        "log seen; craft stik",
        "say too late",
    ]
    result = shell(running, "ada", piped="\n".join(lines))
    assert '[(1, 2, 3), "a${b}", 90s] 41' in result.stdout
    assert "facing" in result.stdout
    assert "slots are free" in result.stdout
    assert "eval:1:17: Unknown item 'stik'" in result.stderr
    assert "too late" not in result.output
    assert result.exit_code == 1


def test_ctrl_c_stops_the_run_and_not_the_session(running, names, capsys):
    link = find_attached(None, running)
    session = Session(link, Notebook(names))

    def read(event):
        if event.get("message") == "under way":
            _thread.interrupt_main()
        session.read(event)

    with link.opened(read):
        assert not session.run('try { log "under way"; wait 9m } finally { log "tidied" }')
        assert session.run("1 + 2")
    shown = capsys.readouterr()
    assert "cancelled" in shown.err
    assert "tidied" in shown.err
    assert ": 3\n" in shown.out


def test_it_starts_a_body_where_none_runs(running, tmp_path):
    (tmp_path / "golem.toml").write_text("save_world = false\n[control]\nenabled = false\n")
    own = ("--speed", "max", "--config", str(tmp_path / "golem.toml"))
    result = shell(running, "Bo", "-c", "say hello there; me.name", *own)
    assert result.exit_code == 0, result.output
    assert "Bo says: hello there" in result.stderr
    assert "Ada is running already" in str(shell(running, "Ada", "-c", "jump", *own).exception)


def test_a_line_can_be_rehearsed(running):
    result = shell(running, "Ada", "-c", "rehearse let n = 2; wait 1m; say hello")
    assert result.exit_code == 0
    assert "Time: 60." in result.stdout
    assert "Would say: 'hello'" in result.stdout
