import json
import time
from pathlib import Path

import msgspec
import pytest

from golem.cli.cost import cost
from golem.core.errors import BadInput, GolemError
from golem.core.events import Compacted, Forked, ModelAnswered, RunStarted, Said, ToolCalled
from golem.core.files import character_folder, sole_use
from golem.core.log import Entry
from golem.core.tables.budget import BudgetSettings
from golem.mind.budget import Budget

DATA = Path(".golem")
BIG, SMALL = "anthropic:big", "anthropic:small"
START = RunStarted("embedded", 1, BIG, "exposed")
EAT = ToolCalled("eat", {})


def answer(role="player", model=BIG, usd=0.25):
    return ModelAnswered("", (), (), False, 1000, 700, 50, usd, 200, role, model)


def lines(character, *events, at=None):
    entries = (Entry(0, at or time.time(), character, event) for event in events)
    return b"".join(msgspec.json.encode(entry) + b"\n" for entry in entries)


def write(name, *parts):
    (DATA / "runs" / f"{name}.jsonl").write_bytes(b"".join(parts))


def spend(name, usd):
    budget = Budget.open(character_folder(DATA, name), BudgetSettings())
    budget.begin()
    budget.charge(1050, usd)


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (DATA / "runs").mkdir(parents=True)

    def report(*names, as_json=True, **options):
        cost(list(names), json=as_json, **options)
        out = capsys.readouterr().out
        return json.loads(out) if as_json else out

    return report


def columns(report, *keys):
    return [tuple(row[key] for key in keys) for row in report["rows"]]


def test_it_adds_up_by_character_role_and_model(report):
    write(
        "a",
        lines(None, START),
        lines("Clay", answer("planner"), EAT, answer(), answer("workhorse", SMALL, 0.01), EAT),
        lines("Clay", Compacted(5, ""), Said('"type":"ModelAnswered"')),
        lines("Flora", answer(model="")),
    )
    write("b", lines(None, START), lines("clay", answer(), EAT))
    assert columns(report(), "character", "role", "model", "turns", "tool_calls") == [
        ("Clay", "planner", BIG, 1, 1),
        ("Clay", "player", BIG, 2, 2),
        ("Clay", "workhorse", SMALL, 1, 0),
        ("Flora", "player", BIG, 1, 0),
    ]
    assert report("CLAY")["total"] == {
        "cost_usd": 0.76,
        "uncached_tokens": 400,
        "cached_tokens": 2800,
        "cache_write_tokens": 800,
        "output_tokens": 200,
        "turns": 4,
        "unpriced_turns": 0,
        "tool_calls": 3,
        "compactions": 1,
    }
    last = report(as_json=False).splitlines()[-1]
    assert " ".join(last.split()) == "Total $1.0100 500 3,500 1,000 250 5 3 1"


def test_periods_are_in_local_time_and_hours_cut_within_a_log(report):
    late = time.mktime((2020, 3, 4, 23, 59, 59, 0, 0, -1))
    write("a", *(lines("Clay", answer(), at=at) for at in (late - 3600, late, late + 1, None)))
    assert columns(report(by="day"), "period", "turns")[:2] == [
        ("2020-03-04", 2),
        ("2020-03-05", 1),
    ]
    assert columns(report(by="hour"), "period")[1] == ("2020-03-04 23:00",)
    assert report(hours=0.5)["total"]["turns"] == 1


def test_bad_files_are_noted_and_the_rest_is_counted(report):
    good = lines("Clay", answer())
    write("cut", good, good[:40])
    write("damaged", b"\0\xff\n", good, good.replace(b"1000", b'"x"'), good)
    write("empty")
    write("foreign", b'{"prompt": "hi"}\n' * 50)
    write("newer", lines(None, msgspec.structs.replace(START, format=99)), good)
    found = report()
    assert found["total"]["turns"] == 3
    expected = ["cut off", "line 1. Lines left out: 2", "not a Golem log", "newer Golem"]
    assert all(words in note for words, note in zip(expected, found["notes"], strict=True))


def test_a_copy_of_a_log_is_not_counted_however_it_was_saved(report):
    log = lines(None, START) + lines("Clay", answer(), EAT, answer())
    write("a-cut", log[:-9])
    write("b-wide", log.decode().replace("\n", "\r\n").encode("utf-16"))
    assert columns(report(), "turns", "tool_calls") == [(2, 1)]
    write("c", log)
    write("another-run", lines(None, START, at=5), log.partition(b"\n")[2])
    assert columns(report(), "turns", "tool_calls") == [(4, 2)]


def test_calls_go_to_the_mind_that_made_them_in_a_team_or_a_fork(report):
    recipe = {"task": {"agents": [{"name": "Ann"}, {"name": "Bob"}]}}
    mind = f"{BIG} + scripted -> instinct after 1"
    start = msgspec.structs.replace(START, mind=mind, recipe=recipe)
    write("a", lines(None, start), lines("Bob", EAT, Forked("instinct", 1), EAT, EAT))
    assert columns(report(), "model", "tool_calls") == [("instinct", 2), ("scripted", 1)]


def test_a_model_without_a_price_is_flagged_but_a_local_one_is_not(report):
    write("a", lines("Clay", *(answer(model=m, usd=0) for m in ("openai:x\x1b", "ollama:y"))))
    assert "No price was known for openai:x .\n" in report(as_json=False)


def test_each_character_stands_against_its_own_budget(report):
    Path("golem.toml").write_text("[characters.Flora.budget]\nusd_total = 0.5\n[characters.Clay]")
    for name in ("Clay", "Flora", "Forge"):
        spend(name, 0.75)
    (character_folder(DATA, "Forge") / "budget.json").write_text("{")
    found = report()
    assert found["budgets"]["Clay"]["usd_total"] == {"spent": 0.75, "limit": 10, "reached": False}
    assert found["budgets"]["Flora"]["usd_total"]["reached"]
    assert "--reset-budget forge" in found["notes"][0]
    assert "Flora: The total budget is used up: $0.75 spent, of $0.50" in report(as_json=False)
    assert list(report("clay")["budgets"]) == ["Clay"]


def test_a_budget_is_reset_only_while_its_character_does_not_run(report):
    spend("Clay", 1)
    with sole_use(character_folder(DATA, "Clay"), ""), pytest.raises(GolemError, match="running"):
        cost(reset_budget="Clay")
    assert report()["budgets"]["Clay"]["usd_total"]["spent"] == 1
    assert "afresh" in report(as_json=False, reset_budget="Clay")
    assert report()["budgets"]["Clay"]["usd_total"]["spent"] == 0


def test_without_logs_it_says_where_it_looked(report):
    assert f"logged in {DATA}." in report(as_json=False)
    assert report()["total"]["cost_usd"] == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hours": 0}, "above 0"),
        ({"hours": float("nan")}, "above 0"),
        ({"by": "week"}, "day or hour"),
        ({"names": ["Cley"]}, "Choose from: Clay"),
        ({"reset_budget": "Cley"}, "Did you mean 'clay'"),
        ({"reset_budget": "../x"}, "player's name"),
        ({"reset_budget": "Clay", "hours": 1}, "Leave the rest out"),
    ],
)
def test_bad_usage(report, options, words):
    spend("Clay", 1)
    with pytest.raises(BadInput, match=words):
        cost(**options)
