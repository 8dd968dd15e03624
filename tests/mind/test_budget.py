import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from golem.core.errors import BadInput
from golem.core.tables.budget import BudgetSettings
from golem.mind.budget import Budget, reset_totals

NOON = 1_800_000_000.0
HOUR = 3600


class Wall:
    time = NOON

    def __call__(self):
        return self.time


def only(**limits):
    return BudgetSettings(**{**dict.fromkeys(BudgetSettings.model_fields, "unlimited"), **limits})


def spend(budget, tokens=1000, usd=0.1):
    budget.begin()
    budget.charge(tokens, usd)


@pytest.mark.parametrize("span", ["per_hour", "total"])
@pytest.mark.parametrize(("unit", "limit"), [("usd", 1), ("tokens", 9500), ("turns", 10)])
def test_each_limit_holds_across_restarts_and_names_its_cure(tmp_path, unit, limit, span):
    wall, settings, folder = Wall(), only(**{f"{unit}_{span}": limit}), tmp_path / "clay"
    for _ in range(10):
        budget = Budget.open(folder, settings, wall)
        assert budget.reached() is None
        spend(budget)
    reached = Budget.open(folder, settings, wall).reached()
    assert f"budget.{unit}_{span}" in reached.reason
    assert ("golem cost --reset-budget clay" in reached.reason) == (span == "total")
    assert reached.wait_seconds == (None if span == "total" else HOUR)
    wall.time += HOUR
    assert (budget.reached() is None) == (span == "per_hour")


def test_a_call_that_never_returns_is_counted(tmp_path):
    Budget.open(tmp_path, only(turns_total=1)).begin()
    assert "1 turn spent" in Budget.open(tmp_path, only(turns_total=1)).reached().reason


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 400)), max_size=80))
def test_no_hour_is_overshot_by_more_than_one_call_and_the_wait_is_exact(calls):
    wall, made = Wall(), []
    budget = Budget.transient(only(tokens_per_hour=1000), wall)
    for pause, tokens in calls:
        wall.time += pause
        if reached := budget.reached():
            wall.time += reached.wait_seconds - 1
            assert budget.reached()
            wall.time += 1
            assert budget.reached() is None
        assert sum(spent for time, spent in made if time > wall.time - HOUR) < 1000
        spend(budget, tokens)
        made.append((wall.time, tokens))


def test_the_limit_that_lasts_longest_is_named():
    budget = Budget.transient(only(usd_per_hour=0.1, turns_total=1))
    spend(budget)
    assert "turns_total" in budget.reached().reason


@pytest.mark.parametrize("setting", BudgetSettings.model_fields)
def test_zero_allows_no_call(setting):
    reached = Budget.transient(only(**{setting: 0})).reached()
    assert setting in reached.reason
    assert reached.wait_seconds is None


def test_the_defaults_allow_ordinary_play_and_bound_a_model_without_a_price():
    budget, turns = Budget.transient(BudgetSettings(), Wall()), 0
    while not budget.reached() and turns < 1000:
        spend(budget, 12_200, 0)
        turns += 1
    assert 300 <= turns <= 500


def test_a_clock_set_back_and_put_right_grants_nothing(tmp_path):
    wall, settings = Wall(), only(turns_per_hour=2)
    spend(Budget.open(tmp_path, settings, wall))
    wall.time = NOON - 5 * HOUR
    spend(Budget.open(tmp_path, settings, wall))
    for wall.time in (NOON - 5 * HOUR, NOON - 3 * HOUR, NOON + 60):
        assert Budget.open(tmp_path, settings, wall).reached()


def test_a_clock_that_was_years_ahead_costs_one_hour():
    wall = Wall()
    budget = Budget.transient(only(turns_per_hour=1), wall)
    spend(budget)
    wall.time -= 10_000 * HOUR
    assert budget.reached().wait_seconds == HOUR
    wall.time += HOUR
    assert budget.reached() is None


def test_nonsense_from_a_provider_is_no_refund():
    budget = Budget.transient(only(usd_total=0.1, tokens_total=1000))
    spend(budget)
    budget.charge(-500, -1.0)
    budget.charge(0, float("nan"))
    assert [s.spent for s in budget.standings() if not s.hourly] == [0.1, 1000, 1]


def test_the_file_stays_small(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    wall = Wall()
    budget = Budget.open(tmp_path, only(), wall)
    for _ in range(600):
        wall.time += 20
        budget.begin()
    stored = json.loads((tmp_path / "budget.json").read_text())
    assert stored["total"]["turns"] == 600
    assert len(stored["recent"]) <= 61


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\0",
        b'{"format": 1, "total": {"usd": 1',
        b'{"format": 1}',
        b'{"format": 1, "total": {"usd": -5, "tokens": 0, "turns": 0}, "recent": []}',
    ],
)
def test_a_damaged_file_is_kept_until_it_is_reset(tmp_path, content):
    (tmp_path / "budget.json").write_bytes(content)
    with pytest.raises(BadInput, match=r"damaged.*--reset-budget"):
        Budget.open(tmp_path, only())
    assert (tmp_path / "budget.json").read_bytes() == content
    reset_totals(tmp_path)
    assert Budget.open(tmp_path, only(turns_total=1)).reached() is None


def test_a_newer_file_is_neither_read_nor_reset(tmp_path):
    (tmp_path / "budget.json").write_text('{"format": 2}')
    with pytest.raises(BadInput, match="newer Golem"):
        Budget.open(tmp_path, only())
    with pytest.raises(BadInput, match="newer Golem"):
        reset_totals(tmp_path)


def test_a_reset_keeps_the_last_hour(tmp_path):
    spend(Budget.open(tmp_path, only()))
    reset_totals(tmp_path)
    standings = Budget.open(tmp_path, only()).standings()
    assert [s.spent for s in standings if s.unit == "turns"] == [1, 0]


def test_limits_are_read_as_people_write_them():
    settings = BudgetSettings(usd_total="$2.50", tokens_total="1e6", usd_per_hour=" Unlimited")
    assert (settings.usd_total, settings.tokens_total) == (2.5, 1_000_000)
    assert settings.usd_per_hour == "unlimited"


@pytest.mark.parametrize("value", [-1, "lots", True, float("nan"), float("inf"), 1.5, "$3", [1]])
def test_a_bad_limit_is_refused(value):
    with pytest.raises(ValidationError, match="Give a"):
        BudgetSettings(turns_total=value)
