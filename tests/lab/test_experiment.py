import codecs
import json
from pathlib import Path

import pytest

from golem.cli.report import report
from golem.core.errors import BadInput
from golem.lab.experiment import load
from golem.lab.sweeps.opening import folder_name
from tests.support.evaluating import ERRAND, evaluate, write
from tests.support.mock_openai import MockOpenAI

FULL = """\
format = 1
name = "Café study"
tasks = ["tasks/errand.toml"]
minds = ["instinct", "scripted"]
seeds = "1-3"
thinking = "2s"
max_usd = 5

[conditions]
memory = ["none", "full"]
reflexes = ["on", "off"]

[limits]
decisions = 9
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, no_provider_settings):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "study/tasks/errand.toml", ERRAND)


def experiment(text):
    return write(Path("study/e.toml"), text)


def test_scripted_leaves_out_what_has_no_plan_unless_that_is_all():
    [plan], told = evaluate("wood", "three-nights", "--mind", "scripted", "--dry-run")
    assert ([row["task"] for row in plan["grid"]], "three-nights" in told) == (["wood"], True)
    with pytest.raises(BadInput, match="there is none"):
        evaluate("three-nights", "--mind", "scripted")


def test_a_report_on_the_file_says_what_was_never_started(monkeypatch, capsys):
    file = experiment('name = "A b"\ntasks = "tasks"\nminds = "scripted"\nseeds = "1-2"')

    def notes():
        report([file], json=True)
        return " ".join(json.loads(capsys.readouterr().out)["notes"])

    with pytest.raises(BadInput, match="has no runs"):
        notes()
    with MockOpenAI() as api:
        for name, value in api.environment.items():
            monkeypatch.setenv(name, value)
        minds = "--mind", "scripted", "--mind", f"openai:{api.model}"
        evaluate(file, *minds, "--max-usd", 0, "--jobs", 1)
    assert "lacks 2 of its 4 runs" in notes()
    evaluate(file, "--jobs", 1)
    assert "lacks" not in notes()


def test_the_grid_is_the_product_and_a_dry_run_writes_nothing():
    [plan], _ = evaluate(experiment(FULL), "--dry-run")
    assert (plan["runs"], plan["most_usd"]) == (2 * 4 * 3, 0)
    assert [row["conditions"] for row in plan["grid"][:4]] == [
        {"memory": "none", "reflexes": True},
        {"memory": "none", "reflexes": False},
        {"reflexes": True},
        {"reflexes": False},
    ]
    assert not Path(".golem").exists()


def test_flags_override_the_file_one_condition_at_a_time():
    flags = ("--mind", "instinct", "--seeds", "7", "--condition", "Memory=plan")
    [plan], _ = evaluate(experiment(FULL), "--dry-run", *flags)
    assert [(row["mind"], row["seeds"], row["conditions"]) for row in plan["grid"]] == [
        ("instinct", [7], {"memory": "plan", "reflexes": is_on}) for is_on in (True, False)
    ]


def test_limits_and_thinking_reach_the_run():
    flags = ("--mind", "scripted", "--seeds", "1", "--condition", "memory=full", "--jobs", "1")
    lines, _ = evaluate(experiment(FULL), *flags)
    first = Path(lines[0]["log"]).read_text(encoding="utf-8").splitlines()[0]
    assert '"thinking":"2s"' in first
    assert '"decisions":9' in first


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + FULL.replace("\n", "\r\n").encode(),
        FULL.encode("utf-16"),
        FULL.encode("cp1252"),
        FULL.replace("é", "e\u0301").encode(),
        FULL.replace('"tasks/errand.toml"', "'tasks\\errand'").encode(),
        FULL.replace('["tasks/errand.toml"]', '"tasks"').encode(),
        FULL.replace('"1-3"', '[1, "2\u20133"]').replace("= 5", '= "$5"').encode(),
        FULL.replace('["on", "off"]', '[true, "OFF"]').replace("max_usd", "Max-USD").encode(),
    ],
)
def test_it_reads_the_same_however_it_was_written(data):
    def reading():
        read, tasks = load([path])
        return read.model_dump(exclude={"tasks"}), tasks

    path = experiment(FULL)
    expected = reading()
    path.write_bytes(data)
    assert reading() == expected


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("format = 1", "format = 2", "Upgrade"),
        ("tasks =", "task =", "'tasks'"),
        ("errand.toml", "erand.toml", "'errand.toml'"),
        ("tasks/errand.toml", "e.toml", "not a task"),
        ('"1-3"', "[]", "seeds: The list is empty"),
        ('"1-3"', "true", "Write 7, 1-20"),
        ('"1-3"', '"1-99999"', "more than 100,000 runs"),
        ('"2s"', '"slow"', '"measured"'),
        ("= 5", "= -1", "max_usd"),
        ("= 5", "= nan", "max_usd"),
        ("memory", "memroy", "'memory'"),
        ('"none"', '"nome"', "memory: Unknown value 'nome'"),
        ('"on"', '"maybe"', '"on" or "off"'),
        ('"scripted"', '"scirpted"', "'scripted'"),
        ('"scripted"', '["scripted", "instinct"]', "has 1 agent"),
        ("decisions = 9", "max_usd = 1", "top of the file"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(old, new, hint):
    with pytest.raises(BadInput, match=hint):
        evaluate(experiment(FULL.replace(old, new)))
    assert not Path(".golem").exists()


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        (["--condition", "memory"], "memory=none,full"),
        (["--max-usd", "lots"], "--max-usd"),
        (["--server", "127.0.0.1:1", "--save", "."], "--save"),
        (["--server", "127.0.0.1:1", "--jobs", "2"], "take turns"),
        (["--cluster", "nowhere"], "scheduler's address"),
        (["study/tasks"], "Give it alone"),
    ],
)
def test_a_wrong_flag_is_named(flags, hint):
    with pytest.raises(BadInput, match=hint):
        evaluate(experiment(FULL), *flags)


def test_a_folder_of_tasks_passes_over_an_experiment():
    experiment(FULL)
    read, tasks = load([Path("study")])
    assert (read.name, [task.name for task in tasks]) == (None, ["errand"])


def test_every_name_gets_a_harmless_folder_of_its_own():
    folders = [folder_name(name) for name in ("a b", "a/b", "a:b", "..", "../..", "NUL")]
    assert len(set(folders)) == 6
    assert all(folder.replace("-", "").isalnum() and folder != "nul" for folder in folders)
